"""A session: the brief at its start, the handoff at its end, and the L0 lines."""
