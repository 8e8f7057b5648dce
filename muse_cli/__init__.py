"""A memory for AI coding agents, in plain Markdown."""

__version__ = "0.2.0"
PROGRAM = "muse-memory"  # what hooks run, since another program is called muse
