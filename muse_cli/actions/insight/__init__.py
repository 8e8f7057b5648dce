"""Seeing the context, and tuning it."""
