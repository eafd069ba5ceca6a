"""The host's side: a launcher whose sessions run in a container."""

import base64
import contextlib
import secrets
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from io import BufferedIOBase
from pathlib import Path
from typing import Any, Self, cast

from partition_grader.errors import UserError
from partition_lab.engine.codec import encode

from ..hosts import WorkerError
from ..inside import wire
from ..launcher import Launcher
from ..limits import Limits
from ..scratch import side_files
from ..session import Session
from .engine import ANSWER_SECONDS, Engine, ask, last_line, start

# Root keeps what it takes to run a worker as another user, watch it, end it and tidy up after it.
_CAPABILITIES = "CHOWN DAC_OVERRIDE FOWNER KILL SETGID SETUID SYS_PTRACE"
_OPTIONS = [
    *("--rm", "--interactive", "--pull=never", "--log-driver=none"),
    *("--network=none", "--read-only", "--tmpfs=/scratch:rw,exec,nosuid,nodev,size=1g"),
    *("--security-opt=no-new-privileges", "--cap-drop=ALL"),
    *(f"--cap-add={name}" for name in _CAPABILITIES.split()),
    *("--ulimit=nofile=1024:1024", "--ulimit=nproc=4096:4096"),
]


class ContainerLauncher(Launcher):
    """Has one container, which ends when its input does, and so with this process."""

    package_advice = "Add packages to c.PartitionLab.container_packages in nbgrader_config.py."

    def __init__(
        self,
        engine: Engine,
        image: str,
        hidden: Sequence[Path] = (),
        limits: Limits = Limits(),  # noqa: B008 (it is frozen)
    ) -> None:
        super().__init__(True, hidden, limits)
        self.engine, self.image = engine, image
        self._container: _Container | None = None

    def __enter__(self) -> Self:
        try:
            self._running()
        except WorkerError as error:
            raise UserError(f"Nothing can be graded. {error}") from None
        return self

    def __exit__(self, *_: object) -> None:
        if self._container:
            self._container.close()

    @contextlib.contextmanager
    def open(
        self, cells: Sequence[str], folder: Path | None, *more: Any, **named: Any
    ) -> Iterator[Session]:
        container, files = self._running(), {}
        for name, path in side_files(folder, self.hidden, self.limits) if folder else ():
            with contextlib.suppress(PermissionError, FileNotFoundError):
                files[name] = base64.b64encode(path.read_bytes()).decode()
        container.ask("open", list(cells), files, *more, **named)
        try:
            yield cast(Session, _RemoteSession(container))
        finally:
            if not container.closed:
                container.ask("close")

    def _running(self) -> "_Container":
        if self._container is None or self._container.closed:
            self._container = _Container(self.engine, self.image)
            self._container.ask("start", asdict(self.limits))
        return self._container


class _Container:
    def __init__(self, engine: Engine, image: str) -> None:
        self.engine, self.name = engine, f"partition-lab-{secrets.token_hex(6)}"
        self.log = tempfile.TemporaryFile()  # noqa: SIM115 (see close)
        self.closed = False
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self.log}
        self.client = start(engine, "run", f"--name={self.name}", *_OPTIONS, image, **streams)
        self.requests = cast(BufferedIOBase, self.client.stdin)
        self.replies = cast(BufferedIOBase, self.client.stdout)

    def ask(self, method: str, /, *arguments: Any, **named: Any) -> Any:
        try:
            # As text, because Podman would take two of our bytes for its keys to detach.
            self.requests.write(base64.b64encode(encode([method, arguments, named])) + b"\n")
            self.requests.flush()
            failed, answer = wire.receive(self.replies.readinto)
        except (OSError, EOFError):
            raise WorkerError(f"The container stopped: {self.close()}") from None
        except BaseException:  # an answer is still on its way, and would pass for the next one
            self.close()
            raise
        if failed:
            self.close()
            raise WorkerError(answer)
        return answer

    def close(self) -> str:
        """Wait until the container is gone, and give the last thing that it said."""
        if self.closed:
            return ""
        self.closed = True
        with contextlib.suppress(OSError):
            self.requests.close()
        with self.replies, self.log:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.client.wait(ANSWER_SECONDS)
            if self.client.returncode != 0:
                ask(self.engine, "rm", "--force", self.name)
                self.client.kill()
                self.client.wait()
            self.log.seek(0)
            return last_line(self.log.read().decode(errors="replace"))


class _RemoteSession:
    """Has each method of the `Session` in the container."""

    def __init__(self, container: _Container) -> None:
        self._container = container

    def __getattr__(self, method: str) -> Callable[..., Any]:
        getattr(Session, method)
        return partial(self._container.ask, method)
