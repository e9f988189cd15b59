"""A task as the JSON that the store keeps. Keys that hold their default are left out."""

import json
from dataclasses import fields
from typing import Any

from sched_core.model.duration import Duration
from sched_core.model.schedule import Schedule
from sched_core.model.task import Task


def _defaults(blank: Task | Schedule, *required: str) -> dict[str, Any]:
    return {field.name: None if field.name in required else getattr(blank, field.name) for field in fields(blank)}


_SCHEDULE_DEFAULTS = _defaults(Schedule(""), "tz")
_TASK_DEFAULTS = _defaults(Task("", Schedule("")), "id", "schedule")


def encode(task: Task) -> str:
    schedule = _changed(task.schedule, _SCHEDULE_DEFAULTS)
    if "every" in schedule:
        schedule["every"] = str(schedule["every"])
    return json.dumps(_changed(task, _TASK_DEFAULTS) | {"schedule": schedule}, ensure_ascii=False)


def decode(definition: str) -> Task:
    keys = _with_tuples(json.loads(definition))
    schedule = _with_tuples(keys.pop("schedule"))
    if "every" in schedule:
        schedule["every"] = Duration.parse(schedule["every"])
    return Task(schedule=Schedule(**schedule), **keys)


def beat_of(task: Task) -> str | None:
    """Equal for heartbeats that may share one turn."""
    if not task.is_heartbeat:
        return None
    shared = (
        task.targets,
        task.agent,
        task.args,
        sorted(task.allow),
        task.folder,
        task.env,
        float(task.timeout),
    )
    return _digest(json.dumps(shared, sort_keys=True))


def _digest(text: str) -> str:
    from hashlib import sha256

    return sha256(text.encode()).hexdigest()[:32]


def _changed(value: Task | Schedule, defaults: dict[str, Any]) -> dict[str, Any]:
    return {name: held for name, default in defaults.items() if (held := getattr(value, name)) != default}


def _with_tuples(keys: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in keys.items()}
