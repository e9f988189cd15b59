"""A task file's tasks as the store's rows. The file owns the definitions; the rows add how far each has come."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from sched_core.agents.registry import default_agent
from sched_core.model.duration import MINUTE
from sched_core.model.errors import BadInput
from sched_core.model.instant import iso
from sched_core.model.schedule import Schedule
from sched_core.model.task import Task
from sched_core.settings.config import Settings
from sched_core.store import tasks
from sched_core.store.database import Database, Transaction, in_batches
from sched_core.store.tasks import TaskRow
from sched_core.taskfiles.entry import Entry, Progress, State, TaskFile
from sched_core.taskfiles.formats import read_task_file
from sched_core.tasks.building import bind, draft, with_text_as_action
from sched_core.tasks.placing import anchored, check_session, fires_alike, redefined, scheduled_after
from sched_core.tasks.spec import check_keys
from sched_core.when.times import check_schedule

# A time that passed between the save and the daemon's look at the file is not a past time.
_NOTICE_SECONDS = 5
_INSTANT = 0.001


@dataclass(frozen=True, slots=True)
class FileTask:
    task: Task
    problem: str | None = None  # affects this task alone
    state: State | None = None


@dataclass(frozen=True, slots=True)
class LoadedFile:
    source: str
    tasks: tuple[FileTask, ...]
    fired_through: float | None
    notes: tuple[str, ...]

    @property
    def warnings(self) -> set[str]:
        return {
            *self.notes,
            *(f"task {item.task.id!r}: {item.problem}" for item in self.tasks if item.problem),
        }

    @property
    def essence(self) -> dict[str, object]:
        """Equal for two saves that mean the same, and before and after sched's own write-back."""
        return {item.task.id: (_on_its_grid(item), item.problem) for item in self.tasks}


def _on_its_grid(item: FileTask) -> Task:
    schedule = item.task.schedule
    if item.state is None or schedule.every is None or schedule.start is None:
        return item.task
    return replace(item.task, schedule=replace(schedule, start=round(schedule.start % schedule.every.total_seconds, 2)))


def draft_entry(file: TaskFile, entry: Entry, settings: Settings, now: float) -> Task:
    keys = dict(entry.keys)
    try:
        if (text := keys.pop("text", None)) is not None:
            keys = with_text_as_action(keys, text, prompt=bool(keys.get("agent") or default_agent(settings)))
        task = draft(entry.id, check_keys(keys), settings)
        check_schedule(task.schedule, now)
    except BadInput as error:
        raise type(error)(f"{file.path}: task {entry.id!r}: {error}") from None
    return task


def load_file(source: str, settings: Settings, now: float) -> LoadedFile:
    """Raises BadInput when the file's syntax or schema is wrong."""
    file = read_task_file(Path(source))
    loaded = tuple(_file_task(file, entry, settings, now) for entry in file.entries)
    return LoadedFile(source, loaded, file.fired_through, file.notes)


def _file_task(file: TaskFile, entry: Entry, settings: Settings, now: float) -> FileTask:
    source, folder = str(file.path), str(file.path.parent)
    task = Task(entry.id, Schedule(settings.zone), message=str(entry.keys.get("text", "")), source=source)
    if entry.problem:
        return FileTask(task, entry.problem)
    try:
        task = replace(draft_entry(file, entry, settings, now), source=source, added_in=folder)
    except BadInput as error:
        if entry.state is None:
            raise
        return FileTask(task, str(error))  # a bot writes such files, and one bad record must not stop the rest
    if task.cwd == folder:
        task = replace(task, cwd=None)
    try:
        return FileTask(bind(task, settings), state=entry.state)
    except BadInput as error:
        return FileTask(task, str(error), entry.state)


