"""Written answers, marked by question: rubrics, pages for markers, and the marks they return."""
