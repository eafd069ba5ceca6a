"""An instructor's own exercises and questions: a cell each, with or without a file in specs/."""
