"""Changing a task that a file owns. All is checked first, so that a change never leaves the file invalid."""

import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sched_core.model.task import Task
from sched_core.model.waiting import POLL_SECONDS
from sched_core.operations.catalog import Catalog
from sched_core.operations.context import Context
from sched_core.store import tasks
from sched_core.store.tasks import TaskRow
from sched_core.taskfiles import formats
from sched_core.tasks.building import bind, draft
from sched_core.tasks.keys import exact_time, for_file, task_keys
from sched_core.tasks.placing import anchored, is_same, keeping_session, never_fires, scheduled_after
from sched_core.when.times import check_schedule

_FOLLOWER_SECONDS = 2


def add(context: Context, task_id: str, keys: Mapping[str, Any], now: float, *, replacing: bool) -> TaskRow:
    source = context.file or ""
    existing = _row(context, source, task_id) if Path(source).exists() else None
    task = _checked(context, task_id, keys, source, now, existing.task if existing else None)
    if existing and not replacing and is_same(existing.task, task):
        return existing
    task_id = formats.add_entry(Path(source), task_id or None, _written(keys, task), replace=replacing)
    return _after_change(context, source, task_id)


def edit(context: Context, row: TaskRow, changes: Mapping[str, Any], now: float) -> TaskRow:
    old, source = row.task, row.task.source or ""
    if changes.keys() != {"enabled"}:
        task = keeping_session(_checked(context, old.id, {**task_keys(old), **changes}, source, now, old), old, changes)
        context.access.check_task(task, old, now)
        changes = _written(changes, task) | ({"tz": task.schedule.tz} if changes.get("cron") else {})
    if changes != {"enabled": old.enabled}:
        formats.change_entry(Path(source), old.id, changes)
    if changes.get("enabled") and row.status == "paused" and row.problem:  # sched paused it, not the file
        with context.workspace.database.write() as tx:
            tasks.put_state(tx, scheduled_after(replace(row, failures=0), now))
    return _after_change(context, source, old.id)


def remove(context: Context, task: Task) -> None:
    formats.remove_entry(Path(task.source or ""), task.id)
    _wait_for_the_follower(context, task.source or "", task.id, None)


def _checked(
    context: Context, task_id: str, keys: Mapping[str, Any], source: str, now: float, old: Task | None
) -> Task:
    settings = context.workspace.settings
    task = replace(draft(task_id, keys, settings), source=source, added_in=str(Path(source).parent))
    check_schedule(task.schedule, now)
    # A file may be written on one machine for another to run, so its channels and agent need not be here.
    agentless = replace(task, prompt=None, message=task.text) if task.prompt and not task.agent else task
    bound = bind(agentless, settings, configured=False)
    task = replace(task, targets=bound.targets, agent=task.agent or (old.agent if old else None))
    with context.workspace.database.read() as tx:
        task = anchored(tx, task, now, old)
    is_retimed = old is None or old.schedule != task.schedule
    if is_retimed and scheduled_after(TaskRow(task), now).status == "completed":
        raise never_fires(task, now)
    return task


def _written(keys: Mapping[str, Any], task: Task) -> dict[str, Any]:
    """The keys as the file gets them: aliases resolved, and an interval with its grid."""
    written = for_file(dict(keys))
    if keys.get("targets") is not None:
        written["targets"] = list(task.targets) or ["none"]
    if keys.get("every") is not None and task.schedule.start is not None:
        written |= {
            "every": str(task.schedule.every),
            "start": exact_time(task.schedule.start, task.schedule.tz),
        }
    if isinstance(keys.get("at"), str | float | int) and task.schedule.at is not None:
        written["at"] = exact_time(task.schedule.at, task.schedule.tz)
    return written


def _row(context: Context, source: str, task_id: str) -> TaskRow | None:
    with context.workspace.database.read() as tx:
        rows = Catalog(replace(context, file=source), tx).unstored
    return next((row for row in rows if row.task.id == task_id), None)


def _after_change(context: Context, source: str, task_id: str) -> TaskRow:
    with context.workspace.database.read() as tx:
        row = Catalog(replace(context, file=source), tx).find(task_id)
    _wait_for_the_follower(context, source, task_id, row.task)
    return row


def _wait_for_the_follower(context: Context, source: str, task_id: str, expected: Task | None) -> None:
    """So that the next command sees the change. Only the daemon can judge a task by its own environment."""
    deadline = time.monotonic() + _FOLLOWER_SECONDS
    while time.monotonic() < deadline:
        with context.workspace.database.read() as tx:
            stored = tasks.get(tx, f"{source}#{task_id}")
            seen = stored.task if stored and stored.present else None
            if source not in Catalog(context, tx).followed or _gist(seen) == _gist(expected):
                return
        time.sleep(POLL_SECONDS)


def _gist(task: Task | None) -> object:
    return task and (task.schedule, task.text, task.enabled)
