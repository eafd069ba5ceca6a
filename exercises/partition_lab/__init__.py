"""The student helper."""
