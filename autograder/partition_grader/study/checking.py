"""Run the full tier on a learner's files, from outside a notebook."""

import re
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from partition_grader.cases.full_tier import judge_fully, practice_suite
from partition_grader.cases.processes import drawing_processes
from partition_grader.errors import UserError
from partition_grader.grading.attempts import best_attempts
from partition_grader.grading.pool import cores
from partition_grader.lessons.catalog import lesson_of
from partition_grader.lessons.worked import worked_cells, worked_program
from partition_grader.progress import counted, progress
from partition_grader.questions import Written
from partition_grader.study.targets import Target
from partition_grader.study.tier import SelfStudy
from partition_grader.worker import Launcher, Session
from partition_lab.engine.calls import Answers
from partition_lab.engine.forms import is_blank
from partition_lab.engine.judge import Verdict, judge
from partition_lab.tiers import SETTINGS


@dataclass(frozen=True)
class Checked:
    work: Target
    verdicts: Sequence[Verdict]
    quiz: tuple[int, int] | None  # right, and out of how many; only self-study marks them


def check_work(works: Sequence[Target], only: str | None, seed: int | None) -> list[Checked]:
    if only:
        if only not in lesson_of(only).exercises:
            raise UserError(f"{only} is a quiz question. Check it in its notebook.")
        works = [work for work in works if only in work.exercises] or works[:1]
    seed = secrets.randbits(62) if seed is None else seed
    likely = dict.fromkeys([only] if only else (x for work in works for x in work.attempted))
    with drawing_processes(cores()) as pool:
        ahead = {name: pool.submit(lesson_of(name).draw, name, seed) for name in likely}

        def judged(session: Session, name: str, hints: bool) -> Verdict:
            # Finding a stub is quicker than drawing its cases.
            if "NotImplementedError" in session.describe(name).uses:
                verdict = judge(practice_suite(name), session, hints=False)
                if verdict.status == "unanswered":
                    return verdict
            lesson, drawn = lesson_of(name), ahead[name].result() if name in ahead else None
            spec = lesson.exercise(name)
            return judge_fully(spec, session, seed, lesson.exercises, hints=hints, drawn=drawn)

        with progress("Checking"), Launcher(confined=False) as launcher:
            return [_check(work, only, launcher, judged) for work in counted("Checking", works)]


def _check(
    work: Target, only: str | None, launcher: Launcher, judged: Callable[..., Verdict]
) -> Checked:
    with launcher.open(work.code.cells, work.path.parent, _worked(work)) as session:
        quiz, verdicts = None if only else _quiz(work, session), []
        for lesson, names in groupby([only] if only else _answered(work, session), lesson_of):
            solutions, one = list(worked_cells(lesson).items()), partial(judged, session)
            attempts = best_attempts(session, lesson.exercises, one, solutions, list(names))
            verdicts += [attempt.verdict for attempt in attempts.values()]
    return Checked(work, verdicts, quiz)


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


def _quiz(work: Target, answers: Answers) -> tuple[int, int] | None:
    settings, lesson = work.path.parent / SETTINGS, work.lesson
    if not lesson or not settings.exists():
        return None
    tier = SelfStudy(settings)
    marked = [name for name in lesson.questions if not isinstance(lesson.question(name), Written)]
    answered = [name for name in marked if not is_blank(answers.reply(name))]  # a key takes time
    return sum(tier.mark(lesson.key(name).form, answers)[0] for name in answered), len(marked)
