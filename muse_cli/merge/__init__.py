"""Merging two branches' versions of a memory file, given their common base."""
