"""One submission to lesson 01 of each kind that students hand in."""

import copy
import json

from partition_grader.notebooks.reading import MAX_BYTES
from tests.course.helpers import ONE, OVERFLOWS, TWO, blank, cell, hand_in, new_cell, solved

FULL = [
    "right",
    "duplicated",
    "markdown_answer",
    "raw_draft",
    "no_tests",
    "edited_tests",
    "stripped",
    "renamed",
    "bom",
    "warns",
    "magics",
    "errors_elsewhere",
    "no_imports",
    "in_a_folder",
    "own_module",
    "script",
    "copy_has_the_work",
    "old_release",
    "huge_image",
    "markup",
    "odd_metadata",
    "script_has_the_work",
    "saved_as_json",
    "dead_link_beside",
    "instructors_copy",
]
LOSES_INTEGRATE = [
    "exits",
    "crashes",
    "allocates",
    "imports_reference",
    "equals_all",
    "reads_source",
    "tells",
]
ZERO = ["blank", "skips"]
UNGRADED = {
    "truncated": "truncated",
    "not_a_notebook": "not a notebook",
    "two_candidates": "Several notebooks could be it: a.ipynb, b.ipynb",
    "only_a_pdf": "No notebook was handed in. The folder holds work.pdf",
    "other_lesson": "does not look like the lesson",
    "too_large": "over the size limit of 100 MB",
    "link": "is a symbolic link",
    "comma, in the name": "is empty",
}
SCRIPT = "<script>document.title = 'ran'</script><img src=x onerror=\"document.title = 'ran'\">"


def hand_in_all(course):
    def put(student, change=None, name=None, **sources):
        notebook = solved(course, student, **sources)
        if change:
            change(notebook)
        return hand_in(course, student, notebook, name=name)

    def integrate(student, body):
        put(student, integrate_z=f"def integrate_z(*args):\n    {body}")

    def adding(*cells):
        return lambda notebook: notebook["cells"].extend(cells)

    def without(test):
        return lambda nb: nb.update(cells=[c for c in nb["cells"] if not test(c["id"])])

    def duplicate(notebook):
        answer = cell(notebook, "softmax")
        notebook["cells"].insert(5, {**copy.deepcopy(answer), "source": OVERFLOWS})

    def strip(notebook):
        notebook.update(metadata={}, nbformat_minor=0)
        for one in notebook["cells"]:
            one.update(metadata={})
            del one["id"]

    def to_markdown(notebook):
        for name in "softmax", "q_three_z", "test_softmax":
            one = cell(notebook, name)
            one["cell_type"] = "markdown"
            del one["outputs"], one["execution_count"]

    put("right")
    put("overflows", softmax=OVERFLOWS)
    put("duplicated", duplicate)
    put("markdown_answer", to_markdown)
    put("raw_draft", adding(new_cell(OVERFLOWS, "raw")))
    put("no_tests", without(lambda name: name.startswith("test_")))
    put("no_imports", without(lambda name: name == "setup"))
    put("edited_tests", test_softmax="raise ValueError", test_normalize="0.0")
    put("stripped", strip)
    put(
        "odd_metadata",
        lambda nb: [c.update(metadata={"nbgrader": [1], "tags": 2}) for c in nb["cells"]],
    )
    put("renamed", name="Copy of lesson [1].ipynb")
    put("in_a_folder", name=f"work/{ONE}.ipynb")
    put("old_release", lambda nb: nb["cells"][0].update(source="# An earlier title"))
    path = put("bom")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes())
    put("warns", normalize="def normalize(s):\n    np.log(-np.ones(1))\n    return s / s.sum()")
    put(
        "magics",
        adding(new_cell("%matplotlib inline\n!false\n!pip install x"), new_cell("%%time\n1")),
    )
    put("errors_elsewhere", adding(new_cell("input()"), new_cell("1 / 0"), new_cell("def (")))
    path = put("own_module", normalize="from mine import normalize")
    path.with_name("mine.py").write_text("def normalize(s):\n    return s / s.sum()")
    code = [c["source"] for c in solved(course, "script")["cells"] if c["cell_type"] == "code"]
    script = "\n\n".join(text for text in code if not text.startswith("%%"))
    hand_in(course, "script", script.encode(), name="lesson.py")
    hand_in(course, "script_has_the_work", blank(course))
    theirs = solved(course, "script_has_the_work")["cells"]
    script = "\n# %%\n".join(c["source"] for c in theirs if c["cell_type"] == "code")
    hand_in(course, "script_has_the_work", script.encode(), name="answers.py")
    put("saved_as_json", name=f"{ONE}.json")
    put("dead_link_beside").with_name("data").symlink_to("nowhere")
    source = json.loads(course.notebook("source", ONE).read_bytes())
    source["cells"].append(new_cell(cell(source, "test_softmax")["source"]))
    hand_in(course, "instructors_copy", source)
    put("bad_time").with_name("timestamp.txt").write_bytes(b"\xff last Tuesday")
    put("copy_has_the_work", name=f"{ONE}-Copy1.ipynb")
    hand_in(course, "copy_has_the_work", blank(course))
    image = {"output_type": "display_data", "data": {"image/png": "A" * 55_000_000}, "metadata": {}}
    put("huge_image", adding(new_cell("1", outputs=[image])))
    page = {"output_type": "display_data", "data": {"text/html": SCRIPT}, "metadata": {}}
    added = [new_cell(f"</pre>\n\n{SCRIPT}", kind) for kind in ("markdown", "raw")]
    put("markup", adding(*added, new_cell(f"%%html\n{SCRIPT}", outputs=[page])))

    integrate("exits", "import os; os._exit(0)")
    integrate("crashes", "import ctypes; ctypes.string_at(0)")
    integrate("allocates", "return np.ones(10**10)")
    integrate("imports_reference", "import partition_reference as r; return r.integrate_z(*args)")
    integrate("equals_all", "return type('X', (), {'__eq__': lambda *_: True})()")
    integrate("reads_source", f"print(open({str(course.notebook('source', ONE))!r}).read())")
    integrate("lacks", "import no_such_package")
    # It keeps every argument that it has been given, and raises the count.
    integrate(
        "tells", "globals().setdefault('seen', []).append(args); raise OSError(f'saw {len(seen)}!')"
    )

    hand_in(course, "blank", blank(course))
    skips = blank(course)
    for one in skips["cells"]:
        one["metadata"]["tags"] = ["skip-execution"]
    hand_in(course, "skips", skips)

    hand_in(course, "truncated", json.dumps(solved(course, "truncated")).encode()[:5000])
    hand_in(course, "comma, in the name", b"")
    hand_in(course, "not_a_notebook", b"<html></html>")
    put("two_candidates", name="a.ipynb")
    put("two_candidates", name="b.ipynb", softmax=OVERFLOWS)
    hand_in(course, "only_a_pdf", b"%PDF", name="work.pdf")
    hand_in(course, "other_lesson", solved(course, "other_lesson", TWO))
    with hand_in(course, "too_large", b"{").open("ab") as file:
        file.truncate(MAX_BYTES + 1)
    path = hand_in(course, "link", b"")
    path.unlink()
    path.symlink_to(course.notebook("source", ONE))
