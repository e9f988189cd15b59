"""Import, export, and moving the whole store to PostgreSQL."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from sched_core.channels.registry import resolve_target
from sched_core.model.errors import BadInput, Conflict
from sched_core.model.records import ImportRecord
from sched_core.model.target import Target
from sched_core.model.task import Task
from sched_core.operations.catalog import Catalog
from sched_core.operations.changing import place
from sched_core.operations.context import Context
from sched_core.settings.config import Settings
from sched_core.settings.files import source_of
from sched_core.store import tasks
from sched_core.store.copying import copy_store
from sched_core.store.opening import open_database
from sched_core.taskfiles import formats
from sched_core.taskfiles.entry import Entry, TaskFile
from sched_core.tasks.building import bind
from sched_core.tasks.keys import for_file, task_keys
from sched_core.tasks.mirror import draft_entry
from sched_core.tasks.spec import check_id
from sched_core.when.times import next_time

Progress = Callable[[int, int], None]  # steps done, and steps in all
_PROGRESS_EVERY = 200


class _OnlyLooking(Exception):
    """Rolls a dry run back."""


def import_file(
    context: Context, path: Path, *, dry_run: bool, replacing: bool, progress: Progress | None
) -> ImportRecord:
    workspace, source = context.workspace, source_of(path)
    if source in workspace.configured_files or formats.is_followed(Path(source)):
        raise Conflict(f"{path} is a followed file, so its tasks would fire twice; stop following it first.")
    file, now = formats.read_for_import(Path(source)), workspace.now()
    record = ImportRecord(added=[], unchanged=[], notes=list(file.notes), dry_run=dry_run)
    steps = iter(range(1, 2 * len(file.entries) + 1))

    def step() -> None:
        if (done := next(steps)) % _PROGRESS_EVERY == 0 and progress:
            progress(done, 2 * len(file.entries))

    carried = []
    for entry in file.entries:
        step()
        if task := _carry_over(file, entry, workspace.settings, now, record["notes"]):
            carried.append(task)
    if dry_run and not workspace.database.is_shared and not workspace.home.database.exists():
        record["added"] = [task.id for task in carried]
        return record
    with suppress(_OnlyLooking), workspace.database.write() as tx:
        for task in carried:
            step()
            try:
                is_new = place(context, tx, task, now, replacing=replacing)[1]
            except BadInput as error:
                raise type(error)(f"{path}: task {task.id!r}: {error} Nothing was imported.") from None
            (record["added"] if is_new else record["unchanged"]).append(task.id)
        if dry_run:
            raise _OnlyLooking
    record["notes"] = list(dict.fromkeys(record["notes"]))
    return record


def _carry_over(file: TaskFile, entry: Entry, settings: Settings, now: float, notes: list[str]) -> Task | None:
    if entry.problem:
        notes.append(f"{entry.id}: skipped. {entry.problem}")
        return None
    task = draft_entry(file, entry, settings, now)
    if next_time(task.schedule, now, seed=task.id) is None:
        notes.append(f"{entry.id}: skipped, as its time is past.")
        return None
    if "text" in entry.keys and task.message is not None:
        notes.append(f"{entry.id}: no agent is configured, so its text becomes a message.")
    is_foreign = file.format != "sched"  # its author could not have known this home's channels
    if is_foreign:
        task = replace(task, targets=tuple(_nearest_target(task, text, settings, notes) for text in task.targets))
    if task.cwd == str(file.path.parent):
        task = replace(task, cwd=None, added_in=task.cwd)
    try:
        return bind(replace(task, id=check_id(task.id)), settings, configured=not is_foreign)
    except BadInput as error:
        raise type(error)(f"{file.path}: task {entry.id!r}: {error} Nothing was imported.") from None


def _nearest_target(task: Task, text: str, settings: Settings, notes: list[str]) -> str:
    try:
        target = resolve_target(text, settings, configured=False)
    except BadInput as error:
        notes.append(f"{task.id}: delivers to {settings.default_target!r} in place of {text!r}. {error}")
        return settings.default_target
    if (channel := Target.from_canonical(target).channel) not in settings.channels:
        notes.append(f"The channel {channel!r} is not configured yet; add it with 'sched channel add {channel}'.")
    return target


def export(context: Context) -> str:
    """The stored tasks, or with a file that file's, less those that will never run again."""
    with context.workspace.database.read() as tx:
        rows = Catalog(context, tx).unstored if context.file else tasks.listed(tx, tasks.STORED)
    exported = []
    for row in rows:
        if row.status in ("pending", "paused"):
            folder = None if row.task.message is not None else row.task.folder or str(Path.home())
            task = replace(row.task, cwd=folder, enabled=row.status == "pending")
            exported.append({"id": task.id} | for_file(task_keys(task)))
    return context.workspace.secrets.redact(formats.export_text(exported))


def copy_database(context: Context, url: str) -> dict[str, int]:
    home = context.workspace.home
    if not home.database.exists():
        raise BadInput(f"There is no {home.database} to copy; give the right --home.")
    if home.has_daemon():
        raise Conflict("The daemon is still running, and the copy would miss its changes; stop it first.")
    with closing(open_database(home, None)) as origin, closing(open_database(home, url)) as destination:
        if not destination.is_shared:
            raise BadInput("Give the URL of a PostgreSQL database to copy to.")
        origin.check()
        return copy_store(origin, destination)
