"""Keeping the memory true: items, directives, notes and the archive."""
