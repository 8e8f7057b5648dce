"""Results as plain text, terminal output and JSON."""
