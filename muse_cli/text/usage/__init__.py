"""What the local counters say about which text is fetched."""
