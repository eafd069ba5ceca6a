"""Run the full tier on a learner's files, from outside a notebook."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from partition_grader.errors import UserError
from partition_grader.lessons.catalog import lesson_of
from partition_grader.lessons.worked import worked_program
from partition_grader.study.targets import Target
from partition_grader.worker import Launcher
from partition_lab.engine.calls import Answers
from partition_lab.engine.judge import Verdict, blame
from partition_lab.tiers import SETTINGS


@dataclass(frozen=True)
class Checked:
    work: Target
    verdicts: Sequence[Verdict]
    quiz: tuple[int, int] | None  # right, and out of how many; only self-study marks them


def check_work(
    works: Sequence[Target], only: str | None, seed: int | None, say: Callable[[str], None]
) -> Iterator[Checked]:
    if only:
        if only not in lesson_of(only).exercises:
            raise UserError(f"{only} is a quiz question. Check it in its notebook.")
        works = [work for work in works if only in work.exercises] or works[:1]
    with Launcher(confined=False) as launcher:
        for work in works:
            say(work.path.name)
            with launcher.open(work.cells, work.path.parent, _worked(work)) as answers:
                names = [only] if only else _answered(work, answers)
                verdicts = _verdicts(names, answers, seed, say)
                yield Checked(work, verdicts, None if only else _quiz(work, answers))


def _worked(work: Target) -> dict[str, str]:
    """The worked answers that the notebook asks for, which only self-study may."""
    if not work.lesson or not (work.path.parent / SETTINGS).exists():
        return {}
    return dict.fromkeys(work.lesson.exercises, worked_program(work.lesson))


def _answered(work: Target, answers: Answers) -> list[str]:
    if work.lesson:
        return work.exercises
    described = {name: answers.describe(name) for name in work.exercises}
    return [name for name, found in described.items() if found.state != "missing" or found.fault]


def _verdicts(
    names: Sequence[str], answers: Answers, seed: int | None, say: Callable[[str], None]
) -> list[Verdict]:
    from partition_grader.cases.full_tier import judge_fully

    @cache
    def verdict_of(name: str) -> Verdict:
        def progress(done: int, total: int) -> None:
            say(f"{name}: case {done + 1} of {total}")

        lesson = lesson_of(name)
        return judge_fully(lesson.exercise(name), answers, seed, lesson.exercises, progress)

    return [blame(verdict_of(name), verdict_of) for name in names]


def _quiz(work: Target, answers: Answers) -> tuple[int, int] | None:
    from partition_grader.study.tier import SelfStudy

    settings = work.path.parent / SETTINGS
    if not work.lesson or not settings.exists():
        return None
    tier = SelfStudy(settings)
    forms = [work.lesson.key(name).form for name in work.lesson.questions]
    marks = [tier.mark(form, answers)[0] for form in forms if form.kind != "written"]
    return sum(marks), len(marks)
