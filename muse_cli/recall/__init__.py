"""Finding what the memory says: `search`, `ask`, `show` and reminders."""
