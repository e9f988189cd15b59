"""The keys of a task as people give them."""

import re
from collections.abc import Mapping
from datetime import date
from pathlib import PurePath
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, StrictFloat, StrictInt

from sched_core.model import limits
from sched_core.model.errors import BadInput, quoted
from sched_core.model.task import Permission
from sched_core.model.validation import Strict, validate

SCHEDULE_KEYS = ("at", "every", "cron")
ACTION_KEYS = ("message", "command", "prompt")
UNIX_SECONDS = re.compile(r"\d{9,}(\.\d+)?")

_OTHER_SPELLINGS = {
    "target": "targets",
    "fire_at": "at",
    "interval_seconds": "every",
    "cron_expression": "cron",
}
_KEY_OF_MODE = {"once": "at", "interval": "every", "cron": "cron"}


def _as_text(value: object) -> object:
    """TOML and Python have dates of their own, Python has paths, and people leave the quotes off numbers."""
    if isinstance(value, date):
        return value.isoformat()
    return str(value) if type(value) is int or isinstance(value, PurePath) else value


Text = Annotated[str, BeforeValidator(_as_text)]
Amount = Text | StrictInt | StrictFloat  # a time or a duration, in words or in seconds
Count = Annotated[int, Field(ge=0, le=1_000_000_000)]


class TaskSpec(Strict):
    """Give `when` or one of `at`, `every` and `cron`, and one of `message`, `command` and `prompt`."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"when": "每天早上8点提醒我吃药"}, {"every": "2h", "message": "Drink water"}]}
    )

    id: Text | None = None
    when: str | None = Field(default=None, description="A phrase or a whole sentence, in Chinese or English.")
    at: Amount | None = None
    every: Amount | None = None
    cron: str | list[str] | None = None
    tz: str | None = None
    start: Amount | None = None
    until: Amount | None = None
    max_runs: Annotated[int, Field(ge=1, le=1_000_000_000)] | None = None
    active_hours: str | None = None
    workdays: str | None = None
    jitter: Amount | None = None
    catch_up: Amount | None = None
    message: Text | None = None
    command: str | list[Text] | None = None
    prompt: str | None = None
    targets: list[str] | str | None = None
    target: str | None = None
    markdown: bool | None = None
    agent: str | None = None
    args: list[Text] | None = None
    session_mode: str | None = None
    session_name: Text | None = None
    check: str | None = None
    only_changes: bool | None = None
    cwd: Text | None = None
    env: dict[str, Text] | None = None
    timeout: Amount | None = None
    retries: Count | None = None
    retry_delay: Amount | None = None
    pause_after: Count | None = None
    allow: list[Permission] | None = None
    enabled: bool | None = None
    # nahida-bot's way to give a schedule
    mode: Literal["once", "interval", "cron"] | None = None
    fire_at: Amount | None = None
    interval_seconds: Amount | None = None
    cron_expression: str | None = None


def check_keys(given: Mapping[str, Any]) -> dict[str, Any]:
    """The given keys with their types checked, each under its one name. None stays, to mean "the default"."""
    spec = validate(TaskSpec, given)
    keys = {name: getattr(spec, name) for name in given}
    for spelling, name in _OTHER_SPELLINGS.items():
        if (value := keys.pop(spelling, None)) is not None:
            if keys.get(name) is not None:
                raise BadInput(f"{spelling!r} and {name!r} are the same key; give one of them.")
            keys[name] = value
    if (mode := keys.pop("mode", None)) and keys.get(_KEY_OF_MODE[mode]) is None:
        needed = next(spelling for spelling, name in _OTHER_SPELLINGS.items() if name == _KEY_OF_MODE[mode])
        raise BadInput(f"The mode {mode!r} needs {needed!r}; add it.")
    for name in ("targets", "cron"):
        if isinstance(keys.get(name), str):
            keys[name] = [keys[name]]
    limits.check_target_count(len(keys.get("targets") or ()))
    for name, value in keys.items():
        _check_texts(name, value)
    return keys


def check_id(text: str) -> str:
    """A stored task's id. `#1` means `1`."""
    task_id = text.strip().removeprefix("#")
    is_short = 0 < len(task_id) <= limits.ID_CHARACTERS
    if not is_short or not task_id.isprintable() or set(task_id) & set(":/\\#") or not task_id.strip("."):
        raise BadInput(
            f"Bad id {quoted(text)}; use 1 to {limits.ID_CHARACTERS} printable characters, without : / \\ or #."
        )
    return task_id


def _check_texts(name: str, value: object) -> None:
    if isinstance(value, str):
        limits.check_text(f"The {name}", value)
    elif isinstance(value, list):
        for item in value:
            _check_texts(name, item)
    elif isinstance(value, dict):
        _check_texts(name, [*value, *value.values()])
