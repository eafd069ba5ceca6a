"""Measurements: each module runs as `python -m benchmarks.<name>`."""
