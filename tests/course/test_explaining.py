from partition_grader.course.grades.explaining import _question
from partition_grader.grading.results import Item
from partition_grader.grading.scheme import Task
from partition_grader.questions import Key
from partition_lab.engine.forms import Form


def test_a_fine_tolerance_and_an_accepted_answer_are_shown():
    key = Key(Form("q", "number"), 1, "Z?", rtol=0.001, values=[[20.0]], accepted=[[21.5]])
    item = Item("q", "question", "failed", 0, 1, reply="7", variant=0)
    assert "Key:   20, to 0.1%\n  Also:  21.5" in _question(Task("q", "test_q", 1, key), item)
