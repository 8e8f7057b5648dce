"""A memory for AI coding agents, in plain Markdown."""

__version__ = "0.1.0"
