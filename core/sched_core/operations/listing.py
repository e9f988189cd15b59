"""Looking at tasks."""

from typing import get_args

from sched_core.channels.registry import resolve_target
from sched_core.model.records import TaskRecord
from sched_core.model.task import TaskStatus
from sched_core.operations.catalog import Catalog
from sched_core.operations.checks import check_choice, check_range
from sched_core.operations.context import Context
from sched_core.operations.task_records import detailed_record, task_records


def list_tasks(
    context: Context, target: str | None, status: str | None, limit: int | None, offset: int
) -> list[TaskRecord]:
    context.access.require("list")
    check_choice("status", status, (*get_args(TaskStatus), "open"))
    check_range("limit", limit)
    check_range("offset", offset)
    if target is not None:
        context.access.check_spelt_targets([target], context.workspace.settings)
        target = resolve_target(target, context.workspace.settings, configured=False)
    with context.workspace.database.read() as tx:
        catalog = Catalog(context, tx)
        rows = catalog.listed(target=target, status=status, limit=None if limit is None else offset + limit)
        return task_records(catalog, rows[offset:])


def get_task(context: Context, reference: str) -> TaskRecord:
    context.access.require("list")
    with context.workspace.database.read() as tx:
        catalog = Catalog(context, tx)
        return detailed_record(catalog, catalog.find(reference))
