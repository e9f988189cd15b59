"""Reading and changing a task file, whatever its format."""

from collections.abc import Iterable, Sequence
from dataclasses import replace as replaced
from pathlib import Path
from typing import Any

from sched_core.model.errors import Conflict, NotFound, did_you_mean, quoted
from sched_core.taskfiles.clawdboz import Clawdboz, as_reminder
from sched_core.taskfiles.document import Document, highest_number, naming
from sched_core.taskfiles.editing import edit_file
from sched_core.taskfiles.entry import Keys, Progress, TaskFile
from sched_core.taskfiles.json_text import parse_json
from sched_core.taskfiles.locks import follow_lock, is_followed
from sched_core.taskfiles.parsing import is_json, job_list, load_text, parse_document
from sched_core.taskfiles.sched_toml import export_text

__all__ = [
    "add_entry",
    "change_entry",
    "export_text",
    "follow_lock",
    "is_followed",
    "read_for_import",
    "read_task_file",
    "remove_entry",
    "write_progress",
]


def read_task_file(path: Path) -> TaskFile:
    """Takes no lock and creates nothing."""
    text = load_text(path)
    with naming(path):
        return parse_document(path, text).read()


def read_for_import(path: Path) -> TaskFile:
    """The unfinished tasks of a task file or of another scheduler's job list."""
    text = load_text(path)
    with naming(path):
        data = parse_json(text) if is_json(path, text) else None
        if (jobs := job_list(data)) is not None:
            return _read_job_list(path, jobs, data if isinstance(data, dict) else {})
        file = parse_document(path, text).read()
    finished = {entry.id: entry.state for entry in file.entries if entry.state in ("completed", "failed")}
    notes = (f"{task_id}: skipped, as it has already {state}." for task_id, state in finished.items())
    entries = tuple(entry for entry in file.entries if entry.id not in finished)
    return replaced(file, entries=entries, notes=(*file.notes, *notes))


def _read_job_list(path: Path, jobs: list[Any], wrapping: Keys) -> TaskFile:
    from sched_core.taskfiles import hermes, openclaw

    if "hasMore" in wrapping or any(isinstance(job, dict) and "payload" in job for job in jobs):
        return openclaw.read(path, jobs, wrapping)
    return hermes.read(path, jobs)


def add_entry(
    path: Path,
    task_id: str | None,
    keys: Keys,
    *,
    replace: bool = False,
    has_agent: bool = False,
    former_ids: Iterable[str] = (),
) -> str:
    """Add a task, under a number past all `former_ids` if it has no id. A missing file's name tells its format."""
    last_former = highest_number(former_ids)

    def add(document: Document) -> str:
        name = task_id or str(max(document.last_number(), last_former) + 1)
        worded = _worded_for(document, keys, has_agent)
        if name not in document.ids():
            document.add(name, worded)
        else:
            document.replace(name, worded)
            if document.is_changed() and not replace:
                raise Conflict(f"The task {quoted(name)} exists and differs; give another id, or --replace.")
        return name

    return edit_file(path, add, create=True)


def change_entry(path: Path, task_id: str, changes: Keys, *, zone: str | None = None, has_agent: bool = False) -> None:
    """A value of None removes its key. `zone` is the task's, for a format that has no place for one."""

    def change(document: Document) -> None:
        implied = {"tz": zone} if isinstance(document, Clawdboz) else {}
        document.change(_known(document, task_id), {**implied, **_worded_for(document, changes, has_agent)})

    edit_file(path, change)


def remove_entry(path: Path, task_id: str) -> None:
    edit_file(path, lambda document: document.remove(_known(document, task_id)))


def write_progress(path: Path, updates: Sequence[Progress]) -> None:
    """Tell a clawdboz file how its tasks are doing, except those that were moved or removed meanwhile."""

    def record(document: Document) -> None:
        if isinstance(document, Clawdboz):
            document.record_progress(updates)

    if updates:
        edit_file(path, record)


def _worded_for(document: Document, keys: Keys, has_agent: bool) -> Keys:
    """Where there is an agent, a clawdboz file has no way to say that a text is only a message."""
    if has_agent and isinstance(document, Clawdboz) and keys.get("message"):
        return {**keys, "message": as_reminder(keys["message"])}
    return keys


def _known(document: Document, task_id: str) -> str:
    if task_id not in document.ids():
        hint = did_you_mean(task_id, document.ids())
        raise NotFound(f"There is no task {quoted(task_id)}{hint}; `sched ls -f` lists the file's tasks.")
    return task_id
