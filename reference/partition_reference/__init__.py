"""The mathematics of the partition function, in NumPy."""
