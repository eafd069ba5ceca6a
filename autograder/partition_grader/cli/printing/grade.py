"""What `grade` prints."""

import statistics
from collections.abc import Sequence

from partition_grader.cli.printing.lists import table
from partition_grader.course.config import Course
from partition_grader.course.grades.run import Tally
from partition_grader.lms.columns import spell
from partition_grader.terminal import printable


def show(course: Course, summaries: Sequence[Tally]) -> None:
    handed_in = [s for s in summaries if s.graded or s.skipped]
    where = course.folder("submitted", "LESSON", "STUDENT")
    if not handed_in:
        print(f"Nothing has been handed in. Work belongs in {where}.")
    for s in handed_in:
        counts = {"held": s.held, "waiting for a manual mark": s.awaiting}
        counts["with a late penalty"] = s.penalised
        more = "".join(f", {count} {what}" for what, count in counts.items() if count)
        print(f"{s.lesson}: {s.graded} graded, {s.skipped} unchanged{more}.")
        if s.scores:
            print(_spread(s))
        if s.could_rise:
            print(
                f"  {s.could_rise} lost points under an earlier version of Partition Lab, and a "
                f"regrade could raise some: `partition-lab grade {s.lesson} --force`."
            )
    rows = [
        (printable(student), s.lesson, "\n".join(map(printable, reasons)))
        for s in summaries
        for student, reasons in s.attention.items()
    ]
    if rows:
        print("\nNeeds attention")
        table(("Student", "Lesson", "Why"), rows)
    if any(s.held for s in summaries):
        print("To settle a held grade, mend its cause and grade again, or mark it in formgrader.")
        print(f"A student's files are in {where}.")


def _spread(tally: Tally) -> str:
    low, median, high = (spell(of(tally.scores)) for of in (min, statistics.median, max))
    title = "Scores so far" if tally.awaiting or tally.held else "Scores"
    return f"  {title}: median {median} of {spell(tally.max_score)}, from {low} to {high}."
