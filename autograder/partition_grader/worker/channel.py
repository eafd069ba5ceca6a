"""The connection to one worker at a time, which is watched whenever we wait for it."""

import contextlib
import signal
import socket
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from partition_lab.engine.calls import Fault

from .ahead import Ahead
from .hosts import START_SECONDS, Host, WorkerError
from .inside import wire
from .limits import Limits
from .meter import TICK, Meter, Stopped

Position = Callable[[], tuple[int, float]]
"""Gives the step that the worker is on, and its time limit. It may raise Stopped."""

_GARBLED = Fault("crash", "It gave a result that is too large or cannot be read.")


class Channel:
    def __init__(self, host: Host, limits: Limits, lay_out: Callable[[], Ahead]) -> None:
        """`lay_out` fills the folder that a new worker runs in, and says what it will need."""
        self._host, self._limits, self._lay_out = host, limits, lay_out
        self._progress = Path(host.settings["progress"])
        self._connection: socket.socket | None = None
        self._requests = 0
        self.meter = Meter(host, Path(host.settings["scratch"]), limits)

    @property
    def is_open(self) -> bool:
        return self._connection is not None

    def progress(self) -> tuple[int, float]:
        """The step that the worker last began, and the time limit that it gave itself."""
        return wire.read_progress(self._progress)

    def start(self) -> None:
        with _ours("A worker could not be started"):
            ahead = self._lay_out()
            wire.reset_progress(self._progress)
            self._connection = self._host.start(ahead)
        try:
            self._connection.settimeout(START_SECONDS)
            wire.receive(self._connection.recv_into, self._limits.reply_bytes)
        except (OSError, EOFError, ValueError):
            self.stop()
            raise self._host.failure("A worker could not be started") from None
        self._connection.settimeout(TICK)
        self.meter.restart()

    def exchange(
        self, request: list[Any], is_valid: Callable[[Any], bool], position: Position
    ) -> Any:
        """The worker's answer. Raises Stopped if it dies, passes a limit or answers nonsense."""
        connection, began = self._connection, time.monotonic()
        assert connection
        self._requests += 1

        def watched(transfer: Callable[[memoryview], int]) -> Callable[[memoryview], int]:
            def patiently(view: memoryview) -> int:
                while True:
                    if self.meter.is_due(began):
                        step, seconds = position()
                        self.meter.check((self._requests, step), seconds, began)
                    try:
                        return transfer(view)
                    except TimeoutError:
                        continue
                    except ConnectionError:
                        raise Stopped from None

            return patiently

        with _ours("The connection to a worker failed"):
            wire.send(watched(connection.send), request)
            try:
                answer = wire.receive(watched(connection.recv_into), self._limits.reply_bytes)
            except EOFError:
                raise Stopped from None
            except ValueError:
                raise Stopped(_GARBLED) from None
        if not is_valid(answer):
            raise Stopped(_GARBLED)
        return answer

    def stop(self) -> Fault:
        """End the worker. Gives the fault to report if it had ended by itself."""
        connection, self._connection, code = self._connection, None, 0
        if connection:
            with connection:
                code = self._host.stop()
        how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        return Fault("crash", f"It ended the Python process ({how}).")


@contextlib.contextmanager
def _ours(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WorkerError(f"{what}: {error.strerror or error}.") from error
