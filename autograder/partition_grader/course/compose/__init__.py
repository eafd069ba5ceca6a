"""Make one notebook from exercises and questions of several lessons."""
