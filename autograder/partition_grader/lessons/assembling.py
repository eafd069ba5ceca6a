"""A lesson's notebooks: the instructor's source, and the student's copy."""

import copy
import hashlib
from collections.abc import Mapping

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from partition_grader.lessons.catalog import Lesson
from partition_grader.lessons.cells import (
    code_cell,
    exercise_cells,
    id_cells,
    markdown_cell,
    question_cells,
)
from partition_grader.lessons.markers import is_definition, released_source
from partition_grader.questions import Key, freeze_key
from partition_lab.engine.cases import Suite

FORMAT = 1
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}

# Another lesson's helper may be here already, without this lesson's cases. A helper that lacks
# nothing is left alone, since it may be newer than the zip.
_FIND_HELPER = r"""def _find_helper():  # Unpacks partition_lab if it is still in its zip.
    import glob, importlib.util, os, re, sys, zipfile

    if "google.colab" in sys.modules and not glob.glob("*LESSON*.zip"):
        if glob.glob("*.zip") or not importlib.util.find_spec("partition_lab"):
            print("Choose LESSON.zip, the file that this notebook came in.")
            importlib.import_module("google.colab.files").upload()
    for path in filter(zipfile.is_zipfile, glob.glob("*LESSON*.zip")):
        with zipfile.ZipFile(path) as bundle:
            for file in bundle.filelist:
                file.filename = re.sub(".*/(?=partition_lab)", "", file.filename.replace("\\", "/"))
            files = [f for f in bundle.filelist if re.match(r"partition_lab/(?!.*\._)", f.filename)]
            if not all(os.path.exists(file.filename) for file in files):
                bundle.extractall(members=files)
    importlib.invalidate_caches()
    if not importlib.util.find_spec("partition_lab"):
        sys.exit("Put LESSON.zip or its partition_lab folder beside this notebook, and run again.")


_find_helper()

"""


def source_notebook(lesson: Lesson, drawn: Mapping[str, Suite | Key] | None = None) -> NotebookNode:
    """The lesson with its solutions, keys and hidden tests, as nbgrader's `source/` holds it.

    Points and keys come from the items in `drawn`, or else from their specs.
    """
    drawn = drawn or {}
    keys = {name: item for name, item in drawn.items() if isinstance(item, Key)}
    keys |= {name: lesson.key(name) for name in lesson.questions if name not in keys}
    cells: list[NotebookNode] = []
    for kind, label, source in lesson.cells:
        if kind == "exercise":
            suite = drawn.get(label)
            worth = suite.max_score if isinstance(suite, Suite) else lesson.exercise(label).points
            cells += exercise_cells(label, source, worth)
        elif kind == "question":
            cells += question_cells(keys[label])
        elif kind == "demo":
            cells += demo_cells(label.split(), source)
        elif kind == "markdown":
            cells.append(markdown_cell(source, id=_id(source)))
        elif kind or any(earlier.cell_type == "code" for earlier in cells):
            raise ValueError(f"{lesson.name}: only the first code cell may lack a known marker")
        else:
            cells.append(code_cell(find_helper(lesson.name) + source, id="setup"))
            cells += id_cells() if any(key.form.variants for key in keys.values()) else []
    return new_lesson(lesson.name, cells)


def blank_notebook(lesson: Lesson) -> NotebookNode:
    """The student's copy. It shows no question's numbers, so one set of them will do."""
    keys = {name: freeze_key(lesson.question(name), variants=1) for name in lesson.questions}
    return student_notebook(source_notebook(lesson, keys))


def new_lesson(name: str, cells: list[NotebookNode]) -> NotebookNode:
    ours = {"lesson": name, "format": FORMAT}
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}, "partition_lab": ours}
    return new_notebook(cells=cells, metadata=metadata)


def find_helper(lesson: str) -> str:
    """The start of a lesson's first code cell."""
    return _FIND_HELPER.replace("LESSON", lesson)


def demo_cells(needs: list[str], source: str) -> list[NotebookNode]:
    """The experiment in view, and then whatever follows `### PICTURE`, folded."""
    experiment, _, picture = source.partition("\n### PICTURE\n")
    line = " ".join(["%%demo", *needs])
    shown = f"{line}\n{experiment.strip()}"
    cells = [code_cell(shown, id=_id(shown), metadata={"tags": ["demo"]})]
    if picture:
        # JupyterLab folds by `source_hidden`, and Colab by `cellView` and the title.
        folded = {"tags": ["demo"], "jupyter": {"source_hidden": True}, "cellView": "form"}
        drawing = f"{line} --picture\n# @title Draw the picture\n{picture.strip()}"
        cells.append(code_cell(drawing, id=_id(drawing), metadata=folded))
    return cells


def student_notebook(source: NotebookNode) -> NotebookNode:
    notebook = copy.deepcopy(source)
    notebook.cells = [cell for cell in notebook.cells if not is_definition(cell)]
    for cell in notebook.cells:
        cell.source = released_source(cell)
    return notebook


def as_text(notebook: NotebookNode) -> str:
    return str(nbformat.writes(notebook)) + "\n"


def _id(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()[:12]
