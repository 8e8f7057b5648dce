"""The disk, git and the clock."""
