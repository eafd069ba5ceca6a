"""Print what students control."""


def printable(text: str) -> str:
    """A student's file name or id must not steer the terminal."""
    return "".join(char if char.isprintable() else "?" for char in text)
