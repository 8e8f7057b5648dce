"""Finding what the memory says."""
