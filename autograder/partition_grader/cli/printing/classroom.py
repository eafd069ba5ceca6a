"""What the classroom's exports print."""

from collections.abc import Sequence
from pathlib import Path

from partition_grader.course.classroom.chosen import Quiz
from partition_grader.course.exports.filling import Filled
from partition_grader.lessons.cells import spell_points
from partition_grader.lms.quiz.items import Item
from partition_grader.terminal import printable


def show_quiz(quiz: Quiz, *paths: Path) -> None:
    count = len(quiz.keys)
    print(f"{quiz.title} has {count} question{'s' * (count != 1)}, {spell_points(quiz.points)}.")
    for path in paths:
        print(f"Wrote {path}.")
    for name, note in quiz.notes:
        print(f"  {name} {note}.")


def show_draws(items: Sequence[Item]) -> None:
    print("In the quiz, add one random question from each of these categories, with this mark:")
    for item in items:
        print(f"  {item.name:32} {item.points:g}")


def show_code(written: Filled, folder: Path) -> None:
    students = f"{written.count} student{'s' * (written.count != 1)}"
    print(f"Wrote the code of {students} in {folder / 'submissions'},")
    print(f"and the blank in {folder / 'base'}.")
    for heading, rows in ("Left out:", written.left), ("As last graded:", written.notes):
        if rows:
            print(heading, *(printable(f"  {student}: {why}") for student, why in rows), sep="\n")
