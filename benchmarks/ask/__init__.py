"""Measures `netkeel ask` against a real llama.cpp server. Run it with `make test-model`."""
