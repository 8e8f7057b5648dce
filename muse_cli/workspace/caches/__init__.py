"""Disposable SQLite stores, each checked against the files before it is used."""
