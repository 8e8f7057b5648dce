"""What memory files mean, and edits to them: L0 lines, items, directives and log entries."""
