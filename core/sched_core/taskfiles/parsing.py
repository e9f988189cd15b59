"""From a path to a parsed document: the format is told from the content."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from sched_core.model.errors import BadInput
from sched_core.model.limits import TASK_FILE_BYTES, check_size
from sched_core.settings.files import read_text
from sched_core.taskfiles import clawdboz, pi_cron
from sched_core.taskfiles.document import Document
from sched_core.taskfiles.json_text import parse_json
from sched_core.taskfiles.sched_toml import SchedToml

_JSON_START = re.compile(r"\s*+(\{|\[\s*+([{\]]|\Z))")
_TOML_START = re.compile(r"\s*+(#|\[\[\s*+task|task\s*+=)")


def load_text(path: Path) -> str:
    with suppress(OSError):  # read_text says why a file cannot be read
        check_size(str(path), path.stat().st_size, TASK_FILE_BYTES)
    return read_text(path)


def new_text(path: Path) -> str:
    """What a file of this name holds before its first task."""
    if path.name == clawdboz.FILE_NAME:
        return clawdboz.EMPTY
    return pi_cron.EMPTY if _is_named_json(path) else ""


def parse_document(path: Path, text: str) -> Document:
    if not is_json(path, text):
        return SchedToml(path, text)
    return json_document(path, text, parse_json(text))


def is_json(path: Path, text: str) -> bool:
    """The name only decides where the content does not, so that the error is in the right terms."""
    if _is_named_json(path) and not text.strip():
        # An editor empties a file before it writes it, and that must not read as "no tasks".
        raise BadInput(f"The file is empty; delete it, or write {new_text(path).strip()} for no tasks.")
    return bool(_JSON_START.match(text)) or (_is_named_json(path) and not _TOML_START.match(text))


def json_document(path: Path, text: str, data: Any) -> Document:
    if job_list(data) is not None:
        raise BadInput("This is a job list of OpenClaw or Hermes; copy its jobs with `sched import`.")
    if isinstance(data, list):
        return pi_cron.PiCron(path, text, data)
    if isinstance(data, dict) and isinstance(data.get("tasks"), dict):
        return clawdboz.Clawdboz(path, text, data)
    raise BadInput(
        "This JSON is not a task file; write an array of tasks as pi-cron does, "
        "or an object whose 'tasks' maps ids to tasks as clawdboz does."
    )


def job_list(data: Any) -> list[Any] | None:
    """The jobs, if this is OpenClaw's or Hermes's list of them, with or without its wrapping."""
    if isinstance(data, dict):
        jobs = data.get("jobs")
        return jobs if isinstance(jobs, list) else None
    first = data[0] if isinstance(data, list) and data else None
    return data if isinstance(first, dict) and isinstance(first.get("schedule"), dict) else None


def _is_named_json(path: Path) -> bool:
    return path.suffix.lower() == ".json"
