"""Looking at the memory: `status`, `context`, `stats`, `triage` and `doctor`."""
