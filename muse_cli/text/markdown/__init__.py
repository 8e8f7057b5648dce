"""Markdown's structure, as people really type it."""
