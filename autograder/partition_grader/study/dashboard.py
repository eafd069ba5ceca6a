"""What `progress()` shows: the table, and buttons that reset a lesson. Run All presses none."""

from collections.abc import Callable
from html import escape
from pathlib import Path

import ipywidgets as widgets
from IPython.display import display

from partition_grader.errors import UserError
from partition_grader.lessons.catalog import lessons
from partition_grader.study.progress import label, table

_NO_WIDGETS = "To reset a lesson, run this cell again in JupyterLab."


def show(folder: Path) -> None:
    shown = display(table(folder), raw=True, display_id=True)
    controls = reset_controls(folder, lambda: shown.update(table(folder), raw=True))
    display(controls._repr_mimebundle_() | {"text/plain": _NO_WIDGETS}, raw=True)


def reset_controls(folder: Path, refresh: Callable[[], object]) -> widgets.VBox:
    options = [(label(lesson), lesson) for lesson in lessons()]
    choice = widgets.Dropdown(options=[("Choose a lesson to reset", None), *options])
    button = widgets.Button(description="Back up and reset", button_style="warning", disabled=True)
    said = widgets.HTML()

    def choose(_: object) -> None:
        button.disabled, said.value = choice.value is None, ""

    def press(_: object) -> None:
        from partition_grader.study.folder import reset  # slow to import, and seldom needed

        if not (lesson := choice.value):  # the second click of a double one
            return
        said.value = "Resetting..."
        try:
            backup = reset(folder, lesson)
        except (UserError, OSError) as error:
            said.value = escape(str(error))
            return
        choice.value = None
        kept = f" Your version is kept as {backup.relative_to(folder)}." if backup else ""
        said.value = escape(f"{lesson.name} is as new.{kept}")
        refresh()

    choice.observe(choose, "value")
    button.on_click(press)
    return widgets.VBox([widgets.HBox([choice, button]), said])
