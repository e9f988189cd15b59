"""Telling one process from a later one that was given the same pid."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True, slots=True)
class ProcessId:
    pid: int
    started: float  # only to be compared: it is not a time of day


def identify(pid: int) -> ProcessId | None:
    """The process that has this pid now, or None when there is none or it is a zombie."""
    try:
        process = psutil.Process(pid)
        return None if process.status() == psutil.STATUS_ZOMBIE else ProcessId(pid, _started(process))
    except (psutil.Error, FileNotFoundError, ProcessLookupError):
        return None


def is_alive(process: ProcessId) -> bool:
    return identify(process.pid) == process


def _started(process: psutil.Process) -> float:
    if sys.platform == "linux":
        # Seconds since boot. psutil adds the time of boot to this, which moves when the clock is set.
        fields_after_name = Path(f"/proc/{process.pid}/stat").read_bytes().rpartition(b")")[2].split()
        return int(fields_after_name[19]) / os.sysconf("SC_CLK_TCK")
    return process.create_time()
