"""Trained models and curves that come with the lessons. Each module has a seeded `build()`."""
