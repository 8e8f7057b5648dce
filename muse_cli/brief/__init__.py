"""`resume`: `material` goes in, `plan` ranks it, `budget` chooses, and `layout` arranges it."""
