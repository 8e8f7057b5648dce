"""Pure functions over Markdown: no disk, clock or git."""
