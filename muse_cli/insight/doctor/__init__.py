"""`muse doctor`: what is wrong with the memory, each with its place and the way to mend it."""
