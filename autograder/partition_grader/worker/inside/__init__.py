"""The worker's side. It is loaded as a package of its own, and imports nothing of the grader."""
