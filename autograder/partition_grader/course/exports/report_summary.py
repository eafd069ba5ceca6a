"""What the page says about one lesson, worked out from its results and the gradebook."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from partition_grader.course.config import Course
from partition_grader.course.grades.final import Standing, standings
from partition_grader.errors import UserError
from partition_grader.grading.results import Item
from partition_grader.grading.scheme import Scheme, Task
from partition_grader.grading.written import is_written
from partition_grader.notebooks.library_calls import library_calls
from partition_grader.notebooks.reading import code_cells
from partition_grader.pages.prose import plain, subject

BINS = 10


@dataclass
class Misconception:
    topic: str
    cause: str
    hint: str
    students: list[str]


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
    misconceptions: list[Misconception] = field(default_factory=list)

    @property
    def judged(self) -> int:
        return self.statuses["passed"] + self.statuses["failed"] + self.statuses["unanswered"]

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
    scores: list[float]  # of sound work: what it has earned so far, before late penalties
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
    def weakest(self) -> list[Topic]:
        """By the share of students who missed it. Of two alike, wrong answers beat blank ones."""
        missed = [topic for topic in self.topics if topic.missed and topic.kind != "written"]
        missed += [t for t in self.topics if t.statuses["failed"] and t.kind == "written"]
        return sorted(missed, key=lambda t: (-t.missed / t.judged, -t.statuses["failed"]))

    @property
    def misconceptions(self) -> list[Misconception]:
        found = (one for topic in self.topics for one in topic.misconceptions)
        return sorted(found, key=lambda one: -len(one.students))


def summarize(course: Course, lesson: str) -> Summary:
    scheme, everyone = Scheme(course.scheme(lesson)), standings(course, lesson)
    graded = {s: one for s, one in everyone.items() if one.result and one.result.graded}
    unmarked = defaultdict(list)
    for student, one in everyone.items():
        for cell in () if one.problem else one.unmarked:
            unmarked[cell].append(student)
    reasons = {s: [*filter(None, [one.problem]), *one.doubts] for s, one in everyone.items()}
    return Summary(
        lesson=lesson,
        handed_in=len(everyone),
        max_score=max((one.max_score for one in everyone.values()), default=0.0),
        scores=[one.points for one in everyone.values() if not one.problem],
        topics=[_topic(task, scheme, graded) for task in scheme.tasks if task.points],
        attention={student: why for student, why in reasons.items() if why},
        unmarked=dict(unmarked),
        late=[s for s, one in everyone.items() if one.penalty or one.marked_late],
        libraries=_libraries(course, scheme, graded),
    )


def _topic(task: Task, scheme: Scheme, graded: dict[str, Standing]) -> Topic:
    kind = "written" if is_written(task) else task.kind
    topic = Topic(task.name, kind, subject(task, scheme), task.points)
    holders: dict[str, list[tuple[str, Item]]] = defaultdict(list)
    for student, standing in graded.items():
        items = standing.result.items if standing.result else []
        item = next((item for item in items if item.cell == task.cell), None)
        mark = next((mark for mark in standing.marks if mark.cell == task.cell), None)
        if item is None or mark is None or mark.awaited:
            continue
        by_hand = "passed" if mark.score >= task.points else "failed"
        status = by_hand if mark.by_hand else item.status
        topic.statuses[status] += 1
        topic.scores.append(mark.score)
        for aspect, passed in item.aspects.items() if item.status in ("passed", "failed") else ():
            topic.aspects.setdefault(aspect, []).append(passed)
        if status == item.status == "failed" and item.cause:
            holders[item.cause].append((student, item))
    topic.misconceptions = [
        Misconception(task.name, plain(cause), _hint(held), [student for student, _ in held])
        for cause, held in sorted(holders.items(), key=lambda pair: -len(pair[1]))
    ]
    return topic


def _hint(held: Sequence[tuple[str, Item]]) -> str:
    """The one that most of them were given: a hint can quote a student's own numbers."""
    firsts = Counter((item.hint or "").split("\n\n")[0] for _, item in held)
    return plain(firsts.most_common(1)[0][0])


def _libraries(
    course: Course, scheme: Scheme, graded: dict[str, Standing]
) -> dict[tuple[str, str], list[str]]:
    found = defaultdict(list)
    for student, standing in graded.items():
        name = standing.result.notebook if standing.result else None
        try:
            cells = code_cells(course.folder("submitted", scheme.lesson, student) / (name or ""))
        except UserError:
            continue  # it has gone since it was graded
        for call in library_calls(cells, scheme.exercises).items():
            found[call].append(student)
    return dict(sorted(found.items(), key=lambda pair: -len(pair[1])))
