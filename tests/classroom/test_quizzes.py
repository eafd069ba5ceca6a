"""Quizzes for Canvas, for Moodle and on paper are marked as our own notebooks are."""

import re
from dataclasses import replace

import pytest

from partition_grader.course.classroom.chosen import Quiz, choose, prompt
from partition_grader.course.classroom.online import write_moodle_xml, write_qti
from partition_grader.course.classroom.papers import may_shuffle, versions
from partition_grader.errors import UserError
from partition_grader.grading.quiz_marks import mark
from partition_grader.lessons import catalog
from partition_grader.pages.markup import with_latex
from partition_grader.questions import Choice, Option, fill, freeze_key
from tests.classroom.systems import read_canvas, read_moodle
from tests.course.helpers import contents, new_course
from tests.lms.classroom import run
from tests.pages.marked_class import stays_text

SYSTEMS = pytest.mark.parametrize("system", ["qti", "moodle-xml"])


@pytest.fixture(scope="module")
def everything(own_course):
    return replace(choose(own_course, [x.name for x in catalog.lessons()], "all"), seed=0)


def read(system, path):
    return read_canvas(path)[1] if system == "qti" else read_moodle(path)


def export(system, course, folder, *words):
    said = run("export", system, "quiz", *words, "--course", course.root, "-o", folder)
    return read(system, next(folder.glob("quiz-*.[zx]*"))), said


@SYSTEMS
def test_every_public_question_is_marked_as_we_mark_it(system, everything, tmp_path):
    write = write_qti if system == "qti" else write_moodle_xml
    write(replace(everything, notes=[]), tmp_path / "quiz", 5, False)
    found = read(system, tmp_path / "quiz")
    assert list(found) == [name for lesson in catalog.lessons() for name in lesson.questions]
    for key in everything.keys:
        variants = found[key.form.name]
        assert len({v.text for v in variants}) == min(5, len(key.form.variants) or 1)
        for asked in variants:
            assert asked.points == key.points
            assert not re.search(r"\$|&lt;&lt;\w", (asked.text + asked.told).replace("$$", ""))
            CHECKS[key.form.kind](key, asked, everything.variants(key))


def check_number(key, asked, order):
    variant = next(v for v in order if with_latex(prompt(key, v)) in asked.text)
    right, *slips = key.values[variant]
    assert "Multiply" not in asked.text
    near = [right * (1 + x * key.rtol) for x in (-0.999, 0, 0.999)]
    near += [float(f"{right:.3g}")] * bool(key.rtol)
    assert {asked.typed(value)[0] for value in near} == {1}
    assert {asked.typed(x)[0] for x in (right * 0.975, right * 1.025, -right, *slips)} == {0}
    for (_, why), slip in zip(key.slips, slips, strict=True):
        told = asked.typed(slip)[1] if asked.system == "moodle" else asked.told
        assert with_latex(fill(why, key.numbers[variant])) in told


def check_one(key, asked, order):
    for at, (letter, option) in enumerate(zip(key.form.letters, key.options, strict=True)):
        text, share, why = asked.options[at]
        assert f"{letter}.</strong>" in text and share == option.right
        assert why == with_latex(option.why)


def check_many(key, asked, order):
    assert len({text for text, *_ in asked.options}) == 2 ** len(key.options) - 1
    earning = [(text, share) for text, share, _ in asked.options if share]
    assert earning == [(", ".join(key.right_letters), 1)]
    for option in key.options:
        assert with_latex(option.text)[3:-4] in asked.text
        assert with_latex(option.why)[3:-4] in asked.told


def check_written(key, asked, order):
    assert asked.kind.startswith("essay") and not asked.told
    assert (with_latex(key.why) in asked.guide) == (asked.system == "moodle")


CHECKS = {"number": check_number, "one": check_one, "many": check_many, "written": check_written}


@SYSTEMS
def test_tiny_negative_zero_and_huge_answers(system, own_course, tmp_path):
    found, said = export(system, own_course, tmp_path, "q_tiny,q_zero", "q_huge")
    assert [found["q_zero"][0].typed(x)[0] for x in (0, 0.001, -0.001)] == [1, 0, 0]
    assert len(found["q_tiny"]) == 20 and "q_tiny asks" in said and "q_huge asks" in said
    for asked in *found["q_tiny"], *found["q_huge"]:
        tiny = re.search(r"Minus (\d+)", asked.text)
        power = int(re.search(r"by \\\(10\^\{(-?\d+)\}", asked.text)[1])
        right = (-int(tiny[1]) * 1e-18 if tiny else 2.0**784) * 10.0**power
        shares = [asked.typed(right * x)[0] for x in (0, 0.97, 0.991, 1.009, 1.03, -1)]
        assert shares == [0, 0, 1, 1, 0, 0]


