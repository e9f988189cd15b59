"""Files that hold each task's status and next time, as clawdboz's does: what they say, and what to tell them."""

from dataclasses import replace

from sched_core.model.task import Task
from sched_core.store import runs, tasks
from sched_core.store.database import Transaction
from sched_core.store.tasks import TaskRow
from sched_core.taskfiles.entry import Progress, State
from sched_core.tasks.loading import FileTask, LoadedFile
from sched_core.tasks.placing import scheduled_after

# Such a file's times are read to the millisecond, so two that are closer than this are the same.
_SLACK = 0.0005


def owed(row: TaskRow, state: State, now: float) -> TaskRow:
    """A pending time runs once, however late. A running one is spent, unless it was moved on meanwhile."""
    due = _file_time(row.task)
    if _has_fired(row, due):
        return scheduled_after(row, max(due, row.fired_through or 0) + _SLACK)
    if state == "running" and due <= now:  # whoever started it never said how it ended
        return scheduled_after(replace(row, failures=row.failures or 1), due + _SLACK)
    return scheduled_after(row, due - _SLACK)


def unrecorded_progress(tx: Transaction, file: LoadedFile) -> list[Progress]:
    """What the store knows and the file does not say yet."""
    active, updates = runs.active(tx), []
    for item in file.tasks:
        due = _file_time(item.task)
        may_have_moved = item.state == "running" or (item.state == "pending" and due <= tx.now)
        if item.problem or not may_have_moved or not (row := tasks.get(tx, item.task.key)):
            continue
        state: State = "pending"
        next_time = None
        if item.task.key in active and _has_fired(row, due):
            state = "running"
        elif row.status in ("completed", "failed"):
            state = row.status
        elif row.next_run and row.next_run > due + _SLACK:
            next_time = row.next_run
        if state != item.state or next_time:
            updates.append(Progress(item.task.id, due, state, next_time))
    return updates


def without_progress(item: FileTask) -> FileTask:
    """Equal before and after sched's own write-back."""
    task, schedule = item.task, item.task.schedule
    if item.state and schedule.every and schedule.start:
        phase = round(schedule.start * 1000) % round(schedule.every.total_seconds * 1000)
        task = replace(task, schedule=replace(schedule, start=phase))
    return FileTask(task, item.problem)


def _file_time(task: Task) -> float:
    return task.schedule.at or task.schedule.start or 0


def _has_fired(row: TaskRow, instant: float) -> bool:
    if row.fired_through is None:
        return False
    # An interval's earlier times were passed on the way; a single time may be moved back, and is then a new one.
    return instant - _SLACK < row.fired_through and (
        bool(row.task.schedule.every) or row.fired_through < instant + _SLACK
    )
