"""Setting up a workspace and its git hooks."""
