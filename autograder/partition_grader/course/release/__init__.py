"""Set a course up, and release its lessons."""
