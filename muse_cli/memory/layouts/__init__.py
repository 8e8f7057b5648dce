"""Ways to arrange memory in files. Each tells from a path which `Source` it is."""
