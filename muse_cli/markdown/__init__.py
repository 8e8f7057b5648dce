"""Markdown's structure, as people really type it. Pure, and it knows nothing of muse."""
