"""All that touches nbgrader's classes and its gradebook."""
