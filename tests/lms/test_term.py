"""Anything that happens in a term, in any order, against a model of what each student earned."""

import json
import os
import re
import shutil
import tempfile
import zipfile
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from partition_grader.course.config import Course
from partition_grader.course.grades.marks import ManualMark, set_marks
from partition_grader.course.submissions.doubts import doubts
from partition_grader.course.submissions.revising import histories
from partition_grader.errors import UserError
from tests.course import helpers
from tests.course.helpers import ONE, TWO, WRITTEN, gradebook
from tests.course.homework import nbgraders_export
from tests.lms.classroom import read_rows, run, write_rows, zipped

EXERCISE, QUESTION = "word_log_scores", "q_shorter_sum"
CODE = f"def {EXERCISE}(contexts, embeddings, biases):\n    return contexts @ embeddings.T + biases"
NUMBERS = {"Ann": 11, "Bo": 12}
START = datetime(2020, 3, 1)
DUE = START + timedelta(hours=3, minutes=30)


@dataclass(frozen=True)
class Work:
    solved: bool
    choice: str
    essay: str


@dataclass(frozen=True)
class Upload:
    work: Work
    hour: int

    @property
    def time(self):
        return START + timedelta(hours=self.hour)


@dataclass
class Student:
    uploads: list = field(default_factory=list)  # to the LMS
    latest: Upload | None = None  # of those that were collected
    chosen: Work | None = None
    graded: Work | None = None
    mark: tuple = ("", 0)  # the essay, and its score
    extended: bool = False

    @property
    def current(self):
        return self.chosen or (self.latest and self.latest.work)

    def earned(self, points):
        """The scores that are right. The same work may have come both in time and late."""
        work, (essay, mark) = self.current, self.mark
        if work.essay and work.essay != essay:
            return set()
        score = points * work.solved + (work.choice == "B") + (mark if work.essay else 0)
        times = (upload.time for upload in self.uploads if upload.work == work)
        return {score if self.extended or time <= DUE else 0 for time in times}


names = st.sampled_from(list(NUMBERS))
WORKS = Work(True, "B", "Z."), Work(True, "A", "Z."), Work(False, "B", "Sums."), Work(True, "B", "")
works = st.sampled_from(WORKS)


