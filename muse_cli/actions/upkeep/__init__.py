"""Keeping the memory true and small."""
