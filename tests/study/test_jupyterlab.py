"""`partition-lab start`, in a real browser."""

import os
import re
import subprocess
import sys

import pytest

WRONG = "def softmax(x):\n    return np.exp(x) / np.exp(x).sum(axis=-1, keepdims=True)"
RIGHT = (
    "def softmax(x):\n    e = np.exp(x - x.max(axis=-1, keepdims=True))\n"
    "    return e / e.sum(axis=-1, keepdims=True)"
)


@pytest.fixture
def address(tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "jupyter_lab_config.py").write_text(
        "c.ServerApp.open_browser = c.LabApp.open_browser = False\n"
        "c.LabApp.news_url = None\n"
        'c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"\n'
        'c.LabApp.extension_manager = "readonly"\n'
    )
    env = {**os.environ, "JUPYTER_CONFIG_DIR": str(tmp_path / "config")}  # settings go here too
    command = [sys.executable, "-m", "partition_grader", "start", tmp_path / "lessons"]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as server:
        found = (re.search(r"http://127\.0\.0\.1:\S+", line) for line in server.stderr)
        try:
            yield next(filter(None, found))[0]
        finally:
            server.terminate()
            server.communicate()


def test_a_wrong_answer_and_then_a_right_one(address, page, tmp_path):
    page.goto(address)
    page.get_by_role("heading", name="Welcome to Partition Lab").wait_for()
    page.get_by_role("button", name="No", exact=True).click()  # to Jupyter's news
    page.screenshot(path=tmp_path / "welcome.png")
    page.get_by_role("link", name="Normalising scores").click()
    notebook = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)", has_text="Scores and their")
    notebook.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()

    def select(text):
        cell = notebook.locator(".jp-CodeCell", has_text=text).first
        while not cell.is_visible():  # cells out of view are not drawn
            notebook.locator(".jp-WindowedPanel-outer").evaluate("x => x.scrollBy(0, 400)")
            page.wait_for_timeout(100)
        cell.locator(".cm-content").click()

    select("import partition_lab")
    page.keyboard.press("Control+Enter")
    for answer, verdict in ((WRONG, "✗ softmax"), (RIGHT, "✓ softmax")):
        select("def softmax")
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(answer)
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Control+Enter")
        output = notebook.locator(".jp-OutputArea-output", has_text=verdict)
        assert "(full tests)" in output.inner_text()
        assert ("Hint:" in output.inner_text()) == (answer == WRONG)
        output.evaluate("x => x.scrollIntoView({block: 'center'})")
        page.screenshot(path=tmp_path / f"{'wrong' if answer == WRONG else 'right'}.png")
