"""Build the image from the installed version. It is named by a hash of all that goes into it."""

import contextlib
import hashlib
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import partition_grader
import partition_lab
from partition_grader.clutter import is_clutter
from partition_grader.errors import UserError
from partition_grader.requirements import requirements_file

from .engine import Engine, ask, last_line, start

DEFAULT_BASE = "python:{}.{}-slim".format(*sys.version_info)
_LIBRARIES = "ipython ipywidgets landlockpy matplotlib numpy psutil pyseccomp scipy threadpoolctl"
GRADER, HELPER = Path(partition_grader.__file__).parent, Path(partition_lab.__file__).parent


def ensure_image(engine: Engine, base: str = DEFAULT_BASE, packages: Sequence[str] = ()) -> str:
    """The image's name, after building it if this engine does not have it."""
    files = context(base, packages)
    if not (base_id := _id(engine, base)):
        _show(engine, f"Downloading the base image {base}", "pull", base)
        base_id = _id(engine, base)
    digest = hashlib.sha256(repr([base_id, sorted(files.items())]).encode()).hexdigest()
    image = f"localhost/partition-lab:{digest[:16]}"
    if not _id(engine, image):
        with _temporary_folder() as folder:
            for name, data in files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(data)
            options = "--force-rm", "--network", "host", "--tag", image
            _show(engine, "Building the image for students' code", "build", *options, folder)
    return image


def context(base: str, packages: Sequence[str]) -> dict[str, bytes]:
    """What the image is built from: the worker and the helper, with no case and no solution."""
    recipe = Path(__file__).with_name("Containerfile").read_text(encoding="utf-8")
    helper = (path for path in HELPER.rglob("*") if path.suffix != ".cases")
    return {
        "Dockerfile": recipe.format(base=base).encode(),
        "ours.txt": requirements_file(_LIBRARIES.split(), ()).encode(),
        "extra.txt": requirements_file((), packages).encode(),
        **_read(GRADER, [*GRADER.glob("*.py"), *GRADER.glob("worker/**/*.py")]),
        **_read(HELPER, helper),
    }


def _read(package: Path, paths: Iterable[Path]) -> dict[str, bytes]:
    names = {path: path.relative_to(package.parent) for path in paths if path.is_file()}
    return {
        f"lab/{name.as_posix()}": path.read_bytes()
        for path, name in names.items()
        if not any(map(is_clutter, name.parts))
    }


def _temporary_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="partition-lab-", ignore_cleanup_errors=True)


def _id(engine: Engine, image: str) -> str:
    return ask(engine, "image", "inspect", "--format", "{{.Id}}", image).stdout.strip()


def _show(engine: Engine, doing: str, *arguments: str) -> None:
    """Run a slow command, and pass on what it prints. If we are stopped, it ends by itself."""
    print(f"{doing}. This can take minutes, and later runs reuse it.", file=sys.stderr, flush=True)
    with _temporary_folder() as folder:
        # Not a pipe, which would end a build before it had tidied up.
        log = Path(folder, "log")
        with log.open("wb") as out, log.open(encoding="utf-8", errors="replace") as read:
            command = start(engine, *arguments, stdin=subprocess.DEVNULL, stdout=out, stderr=out)
            while command.returncode is None:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    command.wait(0.3)
                sys.stderr.write(read.read())
        if command.returncode:
            cause = last_line(log.read_text(encoding="utf-8", errors="replace"))
            raise UserError(
                f"{doing} failed ({cause}). It needs the internet. If that is not the cause, check "
                "container_image and container_packages in nbgrader_config.py."
            )
