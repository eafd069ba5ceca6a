"""For a course's own specs: hard cases for an RBM's Gibbs chains, and their exact laws."""

from partition_grader.specs._chains import after, gradient_law, point_law, soft_start
from partition_grader.specs._hard_chains import HARD

__all__ = ["HARD", "after", "gradient_law", "point_law", "soft_start"]
