"""Watch a worker from outside, where its code cannot interfere."""

import contextlib
import sys
import time
from collections.abc import Hashable
from pathlib import Path

import psutil

from partition_lab.engine.calls import Fault

from .hosts import Host
from .limits import MB, Limits
from .scratch import is_overfull

TICK = 0.05
MAX_SLOWDOWN = 50
"""However busy the machine seems, this many seconds of wall time count as one."""


class Stopped(Exception):
    """The worker has to go. Without a fault, it died by itself."""

    def __init__(self, fault: Fault | None = None) -> None:
        self.fault = fault


class Meter:
    """Counts the seconds of one session, across all of its workers."""

    def __init__(self, host: Host, scratch: Path, limits: Limits) -> None:
        self.host, self.scratch, self.limits = host, scratch, limits
        self.total = 0.0
        self.step: Hashable = None
        self.step_total = 0.0
        self.restart()

    def restart(self) -> None:
        self.cpu: float | None = None
        self.crowd = 1
        self.looked = time.monotonic()

    def is_due(self, since: float) -> bool:
        """A look takes as long as ten quick exchanges, so those get one less often."""
        now = time.monotonic()
        return now - max(self.looked, since) >= TICK or now - self.looked >= 5 * TICK

    def check(self, step: Hashable, seconds: float, since: float) -> None:
        """Raise Stopped if a limit is passed. We have waited on the worker from `since` on."""
        # A longer gap means that the grader was suspended too.
        waited = min(time.monotonic() - max(self.looked, since), 1.0)
        members = self._members()
        used = self._seconds(members, waited)
        self.total += used
        self.step_total = self.step_total + used if step == self.step else 0.0
        self.step = step
        # The margin lets the worker's own timer ring first: it knows the line, and saves a restart.
        if self.step_total > 1.05 * seconds + 2 * TICK:
            raise Stopped(Fault("time", f"Stopped after {seconds:g} seconds."))
        self._check_space(members)
        self.looked = time.monotonic()

    def settle(self) -> None:
        """Check what a step has left behind, and give any new processes time to multiply."""
        self._check_space(members := self._members())
        if len(members) > self.crowd:
            for _ in range(6):
                time.sleep(TICK)
                self._check_space(members := self._members())
        self.crowd = len(members)

    def _members(self) -> list[psutil.Process]:
        try:
            members = self.host.members()
            if members[0].status() == psutil.STATUS_ZOMBIE:
                raise Stopped
        except psutil.NoSuchProcess:
            raise Stopped from None
        if len(members) > self.limits.processes:
            raise Stopped(Fault("crash", f"It started over {self.limits.processes} processes."))
        return members

    def _seconds(self, members: list[psutil.Process], waited: float) -> float:
        cpu, queued = 0.0, False
        for member in members:
            with contextlib.suppress(psutil.Error):
                cpu += sum(member.cpu_times()[:4])
                queued = queued or _wants_cpu(member)
        used = 0.0 if self.cpu is None else cpu - self.cpu
        self.cpu = cpu
        return max(used, waited / MAX_SLOWDOWN if queued else waited)

    def _check_space(self, members: list[psutil.Process]) -> None:
        limits, memory, threads = self.limits, 0, 0
        for member in members:
            with contextlib.suppress(psutil.Error):
                threads += member.num_threads()
                memory += member.memory_info().rss
        if memory > limits.memory_bytes and sum(map(_share, members)) > limits.memory_bytes:
            raise Stopped(Fault("memory", f"It used over {limits.memory_bytes // MB} MB."))
        if threads > limits.threads:
            raise Stopped(Fault("crash", f"It started over {limits.threads} threads."))
        if is_overfull(self.scratch, limits, [member.pid for member in members]):
            raise Stopped(Fault("crash", "It wrote too much to disk."))


def _wants_cpu(process: psutil.Process) -> bool:
    """Whether any thread runs or waits its turn. Only Linux tells this from sleep."""
    return sys.platform == "linux" and any(
        psutil.Process(thread.id).status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        for thread in process.threads()
    )


def _share(process: psutil.Process) -> int:
    """Memory in use, with pages that forked processes share counted once between them."""
    with contextlib.suppress(psutil.Error, AttributeError):
        return process.memory_full_info().pss
    with contextlib.suppress(psutil.Error):
        return process.memory_info().rss
    return 0
