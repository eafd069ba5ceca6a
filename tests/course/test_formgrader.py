"""Grade a submission and mark its written answer in formgrader, in a real browser."""

import os
import re
import subprocess
import sys
import threading

import pytest

from tests.course.helpers import TWO, WRITTEN, full_marks, gradebook, hand_in, new_cell, solved
from tests.course.kinds import SCRIPT


@pytest.fixture
def address(course, tmp_path):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    command = [sys.executable, "-m", "jupyter_server", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", "--port=0"]
    env = {**os.environ, "JUPYTER_CONFIG_DIR": str(tmp_path), "JUPYTER_RUNTIME_DIR": str(tmp_path)}
    options = {"cwd": course.root, "env": env, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **options) as server:
        found = (re.search(r"(http://127\.0\.0\.1:\d+)\S*\?token=(\w+)", x) for x in server.stderr)
        try:
            match = next(filter(None, found))
            threading.Thread(target=server.stderr.read, daemon=True).start()
            yield match[1], match[2]
        finally:
            server.terminate()
            server.wait()


@pytest.mark.slow
def test_grading_and_marking(course, address, page, tmp_path):
    answer = f"Each step needs $Z$, a sum over every word.\n\n{SCRIPT}"
    wrong = "def word_log_scores(*args):\n    print('<b id=\"mine\">bold</b>')"
    work = solved(course, "ann", TWO, word_log_scores=wrong, **{WRITTEN: answer})
    work["cells"].append(new_cell(SCRIPT, "markdown"))
    hand_in(course, "ann", work, TWO)
    site, token = address
    page.set_default_timeout(30_000)
    page.route(lambda url: not url.startswith(site), lambda route: route.abort())

    page.goto(f"{site}/login")
    page.fill("#password_input", token)
    page.click("#login_submit")
    page.goto(f"{site}/formgrader/manage_submissions/{TWO}")
    page.locator("td.autograde a").click()
    page.get_by_text("Successfully autograded").wait_for()
    page.goto(f"{site}/formgrader/gradebook/{TWO}/{TWO}")
    with gradebook(course) as book:
        submission = book.find_submission_notebook(TWO, TWO, "ann")
        assert submission.needs_manual_grade
        page.get_by_role("link", name="Submission #1").wait_for()
        page.goto(f"{site}/formgrader/submissions/{submission.id}/")
        automatic = submission.score
    assert 0 < automatic < sum(full_marks(course, TWO).values())

    panel = page.locator(".nbgrader_cell", has=page.locator(f"#{WRITTEN}"))
    assert SCRIPT in panel.inner_text() and panel.locator("math").count() == 1
    assert "Z needs the score of every word" in page.locator(".rubric").first.inner_text()
    assert "needs the score" not in course.notebook("autograded", TWO, "ann").read_text("utf-8")
    assert page.locator(".score").count() == len(full_marks(course, TWO))
    passed = page.locator("#test_q_vocabulary_ops")
    assert page.locator("#test_word_log_scores").is_visible() and not passed.is_visible()
    page.get_by_text("Show the rest").click()
    assert passed.is_visible()
    assert page.title() != "ran" and page.locator("#mine").count() == 0
    page.locator(f"#{WRITTEN}.needs_manual_grade").wait_for()
    for field, value in (f"#{WRITTEN}", "1.5"), (f"#{WRITTEN}-comment", "Say how often."):
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.fill(field, value)
            page.locator(field).blur()
    panel.scroll_into_view_if_needed()
    page.screenshot(path=tmp_path / "written.png")
    assert "✗ word_log_scores" in page.inner_text("body")

    with gradebook(course) as book:
        submission = book.find_submission_notebook(TWO, TWO, "ann")
        assert submission.score == automatic + 1.5 and not submission.needs_manual_grade
        assert book.find_comment(WRITTEN, TWO, TWO, "ann").comment == "Say how often."
        book.update_or_create_assignment(TWO, duedate="2020-01-01 12:00:00 UTC")
        book.update_or_create_submission(TWO, "ann", timestamp="2020-01-02 12:00:00 UTC")
    page.goto(f"{site}/formgrader/gradebook/{TWO}/{TWO}")
    assert page.locator("td.score").inner_text().startswith("0 / ")
    page.get_by_role("link", name="Submission #1").click()
    page.get_by_text(f"Late: {automatic + 1.5:g} points come off").wait_for()
