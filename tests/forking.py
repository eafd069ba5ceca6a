"""`python -m nbgrader` in a process of its own, forked from one that has already imported it."""

import atexit
import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

_CONTEXT = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
if sys.platform == "linux":  # nothing of ours, which a course's configuration must bring in itself
    _CONTEXT.set_forkserver_preload(["nbgrader.apps.nbgraderapp", "numpy", "pytest"])


def run_nbgrader(folder, args, env=None):
    with tempfile.TemporaryDirectory() as name:
        logs = [Path(name, "stdout"), Path(name, "stderr")]
        job = os.path.abspath(folder), args, dict(os.environ if env is None else env), logs
        process = _CONTEXT.Process(target=_main, args=job)
        process.start()
        process.join()
        texts = [log.read_text(encoding="utf-8") for log in logs]
    return subprocess.CompletedProcess(args, process.exitcode, *texts)


def _main(folder, args, env, logs):
    for fd, log in enumerate(logs, 1):
        os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT), fd)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(folder)
    sys.path.insert(0, folder)
    sys.argv[1:] = args
    try:
        runpy.run_module("nbgrader", run_name="__main__", alter_sys=True)
    finally:
        atexit._run_exitfuncs()  # which multiprocessing leaves out
