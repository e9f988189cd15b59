"""When to stop waiting for a run, whichever way it is watched."""

from __future__ import annotations

import time
from datetime import datetime
from typing import TYPE_CHECKING

from sched_core.model.errors import Conflict
from sched_core.model.interface import SEND_TIMEOUT, Sched

if TYPE_CHECKING:
    from collections.abc import Callable

    from sched_core.model.records import RunRecord

POLL_SECONDS = 0.05


class RunIsSettled:
    """True once the run has ended and its deliveries have too, or have had as long as a `send` gets."""

    def __init__(self) -> None:
        self._deadline: float | None = None

    def __call__(self, run: RunRecord) -> bool:
        if run["finished_at"] is None:
            return False
        self._deadline = self._deadline or time.monotonic() + SEND_TIMEOUT
        is_delivering = any(delivery["status"] == "queued" for delivery in run["deliveries"])
        return not is_delivering or time.monotonic() >= self._deadline


def next_scheduled_run(sched: Sched, task_id: str, when_due: Callable[[], None] = lambda: None) -> int:
    """Wait for the task's next occurrence to be claimed, and return the id of its run."""

    def newest_scheduled() -> int:
        return next((run["id"] for run in sched.runs(task_id, limit=5) if not run["manual"]), 0)

    earlier = newest_scheduled()
    while True:
        task = sched.task(task_id)
        latest = newest_scheduled()
        if latest > earlier or (latest and task["next_run"] is None and task["status"] != "paused"):
            return latest
        if task["next_run"] is None:
            raise Conflict(f"The task {task['id']!r} is {task['status']}, so there is no run to wait for.")
        left = datetime.fromisoformat(task["next_run"]).timestamp() - time.time()
        time.sleep(min(left, 1) if left > 0 else POLL_SECONDS)
        if left <= 1:
            when_due()
