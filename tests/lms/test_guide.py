import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.lms.classroom import read_rows

GUIDE = Path(__file__).parents[2] / "docs/instructors.md"


@pytest.mark.skipif(sys.platform != "linux", reason="the guide is for Linux")
@pytest.mark.slow
def test_the_instructors_guide_word_for_word_in_an_empty_folder(tmp_path):
    text = GUIDE.read_text(encoding="utf-8")
    script = "".join(re.findall(r"^```sh\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    env = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.defpath}
    done = subprocess.run(["bash", "-exc", script], cwd=tmp_path, env=env, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()

    course = tmp_path / "my-course"
    assert [row[-1] for row in read_rows(course / "grades-filled.csv")[2:]] == ["10", "0"]
    named = re.findall(r"`([\w/-]+\.(?:zip|csv|html))`", text)
    assert len(named) >= 5 and [name for name in named if not (course / name).exists()] == []
    links = re.findall(r"\]\(([^)#]+)", text)
    assert [link for link in links if not (GUIDE.parent / link).exists()] == []
