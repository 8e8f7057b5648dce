"""Passages, queries and ranking, for `search`, `ask` and the prompt reminder."""
