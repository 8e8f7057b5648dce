"""The coding agents: facts about each, installing into them, and their events."""
