"""What a task file says, in sched's own keys and whatever its format."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

Keys = Mapping[str, Any]
State = Literal["pending", "running", "completed", "failed"]


@dataclass(frozen=True, slots=True)
class Entry:
    """One task. Beside a task's own keys there is `text`: a prompt, or a message if there is no agent."""

    id: str
    keys: Keys  # without `id`; `cwd` is absolute
    problem: str | None = None  # why this record cannot run, in a format that tolerates bad ones
    state: State | None = None  # the status, in a format that tracks one


@dataclass(frozen=True, slots=True)
class TaskFile:
    path: Path
    format: str
    entries: tuple[Entry, ...]
    notes: tuple[str, ...] = ()  # what the file says that the entries do not
    fired_through: float | None = None  # another scheduler has dealt with everything up to this instant


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a task has got, for a file that tracks it."""

    id: str
    fired: float  # the time that the file gave for this occurrence
    state: State
    next_time: float | None = None
