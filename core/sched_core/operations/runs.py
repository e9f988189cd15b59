"""Reading what runs did."""

from sched_core.model.errors import Forbidden, NotFound, quoted
from sched_core.model.records import RunRecord
from sched_core.operations.catalog import Catalog
from sched_core.operations.checks import check_range
from sched_core.operations.context import Context
from sched_core.operations.run_records import run_record
from sched_core.store import runs, tasks
from sched_core.store.database import Transaction
from sched_core.store.runs import RunRow


def list_runs(context: Context, reference: str | None, limit: int) -> list[RunRecord]:
    context.access.require("list")
    check_range("limit", limit)
    with context.workspace.database.read() as tx:
        catalog = Catalog(context, tx)
        if reference is not None:
            rows = runs.newest(tx, limit, key=key_of(catalog, reference))
        elif context.access.chats is None:
            rows = runs.newest(tx, limit, source=context.file)
        else:
            own = (run for row in catalog.listed() for run in runs.newest(tx, limit, key=row.task.key))
            rows = sorted(own, reverse=True)[:limit]
        return [run_record(tx, row) for row in rows]


def get_run(context: Context, run_id: int, *, full: bool = False) -> RunRecord:
    if "run" not in context.access.allow:
        context.access.require("list")
    with context.workspace.database.read() as tx:
        record = run_record(tx, visible_run(context, tx, run_id))
    log = context.workspace.home.run_log(run_id)
    if full and log.exists():
        context.access.require_owner()  # a log holds stderr, which is not for chats
        record["output"] = log.read_text("utf-8", errors="replace")
    return record


def look_at_run(context: Context, run_id: int) -> RunRecord:
    with context.workspace.database.read() as tx:
        return run_record(tx, visible_run(context, tx, run_id))


def visible_run(context: Context, tx: Transaction, run_id: int) -> RunRow:
    row = runs.get(tx, run_id) if 0 < run_id < 2**63 else None
    if row is None:
        raise NotFound(f"There is no run {quoted(run_id)}; 'sched log' lists them.")
    if context.access.chats is not None:
        owner = tasks.get(tx, row.task_key)
        if not owner or not context.access.sees(owner.task):
            raise Forbidden(f"The run {run_id} is not this chat's to see.")
    return row


def key_of(catalog: Catalog, reference: str) -> str:
    """For the owner, also that of a task that has been removed and has left runs."""
    try:
        return catalog.find(reference).task.key
    except NotFound:
        is_owner = catalog.context.access.chats is None and reference.isprintable()
        if is_owner and (key := runs.last_key_of(catalog.tx, reference.removeprefix("#"))):
            return key
        raise
