"""`partition-lab start`, in a real browser. Screenshots stay in each test's tmp_path."""

import os
import re
import subprocess
import sys
import threading
from types import SimpleNamespace

import nbformat
import pytest
from playwright.sync_api import expect

from partition_grader.lessons.catalog import find_lesson
from partition_grader.lessons.worked import worked_program
from tests.running import edit

pytestmark = pytest.mark.slow
expect.set_options(timeout=90_000)

WRONG = "def softmax(x):\n    return np.exp(x) / np.exp(x).sum(axis=-1, keepdims=True)"
RIGHT = (
    "def softmax(x):\n    e = np.exp(x - x.max(axis=-1, keepdims=True))\n"
    "    return e / e.sum(axis=-1, keepdims=True)"
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("jupyter")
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
        "apputils-extension/themes": '{"adaptive-theme": true}',  # follow the browser's
        "terminal-extension/plugin": '{"screenReaderMode": true}',  # as text, not on a canvas
        "notebook-extension/tracker": '{"windowingMode": "none"}',  # draw every cell at once
    }.items():
        (settings / name).parent.mkdir(parents=True, exist_ok=True)
        (settings / f"{name}.jupyterlab-settings").write_text(text)
    env = os.environ | {"JUPYTER_CONFIG_DIR": str(tmp_path / "config"), "SHELL": "/bin/sh"}
    env |= {"JUPYTER_DATA_DIR": str(tmp_path / "data"), "PATH": os.defpath}
    command = [sys.executable, "-m", "partition_grader", "start", tmp_path / "lessons"]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as process:
        found = (re.search(r"(http://127\.0\.0\.1:\d+)\S*(token=\w+)", x) for x in process.stderr)
        try:
            url, token = next(filter(None, found)).groups()
            threading.Thread(target=process.stderr.read, daemon=True).start()
            yield SimpleNamespace(url=url, token=token, folder=tmp_path / "lessons")
        finally:
            process.terminate()


class Lab:
    def __init__(self, page, server, shots):
        self.page, self.server, self.shots = page, server, shots
        self.notebook = page.locator(".jp-NotebookPanel").last

    def open(self, name):
        workspace = f"{self.server.url}/lab/workspaces/{name}"
        self.page.goto(f"{workspace}/tree/{name}.ipynb?{self.server.token}")
        self.wait()

    def wait(self):
        self.notebook.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()

    def write(self, name, *sources):
        cells = list(map(nbformat.v4.new_code_cell, sources))
        metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata=metadata)
        nbformat.write(notebook, self.server.folder / f"{name}.ipynb")

    def menu(self, *names):
        self.page.locator(".lm-MenuBar-itemLabel").get_by_text(names[0], exact=True).click()
        for name in names[1:]:
            self.page.locator(".lm-Menu-itemLabel").get_by_text(name, exact=True).click()

    def run(self, text, typed=None):
        cell = self.notebook.locator(".jp-CodeCell", has_text=text).first
        cell.locator(".cm-content").click()
        if typed:
            cell.locator(".cm-content").fill(typed)
        prompt = cell.locator(".jp-InputPrompt")
        before = prompt.inner_text()
        for _ in range(30):  # JupyterLab drops the key while it is still connecting to the kernel
            cell.locator(".cm-content").press("Control+Enter")
            self.page.wait_for_timeout(500)
            if prompt.inner_text() != before:
                break
            cell.locator(".cm-content").click()
        expect(prompt).to_have_text(re.compile(r"\d"))
        return cell.locator(".jp-OutputArea")

    def shoot(self, name, middle):
        for theme in "dark", "light":
            self.page.emulate_media(color_scheme=theme)
            name_of_theme = f"JupyterLab {theme.title()}"
            expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", name_of_theme)
            expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)
            middle.evaluate("x => x.scrollIntoView({block: 'center'})")
            self.page.screenshot(path=self.shots / f"{name}-{theme}.png")


@pytest.fixture
def lab(page, server, tmp_path):
    yield Lab(page, server, tmp_path)
    page.screenshot(path=tmp_path / "last.png")


