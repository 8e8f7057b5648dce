"""Digests of sessions that wrote no handoff, from the hosts' own transcripts."""
