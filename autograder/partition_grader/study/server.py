"""The JupyterLab that shows a learner's folder: start it, or deal with the one that is running."""

import json
import os
import shlex
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from partition_grader.errors import UserError
from partition_lab.tiers import SETTINGS

Server = dict[str, Any]
"""As Jupyter records one: `url`, `token` and `root_dir`."""


def launch(folder: Path, page: str) -> None:
    # The kernel has to be this environment's, even if the user has another one called python3.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    # So that `partition-lab` works in JupyterLab's terminal, wherever it was installed.
    scripts = [sysconfig.get_path("scripts"), str(Path(sys.argv[0]).absolute().parent)]
    os.environ["PATH"] = os.pathsep.join([*scripts, *os.get_exec_path()])
    os.chdir(folder)
    options = [
        f"--ServerApp.root_dir={Path.cwd()}",
        f"--LabApp.default_url=/lab/tree/{page}",
        "--ServerApp.allow_root=True",
    ]
    if os.name == "posix":  # left to itself Jupyter may start a login shell, which resets PATH
        shell = shlex.quote(os.environ.get("SHELL") or "sh")
        options.append(f"--ServerApp.terminado_settings=shell_command={shell}")
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(options)


def folder_in_use() -> Path | None:
    """The self-study folder that this terminal is in, or that its JupyterLab shows."""
    places = Path(), Path(os.environ.get("JUPYTER_SERVER_ROOT", ""))
    return next((place for place in places if (place / SETTINGS).exists()), None)


def address_of(folder: Path) -> str | None:
    """Where JupyterLab shows this folder, if it was started on it or this is its terminal."""
    roots = folder.resolve(), Path(os.environ.get("JUPYTER_SERVER_ROOT") or folder).resolve()
    for server, _ in _serving(folder):
        if _root(server) in roots:
            return f"{server['url']}lab?token={server['token']}"
    return None


def let_go(notebook: Path) -> None:
    """Make it safe to replace a notebook, or refuse.

    An open tab may hold unsaved work, and would save the old version again. A kernel that outlives
    its tab still holds the old answers.
    """
    for server, sessions in _serving(notebook.parent):
        for session in sessions:
            if (_root(server) / session["path"]).resolve() == notebook.resolve():
                if session["kernel"]["connections"]:
                    raise UserError(f"{notebook.name} is open. Save it, close it, and try again.")
                _request(server, f"api/sessions/{session['id']}", "DELETE")


def _serving(folder: Path) -> Iterator[tuple[Server, list[Any]]]:
    """The user's own servers that have this folder in reach and answer, with their sessions."""
    from jupyter_core.paths import jupyter_runtime_dir

    # Not jupyter_server's own list, whose import takes a second.
    for record in Path(jupyter_runtime_dir()).glob("jpserver-*.json"):
        with suppress(OSError, ValueError, KeyError):  # a killed server leaves its record behind
            server = json.loads(record.read_bytes())
            if folder.resolve().is_relative_to(_root(server)) and psutil.pid_exists(server["pid"]):
                yield server, json.loads(_request(server, "api/sessions"))


def _root(server: Server) -> Path:
    return Path(server["root_dir"]).resolve()


def _request(server: Server, path: str, method: str = "GET") -> bytes:
    token = {"Authorization": f"token {server['token']}"}
    request = Request(server["url"] + path, headers=token, method=method)
    with build_opener(ProxyHandler({})).open(request, timeout=30) as response:
        return bytes(response.read())
