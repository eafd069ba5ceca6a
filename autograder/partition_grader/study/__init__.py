"""Self-study: the learner's folder, its tier, and checking it from a terminal."""
