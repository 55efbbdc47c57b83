"""What deserves attention today (`find`), and questions put to a local model (`asking`, `explaining`)."""
