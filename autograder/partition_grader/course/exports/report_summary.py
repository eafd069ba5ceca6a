"""What the page says about one lesson, worked out from its results and the gradebook."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from markupsafe import Markup

from partition_grader.course.config import Course
from partition_grader.course.exports.shown_items import shown_items
from partition_grader.course.grades.final import CellScore, standings
from partition_grader.grading.results import Item
from partition_grader.grading.scheme import Scheme
from partition_grader.grading.written import is_written
from partition_grader.notebooks.library_calls import library_call
from partition_grader.pages import markup
from partition_grader.pages.prose import subject
from partition_grader.progress import counted

BINS = 10
_AND = re.compile(r" \+ (?!\d)")  # between two slips made at once, but not in "k + 1 for k"


@dataclass
class Misconception:
    topic: str
    cause: str
    as_html: Callable[[str], Markup]  # a question's texts are Markdown, and an exercise's are not
    students: list[str] = field(default_factory=list)
    hints: Counter[str] = field(default_factory=Counter)

    @property
    def hint(self) -> str:
        """The one that most of them were given: a hint can quote a student's own numbers."""
        return self.hints.most_common(1)[0][0]


@dataclass
class Topic:
    """An exercise or a question, over all who have a verdict on it."""

    name: str
    kind: str
    subject: str
    points: float
    statuses: Counter[str] = field(default_factory=Counter)
    scores: list[float] = field(default_factory=list)
    aspects: dict[str, list[bool]] = field(default_factory=dict)
    causes: dict[str, Misconception] = field(default_factory=dict)
    awaited: int = 0  # answers that have no verdict yet

    def add(self, student: str, mark: CellScore, item: Item) -> None:
        if mark.awaited:
            self.awaited += 1
            return
        by_hand = "passed" if mark.score >= self.points else "failed"
        status = by_hand if mark.by_hand else item.status
        self.statuses[status] += 1
        self.scores.append(mark.score)
        for aspect, passed in item.aspects.items() if item.status in ("passed", "failed") else ():
            self.aspects.setdefault(aspect, []).append(passed)
        if status == item.status == "failed" and item.cause:
            is_exercise = self.kind == "exercise"
            as_html = markup.plain if is_exercise else markup.inline
            causes = _AND.split(item.cause) if is_exercise else [item.cause]
            for cause in causes:
                one = self.causes.setdefault(cause, Misconception(self.name, cause, as_html))
                one.students.append(student)
                one.hints[(item.hint or "").split("\n\n")[0]] += len(causes) == 1

    @property
    def misconceptions(self) -> list[Misconception]:
        return sorted(self.causes.values(), key=lambda one: -len(one.students))

    @property
    def marked(self) -> int:
        """Blanks are known at once, so they say nothing of how far the marking has got."""
        return self.statuses["passed"] + self.statuses["failed"]

    @property
    def is_rated(self) -> bool:
        return self.judged > 0 and self.marked >= self.awaited

    @property
    def judged(self) -> int:
        return self.marked + self.statuses["unanswered"]

    @property
    def missed(self) -> int:
        return self.judged - self.statuses["passed"]

    @property
    def mean(self) -> float | None:
        return statistics.fmean(self.scores) if self.scores else None


@dataclass
class Summary:
    lesson: str
    handed_in: int
    max_score: float
    scores: list[float]  # of sound work: its final grade, or as much of it as is marked
    topics: list[Topic]
    attention: dict[str, list[str]]
    unmarked: dict[str, list[str]]  # for each cell, who waits
    late: list[str]
    libraries: dict[tuple[str, str], list[str]]  # for each exercise and function, who calls it

    @property
    def median(self) -> float | None:
        return statistics.median(self.scores) if self.scores else None

    @property
    def histogram(self) -> list[int]:
        shares = (round(BINS * score / (self.max_score or 1), 9) for score in self.scores)
        counts = Counter(min(BINS - 1, int(share)) for share in shares)
        return [counts[index] for index in range(BINS)]

    @property
    def awaiting(self) -> int:
        return len({student for students in self.unmarked.values() for student in students})

    @property
    def reasons(self) -> dict[str, list[str]]:
        """Who needs attention, by reason."""
        found = defaultdict(list)
        for student, reasons in self.attention.items():
            found[" ".join(reasons)].append(student)
        return found

    @property
    def weakest(self) -> list[Topic]:
        """By the share of students who missed it. Of two alike, wrong answers beat blank ones."""
        missed = [topic for topic in self.topics if topic.is_rated and topic.missed]
        return sorted(missed, key=lambda t: (-t.missed / t.judged, -t.statuses["failed"]))

    @property
    def misconceptions(self) -> list[Misconception]:
        found = (one for topic in self.topics for one in topic.misconceptions)
        return sorted(found, key=lambda one: -len(one.students))


def summarize(course: Course, lesson: str) -> Summary:
    scheme, everyone = Scheme(course.scheme(lesson)), standings(course, lesson)
    topics = {
        t.cell: Topic(t.name, "written" if is_written(t) else t.kind, subject(t, scheme), t.points)
        for t in scheme.tasks
        if t.points
    }
    unmarked, libraries = defaultdict(list), defaultdict(list)
    for student, standing in counted("Summing up", everyone.items()):
        for cell in () if standing.problem else standing.unmarked:
            unmarked[cell].append(student)
        if not (standing.result and standing.result.graded):
            continue
        for mark in standing.marks:
            if mark.item and mark.cell in topics:
                topics[mark.cell].add(student, mark, mark.item)
        for item in shown_items(course, lesson, standing).values():
            if function := library_call(item.name, item.code, scheme.setup):
                libraries[item.name, function].append(student)
    return Summary(
        lesson=lesson,
        handed_in=len(everyone),
        max_score=max((one.max_score for one in everyone.values()), default=0.0),
        scores=[one.score_so_far for one in everyone.values() if not one.holds],
        topics=[*topics.values()],
        attention={student: one.attention for student, one in everyone.items() if one.attention},
        unmarked=dict(unmarked),
        late=[s for s, one in everyone.items() if one.is_late],
        libraries=dict(sorted(libraries.items(), key=lambda pair: -len(pair[1]))),
    )
