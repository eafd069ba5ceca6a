"""What `partition-lab check` prints."""

import json
from collections.abc import Sequence

from partition_grader.cli.printing.lists import table
from partition_grader.lessons.catalog import lesson_of
from partition_grader.study.checking import Checked
from partition_lab.engine.feedback import MARKS, render


def as_json(results: Sequence[Checked]) -> str:
    exercises = [
        {
            "name": verdict.name,
            "lesson": lesson_of(verdict.name).name,
            "status": verdict.status,
            "score": verdict.score,
            "max_score": verdict.max_score,
            "hint": verdict.hint,
        }
        for result in results
        for verdict in result.verdicts
    ]
    return json.dumps({"exercises": exercises}, indent=1)


def show(results: Sequence[Checked]) -> None:
    for result in results:
        verdicts = result.verdicts
        if len(results) == 1 or any(v.status != "unanswered" for v in verdicts):
            print(*(render(verdict, "full tests") for verdict in verdicts), "", sep="\n\n", end="")
    has_quiz = any(result.quiz for result in results)
    table(["file", "exercises", "passed", "points", *["quiz"] * has_quiz], [*map(_row, results)])
    for work in (result.work for result in results):
        if work.lesson and work.lacks:
            print(
                f"Not in {work.path.name}, and not counted: {', '.join(work.lacks)}. "
                f"`partition-lab start --reset {work.lesson.name[:2]}` brings today's lesson."
            )


def _row(result: Checked) -> list[str]:
    verdicts = result.verdicts
    return [
        result.work.path.name,
        " ".join(MARKS[verdict.status] for verdict in verdicts),
        f"{sum(v.status == 'passed' for v in verdicts)} / {len(verdicts)}",
        f"{sum(v.score for v in verdicts):g} / {sum(v.max_score for v in verdicts):g}",
        *(["{} / {}".format(*result.quiz)] if result.quiz else []),
    ]
