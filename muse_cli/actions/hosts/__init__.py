"""What muse does inside a coding agent, at each of its events."""
