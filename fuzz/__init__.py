"""Coverage-guided fuzzing of netkeel's own parsers: `make fuzz`."""
