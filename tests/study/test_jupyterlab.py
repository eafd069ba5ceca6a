"""`partition-lab start`, in a real browser."""

import os
import re
import subprocess
import sys
import threading

import pytest
from playwright.sync_api import expect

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
    settings = tmp_path / "config" / "lab" / "user-settings" / "@jupyterlab"
    for name, text in {
        "apputils-extension/notification": '{"fetchNews": "false"}',
        "notebook-extension/tracker": '{"windowingMode": "none"}',  # draw every cell at once
    }.items():
        (settings / name).parent.mkdir(parents=True)
        (settings / f"{name}.jupyterlab-settings").write_text(text)
    env = {**os.environ, "JUPYTER_CONFIG_DIR": str(tmp_path / "config")}
    command = [sys.executable, "-m", "partition_grader", "start", tmp_path / "lessons"]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as server:
        found = (re.search(r"http://127\.0\.0\.1:\S+", line) for line in server.stderr)
        try:
            url = next(filter(None, found))[0]
            threading.Thread(target=server.stderr.read, daemon=True).start()
            yield url
        finally:
            server.terminate()


def test_a_wrong_answer_and_then_a_right_one(address, page, tmp_path):
    page.goto(address)
    page.get_by_role("heading", name="Welcome to Partition Lab").wait_for()
    page.screenshot(path=tmp_path / "welcome.png")
    page.get_by_role("link", name="Normalising scores").click()
    notebook = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)", has_text="Scores and their")
    notebook.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()

    def run(text, typed=None):
        cell = notebook.locator(".jp-CodeCell", has_text=text).first
        cell.locator(".cm-content").click()
        if typed:
            cell.locator(".cm-content").fill(typed)
        prompt = cell.locator(".jp-InputPrompt")
        before = prompt.inner_text()
        for _ in range(30):  # JupyterLab drops the key while it is still connecting to the kernel
            cell.locator(".cm-content").press("Control+Enter")
            page.wait_for_timeout(500)
            if prompt.inner_text() != before:
                break
            cell.locator(".cm-content").click()
        expect(prompt).to_have_text(re.compile(r"\d"), timeout=90_000)

    run("import partition_lab")
    for answer, verdict in ((WRONG, "✗ softmax"), (RIGHT, "✓ softmax")):
        run("def softmax", answer)
        run('check("softmax")')
        output = notebook.locator(".jp-OutputArea-output", has_text=verdict)
        assert "(full tests)" in output.inner_text()
        assert ("Hint:" in output.inner_text()) == (answer == WRONG)
        output.evaluate("x => x.scrollIntoView({block: 'center'})")
        page.screenshot(path=tmp_path / f"{'wrong' if answer == WRONG else 'right'}.png")
