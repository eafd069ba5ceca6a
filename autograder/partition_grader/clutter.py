"""What systems, editors and installers leave beside someone's work."""

_NAMES = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "site-packages", "node_modules"}


def is_clutter(name: str) -> bool:
    """For the name of one file or folder: `.DS_Store`, checkpoints, environments and the like."""
    return name.startswith((".", "~$")) or name.lower() in _NAMES
