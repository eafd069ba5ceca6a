"""What a class needs beside its homework: supervised quizzes, solutions, code to compare."""
