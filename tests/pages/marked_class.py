"""A small graded class with written answers, and markers at work in a browser."""

import base64
import io
import json
import shutil
import tempfile
from functools import cache
from pathlib import Path

from PIL import Image

from partition_grader.course.config import Course
from tests.course.helpers import (
    TWO,
    WRITTEN,
    blank,
    cell,
    grade,
    gradebook,
    hand_in,
    new_course,
    solved,
)
from tests.lms.classroom import run

REMOTE = "https://example.invalid/a"
MARKUP = (
    f"<script>document.title = 'ran'</script> <img src='{REMOTE}' onerror='alert(1)'> "
    f"![a]({REMOTE}) [b]({REMOTE}) $\\href{{{REMOTE}}}{{c}}$ \x1b[31m</main>"
)
ANSWERS = {
    "ann_lee": "I am Ann Lee (ann_lee). Each step needs $Z = \\sum_w e^{s_w}$, on **all** words.",
    "bo_berg": "As I drew it: ![bo_berg.png](attachment:bo_berg.png)",
    "cy_costa": MARKUP,
    "di_diaz": "It is slow.",
}
NO_BIAS = "def word_log_scores(h, W, b):\n    # my own line\n    return h @ W.T"


def drawing(colour):
    data = io.BytesIO()
    Image.new("RGB", (120, 60), colour).save(data, "png")
    return {"bo_berg.png": {"image/png": base64.b64encode(data.getvalue()).decode()}}


def work(course, student, colour="teal", **sources):
    notebook = solved(course, student, TWO, **{WRITTEN: ANSWERS[student], **sources})
    if student == "bo_berg":
        cell(notebook, WRITTEN)["attachments"] = drawing(colour)
    return notebook


@cache
def _graded(base):
    course = new_course(base, without=["partition_lab"])
    for student in ANSWERS:
        wrong = {"word_log_scores": NO_BIAS} if student == "ann_lee" else {}
        hand_in(course, student, work(course, student, **wrong), TWO)
    hand_in(course, "ed_blank", blank(course, TWO), TWO)
    hand_in(course, "flo_cut", json.dumps(blank(course, TWO)).encode()[:999], TWO)
    grade(course, TWO)
    with gradebook(course) as book:
        book.update_or_create_student("ann_lee", first_name="Ann", last_name="Lee")
    return course


def small_class(base):
    """A copy of its own."""
    return Course.open(
        shutil.copytree(_graded(base).root, Path(tempfile.mkdtemp(dir=base), "ml101"))
    )


def write_pages(course, *options):
    """The pages that were written, and what the command said."""
    folder = Path(tempfile.mkdtemp(dir=course.root.parent))
    said = run("mark", "pages", "2", WRITTEN, *options, "--course", course.root, "-o", folder)
    return sorted(folder.glob("*.html")), said


def saved(page, folder):
    with page.expect_download() as download:
        page.keyboard.press("d")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def stays_text(page, path):
    """Open a page, and hold that nothing else loads or runs and that it fits a phone."""
    fetched = []
    page.route("http*://**", lambda route: route.abort())
    page.on("request", lambda request: fetched.append(request.url))
    page.on("console", lambda message: fetched.append(message.text))  # as when the CSP steps in
    page.on("pageerror", lambda error: fetched.append(str(error)))
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(path.as_uri())
    assert set(fetched) == {page.url} and page.title() != "ran"
    assert page.locator("a:not([href^='#'])").count() == 0 and b"\x1b" not in path.read_bytes()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
