"""The model: what memory files mean, and edits to them. Pure."""
