"""What the classroom's exports print."""

from collections.abc import Sequence
from pathlib import Path

from partition_grader.cli.printing.lists import section
from partition_grader.course.classroom.chosen import Quiz
from partition_grader.course.exports.outcome import Outcome
from partition_grader.lms.quiz.items import Item
from partition_grader.terminal import plural


def show_quiz(quiz: Quiz, *paths: Path) -> None:
    print(f"{quiz.title} has {plural(len(quiz.keys), 'question')}, {plural(quiz.points, 'point')}.")
    for path in paths:
        print(f"Wrote {path}.")
    for name, note in quiz.notes:
        print(f"  {name} {note}.")


def show_draws(items: Sequence[Item]) -> None:
    print("In the quiz, add one random question from each of these categories, with this mark:")
    for item in items:
        print(f"  {item.name:32} {item.points:g}")


def show_code(written: Outcome, folder: Path) -> None:
    print(f"Wrote the code of {plural(written.count, 'student')} in {folder / 'submissions'},")
    print(f"and the blank in {folder / 'base'}.")
    section("Left out", written.left)
    section("As last graded", written.notes)
