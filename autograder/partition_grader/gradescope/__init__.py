"""An autograder for Gradescope: `bundle` builds its zip, and `run` is what runs there."""
