"""An nbgrader course: setting it up, releasing lessons, and grading what is handed in."""
