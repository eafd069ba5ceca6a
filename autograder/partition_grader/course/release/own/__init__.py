"""An instructor's exercise or question that is written in one cell, with no file in specs/."""