def mirrored(tx: Transaction, file: LoadedFile, item: FileTask, previous: TaskRow | None, now: float) -> TaskRow:
    task = anchored(tx, item.task, now, previous.task if previous else None)
    row = redefined(previous, task) if previous else TaskRow(task)
    if item.state in ("completed", "failed"):
        return replace(row, status=item.state, problem=None, next_run=None)
    if problem := item.problem or _session_problem(tx, task):
        return replace(row, status="invalid", problem=problem, next_run=None)
    if previous and previous.problem and previous.status == "paused" and previous.task == task:
        return row  # sched paused it, and nobody has mended it since
    if item.state:
        return _owed(row, item.state)
    if previous and previous.next_run is not None and fires_alike(previous.task, task):
        if previous.next_run > (file.fired_through or 0):
            return row
        return scheduled_after(row, file.fired_through or 0)
    row = scheduled_after(row, max(_looking_from(task.schedule, now), file.fired_through or 0))
    if row.next_run is None and task.schedule.at is not None and not _has_fired(row, task.schedule.at):
        problem = f"Its time, {iso(task.schedule.at, task.schedule.tz)}, is past; give a later 'at'."
        return replace(row, status="invalid", problem=problem)
    return row


def _session_problem(tx: Transaction, task: Task) -> str | None:
    try:
        check_session(tx, task)
    except BadInput as clash:
        return str(clash)
    return None


def _has_fired(row: TaskRow, instant: float) -> bool:
    return row.fired_through is not None and row.fired_through >= instant


def _owed(row: TaskRow, state: State) -> TaskRow:
    """In a file that tracks states, a pending time runs however late, and a running one is spent."""
    due = file_time(row.task)
    if state == "pending":
        return scheduled_after(row, due - _INSTANT)
    if row.fired_through is None or row.fired_through < due:
        row = replace(row, failures=row.failures + 1)  # whoever started it never said how it ended
    return scheduled_after(row, due)


def _looking_from(schedule: Schedule, now: float) -> float:
    """A cron task that matches the current minute runs now, as its user expects from pi-cron."""
    if schedule.cron and all(len(expression.split()) <= 5 for expression in schedule.cron):
        return now - now % MINUTE - _INSTANT
    return now - _NOTICE_SECONDS if schedule.at is not None else now


def file_time(task: Task) -> float:
    return task.schedule.at or task.schedule.start or 0


def sync(database: Database, file: LoadedFile) -> None:
    """Bring the rows in line with the file, a few at a time, so that other tasks stay on time."""
    with database.read() as tx:
        now, known = tx.now, tasks.ids(tx, file.source)
    for batch in in_batches(file.tasks, 100):
        with database.read() as tx:  # most of a long file is as it was, and needs no lock to see that
            stale = [item for item in batch if _differs(tx, file, item, now)]
        if stale:
            with database.write() as tx:
                before = tasks.lock(tx, [item.task.key for item in stale])
                for item in stale:
                    tasks.put(tx, mirrored(tx, file, item, before.get(item.task.key), now))
    gone = set(known) - {item.task.id for item in file.tasks}
    for batch in in_batches(gone):
        with database.write() as tx:
            for row in tasks.lock(tx, [f"{file.source}#{task_id}" for task_id in batch]).values():
                tasks.put_state(tx, replace(row, present=False, next_run=None))


def _differs(tx: Transaction, file: LoadedFile, item: FileTask, now: float) -> bool:
    previous = tasks.get(tx, item.task.key)
    return previous is None or mirrored(tx, file, item, previous, now) != previous


def unrecorded_progress(file: LoadedFile, rows: Mapping[str, TaskRow], active: Mapping[str, object]) -> list[Progress]:
    """What a file that tracks states does not say yet."""
    updates = []
    for item in file.tasks:
        row = rows.get(item.task.id)
        if item.state not in ("pending", "running") or row is None or row.status == "invalid":
            continue
        due, next_time = file_time(item.task), None
        state: State = "pending"
        if item.task.key in active and _has_fired(row, due):
            state = "running"
        elif row.status in ("completed", "failed"):
            state = row.status
        elif item.task.schedule.every and row.next_run and row.next_run > due + _INSTANT:
            next_time = row.next_run
        if state != item.state or next_time:
            updates.append(Progress(item.task.id, due, state, next_time))
    return updates
