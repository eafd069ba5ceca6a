"""What leaves a course: handouts, grade sheets, feedback and the report."""
