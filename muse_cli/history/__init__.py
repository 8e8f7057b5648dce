"""Looking back and taking back: `log`, `undo` and `forget`."""
