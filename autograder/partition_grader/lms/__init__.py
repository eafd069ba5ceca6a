"""Between a course and Canvas, Moodle or Gradescope: hand out, collect, export."""
