"""Exact keys to a task. `draft` checks what is wrong anywhere; `bind`, what is wrong on this machine."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from os.path import isdir  # unlike Path.is_dir, it never raises
from typing import Any, get_args
from zoneinfo import ZoneInfo

from sched_core.agents.registry import default_agent, find_agent
from sched_core.channels.registry import resolve_target
from sched_core.model.duration import Duration
from sched_core.model.errors import BadInput, did_you_mean, quoted
from sched_core.model.instant import check_zone
from sched_core.model.schedule import Schedule
from sched_core.model.task import ALWAYS, SessionMode, Task
from sched_core.model.validation import read_key
from sched_core.settings.config import Settings
from sched_core.tasks.spec import ACTION_KEYS, SCHEDULE_KEYS, UNIX_SECONDS
from sched_core.when.wall import instant_of

PROMPT_KEYS = ("agent", "args", "check", "session_name", "allow")
PROCESS_KEYS = ("cwd", "env", "only_changes")
_PLAIN_KEYS = (
    *("message", "prompt", "markdown", "agent", "check", "only_changes", "cwd", "env"),
    *("retries", "pause_after", "enabled"),
)


def keys_without_use(action: str) -> tuple[str, ...]:
    return {"message": PROMPT_KEYS + PROCESS_KEYS, "command": PROMPT_KEYS}.get(action, ())


def draft(task_id: str, given: Mapping[str, Any], settings: Settings) -> Task:
    """Its targets and agent are still as they were spelt."""
    keys = {name: value for name, value in given.items() if value is not None}
    schedule = _schedule(keys, settings)
    action = _exactly_one(keys, ACTION_KEYS, "what to do")
    if not "".join(keys[action][:1] if isinstance(keys[action], list) else keys[action]).strip():
        raise BadInput(f"The {action} is empty; give some text.")
    for name in keys_without_use(action):
        if keys.get(name):
            raise BadInput(f"The key {name!r} has no meaning for a {action}; remove it.")
    for name in keys.get("env", ()):
        if not name or "=" in name:
            raise BadInput(f"Bad variable name {quoted(name)} in 'env'; write it like NAME=value.")
    values: dict[str, Any] = {name: keys[name] for name in _PLAIN_KEYS if name in keys}
    for name in ("command", "args", "allow"):
        if name in keys:
            values[name] = tuple(keys[name]) if isinstance(keys[name], list) else keys[name]
    for name in ("timeout", "retry_delay", "catch_up"):
        if name in keys:
            values[name] = ALWAYS if (name, keys[name]) == ("catch_up", "always") else _seconds(name, keys[name])
    if values.get("timeout") == 0:
        raise BadInput("A timeout of 0 would end every run at once; give a longer one, like 30m.")
    targets = _targets(keys.get("targets", [settings.default_target]))
    mode, name_of_session = _session(keys, targets)
    return Task(task_id, schedule, targets=targets, session_mode=mode, session_name=name_of_session, **values)


def bind(task: Task, settings: Settings, *, configured: bool = True) -> Task:
    """Unless `configured`, a target may name a service that has no channel yet."""
    targets = tuple(dict.fromkeys(resolve_target(text, settings, configured=configured) for text in task.targets))
    agent = task.agent
    if task.action == "prompt":
        if not (agent := agent or default_agent(settings)):
            raise BadInput("A prompt needs an agent; name one with --agent, or add one with 'sched agent add'.")
        find_agent(agent, settings)
    if task.cwd and not isdir(task.cwd):  # noqa: PTH112
        raise BadInput(f"The cwd {quoted(task.cwd)} is not a folder; create it or give another.")
    return replace(task, targets=targets, agent=agent)


def with_text_as_action(keys: Mapping[str, Any], text: str, *, prompt: bool) -> dict[str, Any]:
    """For formats in which one text is a prompt or, when there is no agent, a message."""
    action = "prompt" if prompt else "message"
    unused = () if prompt else (*keys_without_use(action), "session_mode")
    return {name: value for name, value in keys.items() if name not in unused} | {action: text}


def _exactly_one(keys: Mapping[str, Any], names: Sequence[str], purpose: str) -> str:
    given = [name for name in names if name in keys and keys[name] != []]
    if len(given) > 1:
        raise BadInput(f"Both {given[0]!r} and {given[1]!r} say {purpose}; give one of them.")
    if not given:
        keys_named, flags = ", ".join(names), ", ".join(f"--{name}" for name in names)
        raise BadInput(f"Nothing says {purpose}; give one of the keys {keys_named} (as options: {flags}).")
    return given[0]


def _schedule(keys: Mapping[str, Any], settings: Settings) -> Schedule:
    _exactly_one(keys, SCHEDULE_KEYS, "when to run")
    tz = check_zone(keys["tz"]) if "tz" in keys else settings.zone
    at, start, until = (_instant(name, keys[name], tz) if name in keys else None for name in ("at", "start", "until"))
    return Schedule(
        tz=tz,
        at=at,
        every=read_key("every", lambda: Duration.parse(keys["every"])) if "every" in keys else None,
        cron=tuple(keys.get("cron", ())),
        start=start,
        until=until,
        max_runs=keys.get("max_runs"),
        active_hours=keys.get("active_hours"),
        workdays=keys["workdays"].upper() if "workdays" in keys else None,
        jitter=_seconds("jitter", keys.get("jitter", 0)),
    )


def _instant(name: str, value: str | float, tz: str) -> float:
    try:
        if not isinstance(value, str) or UNIX_SECONDS.fullmatch(value):
            return round(float(value), 6)
        is_bare_date = len(value.strip()) <= len("2027-01-31")
        clock = {"at": "T09:00", "start": "", "until": "T23:59:59"}[name] if is_bare_date else ""
        moment = datetime.fromisoformat(value.strip() + clock)
        return moment.timestamp() if moment.tzinfo else instant_of(moment, ZoneInfo(tz))
    except (ValueError, OverflowError):
        raise BadInput(f"Bad time {quoted(value)} for {name!r}; write it like 2027-03-01T09:00.") from None


def _seconds(name: str, value: str | float) -> float:
    return read_key(name, lambda: Duration.parse(value)).total_seconds


def _targets(texts: Sequence[str]) -> tuple[str, ...]:
    if "none" in texts and len(texts) > 1:
        raise BadInput("The target 'none' means no delivery at all; give it alone, or leave it out.")
    return tuple(text for text in dict.fromkeys(texts) if text != "none")


def _session(keys: Mapping[str, Any], targets: Sequence[str]) -> tuple[SessionMode, str | None]:
    name = keys.get("session_name")
    mode = keys.get("session_mode", "named" if name else "main" if len(targets) == 1 else "isolated")
    if mode == "current":
        mode = "main"
    elif mode.startswith("session:"):
        mode, name = "named", mode.removeprefix("session:")
    modes = get_args(SessionMode)
    if mode not in modes:
        raise BadInput(f"Unknown session_mode {quoted(mode)}{did_you_mean(mode, modes)}; use {', '.join(modes)}.")
    if (mode == "named") != (name is not None):
        raise BadInput("The session_mode 'named' and a session_name go together; give both or neither.")
    if name is not None and not re.fullmatch(r"[a-zA-Z0-9_-]{1,100}", name):
        raise BadInput(f"Bad session_name {quoted(name)}; use up to 100 of a-z, A-Z, 0-9, _ and -.")
    return mode, name
