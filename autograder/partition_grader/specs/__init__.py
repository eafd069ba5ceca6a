"""One folder a lesson: a module with a SPEC for each exercise, and quiz.py with QUESTIONS."""