def test_from_a_wrong_answer_to_a_right_one_to_progress_and_a_reset(lab):
    page, notebook = lab.page, lab.page.locator(".jp-NotebookPanel").first
    lesson = find_lesson("01").copy_in(lab.server.folder)
    fresh = lesson.read_bytes()
    page.goto(f"{lab.server.url}/?{lab.server.token}")
    row = notebook.locator("tr", has_text="Normalising scores")
    expect(row).to_contain_text("0 / 4")  # before any cell is run
    lab.shoot("welcome", row)
    row.get_by_role("link").click()
    expect(lab.notebook).to_contain_text("Scores and their")
    lab.wait()
    lab.run("from partition_lab import")
    for answer, verdict in ((WRONG, "✗ softmax"), (RIGHT, "✓ softmax")):
        lab.run("def softmax", answer)
        output = lab.run('check("softmax")')
        expect(output).to_contain_text(re.compile(rf"{verdict}.*\(full tests\)"))
        assert ("Hint:" in output.inner_text()) == (answer == WRONG)
        lab.shoot("wrong" if answer == WRONG else "right", output)
    page.keyboard.press("Control+s")
    tab = page.locator(".lm-DockPanel-tabBar .lm-TabBar-tab")
    expect(tab.filter(has_text="01_")).not_to_have_class(re.compile("jp-mod-dirty"))

    tab.filter(has_text="00_welcome").click()
    lab.notebook = notebook
    lab.run("progress()")
    expect(row).to_contain_text("1 / 4")
    notebook.locator(".widget-dropdown select").select_option(label="1. Normalising scores")
    button = notebook.get_by_role("button", name="Back up and reset")
    button.click()
    expect(notebook).to_contain_text("is open. Save it, close it")
    lab.shoot("progress", row)
    assert not (lab.server.folder / "backups").exists()

    tab.filter(has_text="01_").locator(".lm-TabBar-tabCloseIcon").click()
    expect(tab.filter(has_text="01_")).to_have_count(0)
    button.dblclick()
    expect(notebook).to_contain_text("Your version is kept as")
    expect(row).to_contain_text("0 / 4")
    [backup] = lab.server.folder.glob("backups/01*")
    assert "x.max(axis=-1" in backup.read_text(encoding="utf-8")
    assert lesson.read_bytes() == fresh
    sessions = page.request.get(f"{lab.server.url}/api/sessions?{lab.server.token}").json()
    assert lesson.name not in [session["path"] for session in sessions]  # nor its old answers

    notebook.locator(".widget-dropdown select").select_option(label="1. Normalising scores")
    lab.menu("Run", "Run All Cells")
    expect(button).to_be_disabled()
    assert list(lab.server.folder.glob("backups/01*")) == [backup]


def test_a_verdict_keeps_its_picture_and_the_students_text_even_if_untrusted(lab):
    sampler = (
        "def gibbs_step(v, W, b, c, rng):\n    print('<b id=mine>$1 and $2</b>')\n"
        "    return 1.0 * (rng.random(v.shape) < 0.9)\ncheck('gibbs_step')"
    )
    quiz = "q_three_a = 0.4; check('q_three_a'); q_three_b = 0.88; check('q_three_b')"
    lab.write("verdicts", "from partition_lab import check", quiz, sampler)
    lab.open("verdicts")
    for text in "import check", "q_three_a", "gibbs_step":
        output = lab.run(text)
    picture = output.get_by_alt_text(re.compile("How often .* They differ most at"))

    def look(name):
        expect(output).to_contain_text("<b id=mine>$1 and $2</b>")
        lab.shoot(name, output)
        assert picture.evaluate("x => x.naturalWidth") > 0
        card = output.locator(".jp-RenderedHTML > div")
        expect(card).to_have_css("border-left-color", "rgb(213, 94, 0)")

    look("trusted")
    lab.page.keyboard.press("Control+s")
    expect(lab.page.locator(".jp-mod-dirty")).to_have_count(0)
    saved = nbformat.read(lab.server.folder / "verdicts.ipynb", 4)
    saved.cells[0].source += "  # changed elsewhere, so that its signature no longer fits"
    nbformat.write(saved, lab.server.folder / "untrusted.ipynb")
    lab.open("untrusted")
    expect(lab.notebook).to_contain_text("changed elsewhere")
    look("untrusted")


def test_the_tug_of_war_moves_after_a_reload_and_with_a_new_kernel(lab):
    lesson = find_lesson("03")
    [advice] = re.findall(r"for the slider, choose \*(.+) > (.+)\*", lesson.text)
    demo = "%%demo log_z_gradient\ntug_of_war(log_linear_gradient, log_z_gradient)"
    lab.write("tug", worked_program(lesson), demo)
    lab.open("tug")
    lab.run("import numpy")
    output = lab.run("%%demo")
    picture = output.locator("img:visible")

    def choose(data):
        output.locator("select").select_option(label=data)
        expect(picture).to_have_attribute("alt", re.compile(f"step 0 of learning {data}"))

    choose("one hump")
    lab.page.keyboard.press("Control+s")
    expect(lab.page.locator(".jp-mod-dirty")).to_have_count(0)
    lab.page.reload()
    choose("one spike")
    lab.shoot("tug", picture)

    lab.menu("Kernel", "Restart Kernel and Clear Outputs of All Cells…")
    lab.page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(picture).to_have_count(0)
    lab.wait()
    lab.menu(*advice)
    choose("one hump")


def test_the_terminal_finds_the_command_and_starts_no_second_server(lab):
    lesson = lab.server.folder / "02_vocabulary_cost.ipynb"
    edit(lesson, word_log_scores="# mine")
    lab.page.goto(f"{lab.server.url}/lab/workspaces/terminal?{lab.server.token}")
    lab.menu("File", "New", "Terminal")
    terminal = lab.page.locator(".jp-Terminal")
    expect(terminal).to_contain_text(re.compile(r"[$#]"))
    terminal.click()
    lab.page.keyboard.type("cd partition_lab; partition-lab start --reset 2; echo ended $?\n")
    expect(terminal).to_contain_text("ended 0")
    expect(terminal).to_contain_text("JupyterLab is already running")
    [backup] = lab.server.folder.glob("backups/02*")
    assert ["# mine" in x.read_text(encoding="utf-8") for x in (backup, lesson)] == [True, False]