class Uploads(RuleBasedStateMachine):
    def __init__(self, template):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir=template.parent))
        self.course = Course.open(shutil.copytree(template, self.folder / "course"))
        self.students = {name: Student() for name in NUMBERS}
        self.hour, self.points = 0, 2
        self.downloads, self.collected, self.undoable = [], set(), []

    def run(self, *args):
        return run(*args, "--course", self.course.root)

    def id_of(self, name):
        return f"{name.lower()}_{NUMBERS[name]}" if self.lms == "canvas" else name.lower()

    def notebook(self, name, work):
        cells = {"student_id": f'STUDENT_ID = "{name}"', QUESTION: f'{QUESTION} = "{work.choice}"'}
        cells |= {EXERCISE: CODE} if work.solved else {}
        cells |= {WRITTEN: work.essay} if work.essay else {}
        own = [c | {"source": cells.get(c["id"], c["source"])} for c in self.blank["cells"]]
        return json.dumps(self.blank | {"cells": own})

    def take(self, hour, uploads, text, timed=False):
        files, times = {}, [["ID", "Submitted"]]
        for name, upload in uploads.items():
            path = f"{name}_{NUMBERS[name]}_assignsubmission_file/hw.ipynb"
            if self.lms == "canvas":
                late = "_LATE" * (upload.time > DUE)
                path = f"{name.lower()}{late}_{NUMBERS[name]}_{upload.hour}_hw.ipynb"
            made = (START + timedelta(hours=hour)).timetuple()[:6]
            files[zipfile.ZipInfo(path, made)] = text(name, upload.work)
            times.append([NUMBERS[name], f"{upload.time} UTC"])
        options = ("--times", write_rows(self.folder / "t.csv", times)) if timed else ()
        self.run("collect", TWO, zipped(files, self.folder / "d.zip"), *options)

    def ledger(self):
        return json.loads((self.course.private / f"collected/{TWO}.json").read_bytes())

    @initialize(lms=st.sampled_from(["canvas", "moodle"]), first=works, second=works)
    def start(self, lms, first, second):
        self.lms, self.blank = lms, helpers.blank(self.course, TWO)
        self.upload("Ann", first)
        self.upload("Bo", second)
        self.downloads.append(self.download())
        self.take_download(self.downloads[0], timed=True)
        self.undoable.clear()

    def download(self):
        return self.hour, {name: one.uploads[-1] for name, one in self.students.items()}

    @rule(name=names, work=works)
    def upload(self, name, work):
        self.hour += 1
        self.students[name].uploads.append(Upload(work, self.hour))
        self.downloads += [self.download()] if self.downloads else []

    @rule(name=names, work=works, timed=st.booleans())
    def resubmit_and_collect(self, name, work, timed):
        self.upload(name, work)
        self.take_download(self.downloads[-1], timed)

    @rule(data=st.data(), timed=st.booleans())
    def collect_any_download(self, data, timed):
        self.take_download(data.draw(st.sampled_from(self.downloads)), timed)

    def take_download(self, download, timed):
        steps = len(self.ledger()["steps"]) if self.collected else 0
        before = {name: (one.latest, one.chosen) for name, one in self.students.items()}
        self.take(*download, self.notebook, timed)
        for name, upload in download[1].items():
            one = self.students[name]
            self.collected.add((name, upload.work))
            if not one.latest or upload.hour > one.latest.hour:
                one.chosen = one.chosen if one.latest and one.latest.work == upload.work else None
                one.latest = upload
        if len(self.ledger()["steps"]) > steps:
            changed = self.ledger()["steps"][-1]["before"]
            self.undoable.append({n: before[n] for n in NUMBERS if self.id_of(n) in changed})

    @rule()
    def collect_another_lessons_download(self):
        other = self.course.notebook("release", ONE).read_text(encoding="utf-8")
        uploads = {name: Upload(None, self.hour + 100) for name in NUMBERS}
        with pytest.raises(UserError, match=f"holds work on {ONE}"):
            self.take(self.hour + 100, uploads, lambda *_: other)

    @precondition(lambda self: self.undoable)
    @rule()
    def undo(self):
        self.run("collect", TWO, "--undo")
        for name, (latest, chosen) in self.undoable.pop().items():
            one = self.students[name]
            one.chosen = one.chosen if latest.work == one.latest.work else chosen
            one.latest = latest

    @rule(name=names, data=st.data())
    def go_back(self, name, data):
        seen = sorted((work for who, work in self.collected if who == name), key=repr)
        self.use(name, data.draw(st.sampled_from(seen)))

    def use(self, name, work):
        number = self.kept(name)[self.notebook(name, work)]
        self.run("submissions", TWO, self.id_of(name), "--use", number)
        self.students[name].chosen = work

    def kept(self, name):
        [folders] = histories(self.course, TWO, self.id_of(name)).values()
        places = {number: folders.kept(number) for number in folders.history.uploads}
        return {(place / f"{TWO}.ipynb").read_text(): n for n, place in places.items()}

    @invariant()
    def no_upload_is_lost(self):
        for name, work in self.collected:
            assert self.notebook(name, work) in self.kept(name)

    @invariant()
    def the_right_work_is_current_or_it_is_held(self):
        held = doubts(self.course, TWO)
        for name, one in self.students.items():
            assert self.submitted(name) == one.current or self.id_of(name) in held

    def submitted(self, name):
        text = self.course.notebook("submitted", TWO, self.id_of(name)).read_text()
        return next(work for work in WORKS if self.notebook(name, work) == text)

    def teardown(self):
        shutil.rmtree(self.folder)


