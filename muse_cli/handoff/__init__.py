"""The end of a session: `bye`, checkpoints and the L0 lines."""
