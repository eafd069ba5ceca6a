"""What a test needs beyond Python."""

import os

import pytest


def need(present, what):
    """Skip the test if it is missing. In CI, which installs it all, fail."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