class Term(Uploads):
    @rule()
    def grade(self):
        self.run("grade", TWO, "--jobs", 1)
        for name, one in self.students.items():
            one.graded = self.submitted(name)

    @rule(name=names, score=st.sampled_from([0.5, 2]))
    def mark(self, name, score):
        one = self.students[name]
        if one.graded and one.graded.essay:
            helpers.mark_by_hand(self.course, self.id_of(name), WRITTEN, score)
            one.mark = one.graded.essay, score

    @precondition(lambda self: self.students["Ann"].graded)
    @rule(name=names)
    def extend(self, name):
        with gradebook(self.course) as book:
            book.find_submission(TWO, self.id_of(name)).extension = timedelta(days=30)
            book.db.commit()
        self.students[name].extended = True

    @rule(points=st.sampled_from([None, 1, 5]))
    def release(self, points):
        args = ("points", TWO, EXERCISE, points) if points else ("release", TWO)
        assert "Released" in self.run("course", *args)
        self.points = points or self.points

    @invariant()
    def every_export_is_right_or_held(self):
        self.run("export", "csv", TWO, "-o", self.folder / "plain.csv")
        header, *rows = read_rows(self.folder / "plain.csv")
        self.scores = [row[header.index("score")] for row in rows]
        sheet = [["Student", "ID", "Section", TWO], *([n, k, "A", ""] for n, k in NUMBERS.items())]
        if self.lms == "moodle":
            sheet = [["Identifier", "Full name", "Feedback comments", "Grade"]]
            sheet += [[f"Participant {k}", name, "", ""] for name, k in NUMBERS.items()]
        self.run("export", self.lms, TWO, write_rows(self.folder / "sheet.csv", sheet))
        filled = [row[-1] for row in read_rows(self.folder / "sheet-filled.csv")[1:]]
        final = {self.id_of(n): x for n, x in zip(NUMBERS, self.scores, strict=True) if x}
        assert filled == (self.scores if self.lms == "moodle" else [*final.values()])
        theirs = nbgraders_export(self.course, TWO)
        assert {s: f"{float(r['score']):g}" for s, r in theirs.items() if r["score"]} == final
        assert self.totals_on_pages() == [*final.values()]
        for one, score in zip(self.students.values(), self.scores, strict=True):
            assert not score or float(score) in one.earned(self.points), (one, rows)

    def totals_on_pages(self):
        try:
            self.run("export", "feedback", TWO, "-o", self.folder / "pages.zip")
        except UserError:
            return []
        with zipfile.ZipFile(self.folder / "pages.zip") as pages:
            texts = [pages.read(name).decode() for name in pages.namelist()]
        return [re.search(r">([\d.]+) / ", text)[1] for text in texts]

    @rule()
    def settle_every_hold(self):
        """Or holding every grade would pass."""
        for name, one in self.students.items():
            if "--use" in self.run("submissions", TWO, self.id_of(name)):
                self.use(name, one.current)
            time = max(upload.time for upload in one.uploads if upload.work == one.current)
            self.run("submissions", TWO, self.id_of(name), "--time", f"{time} UTC")
        self.grade()
        for name, one in self.students.items():
            one.mark = one.graded.essay, 1 if one.graded.essay else 0
            mark = ManualMark(self.id_of(name), WRITTEN, one.mark[1], f"Good, {name}.")
            set_marks(self.course, TWO, [mark])
        self.every_export_is_right_or_held()
        assert all(self.scores)
        comment = read_rows(self.folder / "sheet-filled.csv")[1][2]
        assert self.lms == "canvas" or comment.endswith(f"{WRITTEN}: Good, Ann.")


@pytest.fixture
def tiny_course(course):
    """Lesson 02 cut down to an exercise, a choice and an essay. Late work gets 0."""
    source = course.notebook("source", TWO)
    notebook = json.loads(source.read_bytes())
    kept = ("setup", "student_id", EXERCISE, QUESTION, WRITTEN)
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["id"].endswith(kept)]
    source.write_text(json.dumps(notebook))
    run("course", "release", TWO, "--course", course.root)
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write('\nc.LateSubmissionPlugin.penalty_method = "zero"\n')
    with gradebook(course) as book:
        book.update_or_create_assignment(TWO, duedate=DUE)
    return course.root


def explore(machine, template, terms):
    """For a longer search, set TERMS."""
    limits = settings(
        max_examples=int(os.environ.get("TERMS", terms)),
        stateful_step_count=20,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: machine(template), settings=limits)


@pytest.mark.parametrize("terms", [2, pytest.param(6, marks=pytest.mark.slow)])
def test_no_upload_is_lost_and_the_right_one_counts(course, terms):
    explore(Uploads, course.root, terms)


@pytest.mark.slow
def test_every_export_is_right_or_held(tiny_course):
    explore(Term, tiny_course, 5)


@pytest.mark.slow
def test_a_late_resubmission_on_moodle_from_download_to_worksheet(tiny_course):
    term = Term(tiny_course)
    term.start("moodle", WORKS[0], WORKS[0])
    term.upload("Ann", WORKS[0])
    term.resubmit_and_collect("Bo", WORKS[3], timed=False)
    term.grade()
    assert "may be late" in term.run("export", "csv", TWO)
    term.settle_every_hold()
    assert term.scores == ["4", "0"]
    term.extend("Bo")
    term.every_export_is_right_or_held()
    assert term.scores == ["4", "3"]
