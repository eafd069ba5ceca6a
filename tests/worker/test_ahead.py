"""A slow library is imported once, and only when a notebook may want it."""

import sys

import pytest

from partition_grader.worker import Launcher, confinement_problem
from tests.worker.helpers import GOOD, assert_doubles

# Spelt so as to give no sign.
LOOKS = """import os, sys
had = ' '.join(m for m in sys.modules if m in ('matplot' + 'lib', 'sci' + 'py'))"""
DRAWS = "draw = __import__('matplot' + 'lib.pyplot').pyplot\ndraw.title('Z'); draw.savefig('z.png')"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a warm process")
def test_only_a_notebook_that_may_want_it_brings_it_in(tmp_path):
    def had(*cells, folder=None):
        with launcher.open([LOOKS, *cells, GOOD, "home = os.environ['HOME']"], folder) as session:
            assert_doubles(session)
            assert session.reply("home").endswith("scratch")
            return session.reply("had") or ""

    with Launcher(confined=not confinement_problem()) as launcher:
        assert had("%%demo f\nplt.plot([1])") == ""
        with launcher.open([DRAWS, "size = __import__('os').stat('z.png').st_size"], None) as s:
            assert s.reply("size") > 1000  # one that gives no sign can still draw
        assert had("from scipy.stats import norm") == "scipy"
        (tmp_path / "mine.py").touch()
        assert had(folder=tmp_path) == "scipy matplotlib"
