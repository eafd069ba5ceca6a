"""Grade a class, record the results, and say what each final grade is."""
