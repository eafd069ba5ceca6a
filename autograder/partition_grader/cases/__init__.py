"""From a spec to a suite of cases: drawing, shrinking, and the test that a suite is sound."""
