"""Packing the brief: `material` goes in, `plan` ranks it, `budget` chooses, `layout` writes."""
