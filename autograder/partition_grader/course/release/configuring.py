"""Write a course's nbgrader_config.py, or add to the one that it has."""

import re
from pathlib import Path

from partition_grader.course.config import CONFIG, Course
from partition_grader.course.nbgrader import hooks
from partition_grader.files import write_text

_SHARED_EXCHANGE = Path("/usr/local/share/nbgrader/exchange")  # nbgrader's default


def configure(course: Course, folder: Path) -> None:
    """A new course gets an id and an exchange, unless the machine or a gradebook settles them."""
    path, here = folder / CONFIG, "Path(__file__).resolve().parent"
    usual = course.setting("root", "")
    is_another = usual and (folder / usual).resolve() != course.root
    own_root = [
        "# Your Jupyter configuration names another course, which this is not.",
        "from pathlib import Path",
        f"c.CourseDirectory.root = str({here})",
    ]
    if not path.exists():
        lines = [*own_root] if is_another else ["from pathlib import Path\n"]
        if is_another:
            lines.append(f'c.CourseDirectory.db_url = f"sqlite:///{{{here}}}/gradebook.db"')
        if is_another or not (course.course_id or (course.root / "gradebook.db").exists()):
            name = re.sub(r"[^A-Za-z0-9_-]+", "-", course.root.name).strip("-") or "course"
            lines.append(f'c.CourseDirectory.course_id = "{name}"')
        if "root" not in course.config.Exchange and not _SHARED_EXCHANGE.is_dir():
            (folder / "exchange").mkdir(parents=True, exist_ok=True)
            lines.append("# On a shared server, name a folder here that students can write to.")
            lines.append(f'c.Exchange.root = str({here} / "exchange")')
        write_text(path, "\n".join(["c = get_config()  # noqa: F821", *lines]))
    elif is_another:
        hooks.append_lines(path, own_root)
    hooks.add_hooks(course, path)
