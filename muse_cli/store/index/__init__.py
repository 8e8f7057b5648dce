"""The one disposable SQLite file, and every query of it."""
