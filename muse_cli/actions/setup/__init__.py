"""Setting up a workspace, its agents and git."""
