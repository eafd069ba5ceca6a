"""Find a container engine that is running."""

import shutil
import subprocess
from collections.abc import Sequence
from typing import Any

from partition_grader.errors import UserError

Engine = tuple[str, ...]
"""A program, with any options that go before its commands."""

ANSWER_SECONDS = 60
_START = "Start Docker Desktop or the Docker service, or run `podman machine start`."


def find_engine(wanted: Sequence[str] = ()) -> Engine:
    silent = []
    for name, *options in [wanted] if wanted else [["docker"], ["podman"]]:
        if program := shutil.which(name):
            answer = ask((program, *options), "info")
            if answer.returncode == 0:
                return program, *options
            silent.append(f"{name} is installed but does not answer ({last_line(answer.stderr)}).")
    if silent:
        raise UserError(" ".join([*silent, _START]))
    if wanted:
        raise UserError(f"{wanted[0]} is not installed. Install it, or change container_engine.")
    raise UserError("Install Docker Desktop or Podman, and start it.")


def ask(engine: Engine, *arguments: str) -> subprocess.CompletedProcess[str]:
    command = [*engine, *arguments]
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=ANSWER_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(command, 1, "", str(error))


def start(engine: Engine, *arguments: str, **streams: Any) -> subprocess.Popen[bytes]:
    """Out of reach of Ctrl+C, after which Podman would leave its containers behind."""
    own_group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    return subprocess.Popen(
        [*engine, *arguments], start_new_session=True, creationflags=own_group, **streams
    )


def last_line(log: str) -> str:
    """An engine ends with the cause, and perhaps with advice to read its help."""
    lines = (line.strip() for line in reversed(log.splitlines()))
    causes = (line for line in lines if line and not line.endswith(("--help'.", "information")))
    return next((line for line in causes if line != "errors pretty printing info"), "no message")
