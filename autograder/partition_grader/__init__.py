"""Exercise specs, the full tier, class grading and the command line."""
