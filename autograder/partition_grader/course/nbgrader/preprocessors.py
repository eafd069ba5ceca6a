"""Where nbgrader's generate_assignment has to treat one of our notebooks differently."""

import json
from typing import Any

from nbgrader import preprocessors, utils

from partition_grader.course.nbgrader.guard import is_guard
from partition_grader.lessons.markers import is_definition, released_source


class ClearSolutions(preprocessors.ClearSolutions):
    """Our stubs, whatever the course's are. A quiz answer gets none, so that Run All goes on."""

    def preprocess(self, nb: Any, resources: Any) -> Any:
        nb.cells = [cell for cell in nb.cells if not (is_definition(cell) or is_guard(cell))]
        return super().preprocess(nb, resources)

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
        if utils.is_solution(cell):
            source = released_source(cell)
            if source != cell.source and self.begin_solution_delimeter not in source:
                cell.source = source
                return cell, resources
        return super().preprocess_cell(cell, resources, index)


class ClearHiddenTests(preprocessors.ClearHiddenTests):
    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
        if utils.is_grade(cell):
            cell.source = released_source(cell)
        return super().preprocess_cell(cell, resources, index)


class SaveCells(preprocessors.SaveCells):
    """Only notes the cells, in the converter. The gradebook gets them last of all."""

    def preprocess(self, nb: Any, resources: Any) -> Any:
        found: dict[str, Any] = {"GradeCell": {}, "TaskCell": {}, "SolutionCell": {}}
        found |= {"SourceCell": {}, "kernelspec": json.dumps(nb.metadata.get("kernelspec", {}))}
        for cell in nb.cells:
            meta = cell.metadata.get("nbgrader", {})
            name, kind = meta.get("grade_id"), {"cell_type": cell.cell_type}
            for role, has_it in ("GradeCell", utils.is_grade), ("TaskCell", utils.is_task):
                if has_it(cell):
                    found[role][name] = {"max_score": float(meta["points"]), **kind}
            if utils.is_solution(cell):
                found["SolutionCell"][name] = {}
            if any(meta.get(flag) for flag in ("grade", "solution", "locked", "task")):
                text = {"source": cell.source, "checksum": meta.get("checksum")}
                found["SourceCell"][name] = {"locked": utils.is_locked(cell), **text, **kind}
        self.parent.parent.cells[resources["nbgrader"]["notebook"]] = found
        return nb, resources


def adapted(preprocessor: Any, is_lesson: bool) -> Any:
    """Ours in place of nbgrader's, or on top of a course's own subclass of it."""
    theirs = type(preprocessor)
    for ours in (SaveCells, ClearSolutions, ClearHiddenTests) if is_lesson else (SaveCells,):
        if isinstance(preprocessor, ours.__bases__):
            both = ours if theirs in ours.__bases__ else type(theirs.__name__, (ours, theirs), {})
            return both(parent=preprocessor.parent)
    return preprocessor
