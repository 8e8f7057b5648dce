"""`muse watch`: the status screen, live."""
