"""The spec of a private item that is a file in the course's specs/."""

import contextlib
import hashlib
import importlib.util
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path

from partition_grader.errors import UserError
from partition_grader.questions import Question
from partition_grader.spec import Exercise


def digest(path: Path) -> str:
    """Of the file, and of those that specs share."""
    texts = (p.read_bytes() for p in [path, *sorted(path.parent.glob("_*.py"))])
    return hashlib.sha256(b"\0".join(texts)).hexdigest()


def load(path: Path) -> Exercise | Question:
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # for what several specs share, in files such as _laws.py
    loader = importlib.util.spec_from_file_location(f"course_specs.{path.stem}", path)
    assert loader
    sys.modules[loader.name] = module = importlib.util.module_from_spec(loader)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))  # no stale bytecode
    spec = getattr(module, "SPEC", None)
    if not isinstance(spec, Exercise | Question):
        raise UserError(f"{path} must set SPEC to an Exercise, a Choice, a Numeric or a Written.")
    if spec.name != path.stem:
        raise UserError(f"{path} is the spec of {spec.name}. The two names must be the same.")
    return spec


@contextlib.contextmanager
def as_users_error(spec: Path) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        own = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(spec)]
        where = f", line {own[-1].lineno}" if own else ""
        raise UserError(f"{spec}{where}: {type(error).__name__}: {error}") from None
