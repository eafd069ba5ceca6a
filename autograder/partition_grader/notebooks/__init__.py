"""Read a notebook as a student saved it. Nothing here runs its code."""
