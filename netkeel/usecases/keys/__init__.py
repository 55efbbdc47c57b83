"""The store's own keys, and copies of the store."""