@SYSTEMS
def test_the_courses_own_points_and_keys(system, own_course, tmp_path):
    found, _ = export(system, own_course, tmp_path, "hw", "q_placed", "reflect")
    (a,), (b,), (placed,), (plain,) = found.values()
    assert [a.points, b.points, plain.points] == [5, 5, 3]
    assert [a.typed(0.4)[0], a.typed(0.9)[0], b.typed(0.5)[0], b.typed(0.7)[0]] == [1, 1, 0, 1]
    assert [placed.ticked(at) for at in range(4)] == [0, 1, 0, 1]
    assert r"Is \(a&lt;b\) ]]&gt; &lt;script&gt;?" in placed.text
    assert "What did you learn?" in plain.text and "dear" not in plain.text + plain.told
    if system == "qti":
        settings, _ = read_canvas(tmp_path / "quiz-qti.zip")
        assert (settings["hide_results"], settings["points_possible"]) == ("always", "14.0")
    assert "That Z is dear." in (plain.guide or (tmp_path / "quiz-markers.html").read_text("utf-8"))


@SYSTEMS
def test_checkboxes_are_said_to_give_part_marks(system, own_course, everything, tmp_path):
    name = next(key.form.name for key in everything.keys if key.form.kind == "many")
    found, said = export(system, own_course, tmp_path, "q_six", name)
    assert "q_six gives part marks" in said and name not in said.partition("In the quiz")[0]
    (six,) = found["q_six"]
    assert (six.ticked(1, 3, 5), six.ticked(1), six.ticked(*range(6))) == (1, 0.33333, 0)
    assert f"{name} gives part" in export(system, own_course, tmp_path, name, "--checkboxes")[1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["quiz", "softmax"], "softmax holds no question"),
        (["quiz", "q_three_x"], "q_three_"),
        (["quiz", ","], "Name a question"),
        (["q_three_a", "q_three_b"], "name comes first"),
        (["a/b", "q_three_a"], "cannot name a file"),
    ],
)
def test_bad_requests_write_nothing(own_course, tmp_path, words, message):
    with pytest.raises(UserError, match=message):
        run("export", "papers", *words, "--course", own_course.root, "-o", tmp_path)
    assert not contents(tmp_path)


def test_each_papers_key_fits_its_own_letters_and_numbers(everything):
    papers = versions(everything, 3).values()
    assert len({tuple(asked.key.form.name for asked in paper) for paper in papers}) == 3
    wordings = {}
    for asked in (asked for paper in papers for asked in paper):
        key = asked.key
        wordings.setdefault(key.form.name, set()).add((asked.prompt, *asked.order))
        if key.options:
            assert asked.answers == [", ".join(x for x, option in asked.options if option.right)]
        elif key.form.kind == "number":
            variant = key.form.variants.index(asked.prompt) if key.form.variants else 0
            assert mark(key, asked.answers[0].split()[0], variant).status == "passed"
    for key in everything.keys:
        varies = key.form.variants or key.options and may_shuffle(key)
        assert len(wordings[key.form.name]) == (3 if varies else 1)


@pytest.mark.parametrize(
    ("text", "why", "shuffled"),
    [
        ("A chain mixes.", "A bias in $B$ is above zero.", True),
        ("Both A and B", "", False),
        ("All of the above", "", False),
        ("None of these", "", False),
        ("Neither", "", False),
        ("Blue", "A is closer.", False),
        ("Blue", "Compare it with C.", False),
        ("Blue", "As in the first option.", False),
    ],
)
def test_options_stay_in_place_if_any_text_points_at_one(text, why, shuffled):
    options = [Option("Red", "", True), Option("Green", ""), Option(text, why)]
    papers = versions(Quiz("quiz", [freeze_key(Choice("q", "Which?", options))]), 6)
    assert len({tuple(asked.order) for (asked,) in papers.values()}) == (6 if shuffled else 1)


def test_the_numbers_cannot_be_known_without_the_courses_secret(own_course, tmp_path_factory):
    other = new_course(tmp_path_factory.getbasetemp())
    (other.private / "secret").write_text("another")
    ours, theirs = (choose(course, ["q_own_scores"], "quiz") for course in (own_course, other))
    assert ours.variants(ours.keys[0]) != theirs.variants(theirs.keys[0])


def test_papers_in_a_browser_and_again_the_same(own_course, tmp_path, page):
    def write(folder, *more):
        at = "--course", own_course.root, "-o", tmp_path / folder
        run("export", "papers", "quiz", "1", "mine", *at, *more)
        return contents(tmp_path / folder)

    first, other = write("a", "--versions", 2), write("b", "--seed", 1)
    assert all(other[name] != data for name, data in first.items()) and len(other) == 5
    assert write("b", "--versions", 2) == first
    stays_text(page, tmp_path / "a/quiz-B.html")
    paper = page.inner_text("body")
    assert page.locator("math").count() and not re.search(r"[✓$]|dear|q_\w+", paper)
    place, a = re.search(r"Question (\d+)\n[^Q]*Minus (\d+)", paper).groups()
    stays_text(page, tmp_path / "a/quiz-key.html")
    row = page.locator("#B tr").nth(int(place)).inner_text()
    assert float(row.split()[1]) == pytest.approx(-int(a) * 1e-18, rel=1e-3, abs=0)
    assert "D or B" in page.inner_text("#A")
