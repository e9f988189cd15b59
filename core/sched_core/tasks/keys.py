"""A task as exact keys again: for editing it, comparing it and writing it to a file."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from sched_core.model.duration import format_seconds
from sched_core.model.schedule import Schedule
from sched_core.model.task import ALWAYS, Task

_BLANK = Task("", Schedule(""))
_AS_THEY_ARE = (
    *("message", "command", "prompt", "markdown", "agent", "args", "session_name", "check", "only_changes"),
    *("cwd", "env", "retries", "pause_after", "allow", "enabled"),
)


def exact_time(instant: float, tz: str) -> str:
    return datetime.fromtimestamp(instant, ZoneInfo(tz)).isoformat()


def catch_up_text(seconds: float) -> str:
    return "always" if seconds == ALWAYS else format_seconds(seconds)


def schedule_keys(schedule: Schedule) -> dict[str, Any]:
    times = {name: getattr(schedule, name) for name in ("at", "start", "until")}
    keys = {
        "every": schedule.every and str(schedule.every),
        "cron": list(schedule.cron),
        **{name: exact_time(time, schedule.tz) for name, time in times.items() if time is not None},
        "tz": schedule.tz,
        "max_runs": schedule.max_runs,
        "active_hours": schedule.active_hours,
        "workdays": schedule.workdays,
        "jitter": schedule.jitter and format_seconds(schedule.jitter),
    }
    return {name: value for name, value in keys.items() if value}


def task_keys(task: Task) -> dict[str, Any]:
    """All but the id. Building a task from them gives this one again."""
    keys = schedule_keys(task.schedule)
    for name in _AS_THEY_ARE:
        if (value := getattr(task, name)) != getattr(_BLANK, name):
            keys[name] = list(value) if isinstance(value, tuple) else value
    for name in ("timeout", "retry_delay"):
        if (seconds := getattr(task, name)) != getattr(_BLANK, name):
            keys[name] = format_seconds(seconds)
    if task.catch_up is not None:
        keys["catch_up"] = catch_up_text(task.catch_up)
    if task.action == "prompt":
        keys["session_mode"] = task.session_mode
    return keys | {"targets": list(task.targets) or ["none"]}


def for_file(keys: dict[str, Any]) -> dict[str, Any]:
    """As a person would write them: a lone cron expression needs no list."""
    return keys | {"cron": cron[0]} if len(cron := keys.get("cron") or []) == 1 else keys
