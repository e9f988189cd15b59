"""What importing OpenClaw's and Hermes's jobs has in common: ids, chats, and notes on what is lost."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from sched_core.model.errors import BadInput, quoted
from sched_core.model.instant import iso
from sched_core.model.limits import ID_CHARACTERS
from sched_core.taskfiles.document import naming, without_none
from sched_core.taskfiles.entry import Entry, Keys, TaskFile
from sched_core.taskfiles.json_text import LAST_UNIX_SECOND

Value = TypeVar("Value")
Note = Callable[[str], None]
Translate = Callable[[dict[str, Any], Note], Keys]

NO_ZONE = "it names no time zone, so its cron expression is read in sched's"
NO_CHAT = "it names no chat that sched can reach, so it goes to the default target"

_KINDS = {"user": "private", "dm": "private", "chat": "group", "group": "group", "channel": "channel"}
_SERVICES = ("telegram", "discord", "slack", "feishu")
_SPELLINGS = {"tg": "telegram", "lark": "feishu"}


class Skipped(Exception):
    """This job has no counterpart in sched; the argument says why."""


def import_jobs(path: Path, format: str, jobs: Sequence[Any], translate: Translate, *, created_key: str) -> TaskFile:
    entries, notes = [], []
    for job, task_id in zip(jobs, _task_ids(jobs, created_key), strict=True):
        remarks: list[str] = []
        try:
            with naming(f"job {quoted(task_id)}"):
                entries.append(Entry(task_id, without_none(translate(job, remarks.append))))
        except Skipped as reason:
            remarks = [f"skipped, as {reason}"]
        notes += [f"{task_id}: {remark}." for remark in remarks]
    return TaskFile(path, format, tuple(entries), tuple(notes))


def _task_ids(jobs: Sequence[Any], created_key: str) -> list[str]:
    """Each job's name as an id. The oldest keeps a shared name, so the order of the list does not matter."""
    for position, job in enumerate(jobs, 1):
        if not isinstance(job, dict):
            raise BadInput(f"Job number {position} is {quoted(job)}; export the list again.")
    for job_id, count in Counter(str(job["id"]) for job in jobs if job.get("id")).items():
        if count > 1:
            raise BadInput(f"Duplicate id {quoted(job_id)} in {count} jobs; keep one of them.")
    ids = [_usable_id(job.get("name")) or _usable_id(job.get("id")) or "job" for job in jobs]
    ages = [(str(job.get(created_key)), str(job.get("id"))) for job in jobs]
    taken, numbers = set(ids), dict[str, int]()
    for position in sorted(range(len(jobs)), key=ages.__getitem__):
        name = ids[position]
        if name not in numbers:
            numbers[name] = 1
            continue
        while ids[position] in taken:
            numbers[name] += 1
            suffix = f"-{numbers[name]}"
            ids[position] = name[: ID_CHARACTERS - len(suffix)] + suffix
        taken.add(ids[position])
    return ids


def _usable_id(name: object) -> str:
    printable = "".join(character if character.isprintable() else " " for character in str(name or ""))
    return re.sub(r"[\s:/\\#]+", "-", printable).lstrip("-.")[:ID_CHARACTERS].rstrip("-")


def required(value: Value | None, key: str) -> Value:
    if value is None:
        raise BadInput(f"The key {key!r} is missing; add it.")
    return value


def instant_text(moment: datetime) -> str:
    """A time with no offset is UTC in both programs' files."""
    instant = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    if not 0 <= instant < LAST_UNIX_SECOND:
        raise BadInput(f"The time {moment.isoformat()} is out of range; correct it.")
    return iso(instant, "UTC")


def note_lost(settings: Keys, names: Iterable[str], note: Note) -> None:
    for name in names:
        if settings.get(name):
            note(f"its {name} setting {quoted(settings[name])} is not carried over")


def chat_target(channel: str, address: str | None, thread: str | None, note: Note) -> str | None:
    """The target for a chat as those programs spell it; None where only they know which chat is meant."""
    channel = channel.strip().lower()
    channel = _SPELLINGS.get(channel, channel)
    if channel not in _SERVICES:
        note(f"sched has no built-in {quoted(channel)} delivery, so it needs a channel of that name before the import")
        return f"{channel}:private:{re.sub(r'[: ]', '', address)}" if address else channel
    parts = [part for part in (address or "").strip().split(":") if part not in ("", "topic", "thread")]
    if parts and _SPELLINGS.get(parts[0], parts[0]) == channel:
        del parts[0]
    kind = _KINDS.get(parts.pop(0)) if parts and parts[0] in _KINDS else None
    if not parts or parts[0].startswith("#"):
        note(f"its {channel} chat is not given by id, so it is not carried over")
        return None
    chat, thread = parts[0], thread or (parts[1] if parts[1:] else None)
    return ":".join(filter(None, (channel, kind or _kind_of(channel, chat), chat, thread)))


def _kind_of(channel: str, chat: str) -> str:
    match channel:
        case "telegram":
            return {"-": "group", "@": "channel"}.get(chat[0], "private")
        case "feishu":
            return "private" if chat.startswith("ou_") else "group"
        case "slack":
            return "private" if chat[0] in "UWD" else "channel"
    return "channel"
