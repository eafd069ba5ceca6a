"""What one notebook may use. Seconds are CPU time plus time asleep, never time in a queue."""

from dataclasses import dataclass

from partition_lab.engine.calls import CPU_SECONDS

MB = 2**20


@dataclass(frozen=True)
class Limits:
    call_seconds: float = CPU_SECONDS
    statement_seconds: float = CPU_SECONDS
    session_seconds: float = 300.0  # past it, each function still gets a tenth as much
    memory_bytes: int = 2048 * MB
    processes: int = 32
    threads: int = 256
    file_bytes: int = 64 * MB
    scratch_bytes: int = 256 * MB
    scratch_files: int = 5_000
    side_bytes: int = 64 * MB
    side_files: int = 500
    reply_bytes: int = 64 * MB
