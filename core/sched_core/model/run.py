"""One occurrence of a task."""

from dataclasses import dataclass
from typing import Literal

RunStatus = Literal[
    "queued", "running", "ok", "silent", "failed", "timeout", "cancelled", "skipped", "missed", "unknown"
]

ACTIVE: tuple[RunStatus, ...] = ("queued", "running")
SUCCEEDED: tuple[RunStatus, ...] = ("ok", "silent")
FAILED: tuple[RunStatus, ...] = ("failed", "timeout", "unknown")


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int
    output_tokens: int
