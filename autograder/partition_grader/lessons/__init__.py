"""The lessons that we ship, and the notebook cells that an exercise or a question becomes."""
