"""Facts about each coding agent, and edits to its settings and instruction files."""
