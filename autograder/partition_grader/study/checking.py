"""Run the full tier on a learner's files, from outside a notebook."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from partition_grader.errors import UserError
from partition_grader.grading.attempts import best_attempts
from partition_grader.lessons.catalog import Lesson, lesson_of
from partition_grader.lessons.worked import worked_cells, worked_program
from partition_grader.study.targets import Target
from partition_grader.worker import Launcher, Session
from partition_lab.engine.calls import Answers
from partition_lab.engine.judge import Verdict, judge
from partition_lab.engine.trials import Progress
from partition_lab.tiers import SETTINGS


@dataclass(frozen=True)
class Checked:
    work: Target
    verdicts: Sequence[Verdict]
    quiz: tuple[int, int] | None  # right, and out of how many; only self-study marks them


def check_work(
    works: Sequence[Target], only: str | None, seed: int | None, progress: Progress
) -> Iterator[Checked]:
    if only:
        if only not in lesson_of(only).exercises:
            raise UserError(f"{only} is a quiz question. Check it in its notebook.")
        works = [work for work in works if only in work.exercises] or works[:1]
    with Launcher(confined=False) as launcher:
        for done, work in enumerate(works, 1):
            with launcher.open(work.code.cells, work.path.parent, _worked(work)) as session:
                quiz = None if only else _quiz(work, session)
                names = [only] if only else _answered(work, session)
                verdicts = [
                    verdict
                    for lesson, wanted in groupby(names, lesson_of)
                    for verdict in _verdicts(lesson, list(wanted), session, seed)
                ]
                yield Checked(work, verdicts, quiz)
            progress(done, len(works))


def _worked(work: Target) -> dict[str, str]:
    """The worked answers that the notebook asks for, which only self-study may."""
    if not work.lesson or not (work.path.parent / SETTINGS).exists():
        return {}
    return dict.fromkeys(work.lesson.exercises, worked_program(work.lesson))


def _answered(work: Target, session: Session) -> list[str]:
    """Of loose answers, those that it defines. A library's function of the same name is none."""
    names = work.exercises
    if work.lesson:
        return names
    text = "\n".join(work.code.cells)

    def is_answer(name: str, spans: Sequence[Sequence[int]]) -> bool:
        imported = re.match(r"from +(\w+)", work.code.quote(spans[:1]))
        if not imported or re.search(rf"\bdef +{name}\b", text):
            return bool(spans) or session.describe(name).state != "missing"
        module = work.path.with_name(imported[1])
        return module.is_dir() or module.with_suffix(".py").exists()

    found = zip(names, session.sources(names, names), strict=True)
    return [name for name, spans in found if is_answer(name, spans)]


def _verdicts(
    lesson: Lesson, names: Sequence[str], session: Session, seed: int | None
) -> list[Verdict]:
    from partition_grader.cases.full_tier import judge_fully, practice_suite

    def judged(name: str, hints: bool) -> Verdict:
        # Most of a learner's folder is stubs, and finding one is quicker than drawing its cases.
        if "NotImplementedError" in session.describe(name).uses:
            verdict = judge(practice_suite(name), session, hints=False)
            if verdict.status == "unanswered":
                return verdict
        return judge_fully(lesson.exercise(name), session, seed, lesson.exercises, hints=hints)

    solutions = list(worked_cells(lesson).items())
    attempts = best_attempts(session, lesson.exercises, judged, solutions, names)
    return [attempt.verdict for attempt in attempts.values()]


def _quiz(work: Target, answers: Answers) -> tuple[int, int] | None:
    from partition_grader.study.tier import SelfStudy

    settings = work.path.parent / SETTINGS
    if not work.lesson or not settings.exists():
        return None
    tier = SelfStudy(settings)
    forms = [work.lesson.key(name).form for name in work.lesson.questions]
    marks = [tier.mark(form, answers)[0] for form in forms if form.kind != "written"]
    return sum(marks), len(marks)
