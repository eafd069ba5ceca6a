"""Small things that messages need."""


def printable(text: str) -> str:
    """A student's file name or id must not steer the terminal."""
    return "".join(char if char.isprintable() else "?" for char in text)


def plural(count: float, noun: str) -> str:
    return f"{count:g} {noun}{'s' * (count != 1)}"
