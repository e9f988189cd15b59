"""Carrying out a change to one task or several: all or nothing, and on record for `undo`."""

import shlex
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, TypeVar

from sched_core.model.errors import BadInput, NotFound, SchedError, quoted
from sched_core.model.language import say, spoken_language
from sched_core.model.records import TaskRecord
from sched_core.operations import file_changes
from sched_core.operations.catalog import Catalog
from sched_core.operations.context import Context
from sched_core.operations.records import detailed_record
from sched_core.store import changes, tasks
from sched_core.store.changes import Changed
from sched_core.store.database import Transaction
from sched_core.store.tasks import TaskRow
from sched_core.taskfiles.editing import Edit
from sched_core.when.describe import describe

Batch = TypeVar("Batch")

_TURN_SECONDS = 0.2
_REST_SECONDS = 0.12  # SQLite tries for a busy lock every 0.1 s at the slowest


class Step(NamedTuple):
    """What is to be done to one task. Words are read while it is planned, before any lock is taken."""

    carry_out: Callable[[Context, TaskRow], Changed]  # given the task as it is by then
    notes: list[str]  # carrying it out may add more
    in_file: bool = False  # it changes what the task's file says, and so stands outside the transaction
    edit: Edit | None = None  # of that file, which is saved before this is carried out


Plan = Callable[[Context, TaskRow], Step]
_HOLD_BACK = ("pause", "skip")  # whoever asks that nothing fire need not hear that no daemon would fire it


def change_one(context: Context, verb: str, reference: str, plan: Plan) -> TaskRecord:
    return change(context, verb, [find(context, reference)], plan)[0]


def change(context: Context, verb: str, rows: Sequence[TaskRow], plan: Plan) -> list[TaskRecord]:
    @contextmanager
    def naming(row: TaskRow) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            if len(rows) == 1:
                raise
            named = error.about(say("task {id}", id=quoted(row.task.id)))
            raise error.reworded(say("{error} Nothing was changed.", error=named), None) from None

    steps: dict[str, Step] = {}
    edits: dict[str, list[Edit]] = {}
    for row in rows:
        with naming(row):
            step = steps[row.task.key] = plan(context, row)
        if step.edit and row.task.source:
            edits.setdefault(row.task.source, []).append(naming(row)(step.edit))
    in_files = [row for row in rows if steps[row.task.key].in_file]
    in_store = [row for row in rows if not steps[row.task.key].in_file]
    done: dict[str, Changed] = {}
    with file_changes.rewritten(context, edits) as saved:
        for row in in_files:
            with naming(row):
                done[row.task.key] = steps[row.task.key].carry_out(context, saved.get(row.task.key, row))
        if in_store or has_store(context):
            with context.write() as ledger:
                tasks.lock(ledger.tx, [row.task.key for row in in_store])  # all at once, in the order that all take
                for row in in_store:
                    with naming(row):
                        current = locked(context, ledger.tx, row)
                        done[row.task.key] = steps[row.task.key].carry_out(context.within(ledger), current)
                remember(context, ledger.tx, verb, [done[key] for key in steps])
    with context.read() as tx:
        catalog = Catalog(context, tx)
        return [
            described(catalog, done[key], step.notes, advises=verb not in _HOLD_BACK) for key, step in steps.items()
        ]


def remember(context: Context, tx: Transaction, verb: str, changed: Sequence[Changed]) -> None:
    """A change to a file is noted too, so that `undo` refuses it and does not reach past it to an older one."""
    if changed := [each for each in changed if each.before != each.after]:
        if context.goes_on and (last := changes.newest(tx, context.access.caller)):
            whole = {each.row.task.key: each for each in changes.take(tx, last)}
            for each in changed:
                whole[each.row.task.key] = each._replace(before=whole.get(each.row.task.key, each).before)
            changed = [*whole.values()]
        changes.add(tx, context.access.caller, context.access.may_run_programs, verb, changed)


def in_turns(batches: Iterable[Batch]) -> Iterator[Batch]:
    """A daemon polls for SQLite's write lock, and would never find it free between batches that follow at once."""
    rested = time.monotonic()
    for batch in batches:
        if time.monotonic() - rested > _TURN_SECONDS:
            time.sleep(_REST_SECONDS)
            rested = time.monotonic()
        yield batch


@contextmanager
def telling_how_far(how_far: Callable[[], str | None], fix: str) -> Iterator[None]:
    """For work in several transactions: when it stops halfway, the error says so."""
    try:
        yield
    except (SchedError, KeyboardInterrupt) as error:
        if not (done := how_far()):
            raise
        cause = error if isinstance(error, SchedError) else say("Interrupted.")
        raise SchedError(say("{cause} {done}", cause=cause, done=done), fix, code="partly_done") from None


def has_store(context: Context) -> bool:
    """Someone who only edits files needs none."""
    return context.workspace.database.is_shared or context.workspace.home.database.exists()


def find(context: Context, reference: str) -> TaskRow:
    with context.read() as tx:
        return Catalog(context, tx).find(reference)


def locked(context: Context, tx: Transaction, found: TaskRow) -> TaskRow:
    """A task from a file that no daemon follows gets its row here, to keep its state in."""
    stored = tasks.lock(tx, [found.task.key]).get(found.task.key)
    if stored is None and found.task.source is None:
        raise NotFound(say("The task {id!r} has just been removed.", id=found.task.id))
    is_stale = stored and found.task.source and (stored.task != found.task or not stored.present)
    if stored is None or (is_stale and found.task.source not in Catalog(context, tx).followed):
        tasks.put(tx, found)
        return found
    return stored if found.task.source is None else replace(stored, task=found.task)


def described(catalog: Catalog, changed: Changed, notes: Sequence[str], *, advises: bool = True) -> TaskRecord:
    record = detailed_record(catalog, changed.row)
    if row := changed.after:
        advice = daemon_advice(catalog, row.task.source) if row.next_run and advises else None
        record["notes"] = [*notes, advice] if advice else list(notes)
        record["needs_daemon"] = advice is not None
        if (old := changed.before) and old.status != "invalid":
            record["before"] = describe(old.task.schedule, spoken_language())
    return record


def daemon_advice(catalog: Catalog, source: str | None) -> str | None:
    if source and source not in catalog.followed:
        path = shlex.quote(source) if catalog.context.access.chats is None else "FILE"  # only the owner's to know
        return say("No daemon is following this file; start one with: sched daemon -f {path}", path=path)
    if not all(each.is_stopping for each in catalog.daemons):
        return None
    return say("No daemon is running, so nothing will fire; start one with 'sched daemon' or 'sched service install'.")
