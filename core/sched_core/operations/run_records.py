"""Runs and deliveries as the records that callers get."""

from sched_core.model.instant import iso, optional_iso
from sched_core.model.records import DeliveryRecord, RunRecord, UsageRecord
from sched_core.store import deliveries
from sched_core.store.database import Transaction
from sched_core.store.deliveries import DeliveryRow
from sched_core.store.runs import RunRow


def delivery_record(row: DeliveryRow, tz: str) -> DeliveryRecord:
    return DeliveryRecord(
        id=row.id,
        target=row.target,
        status=row.status,
        attempts=row.attempts,
        error=row.error,
        preview=row.preview,
        task=row.task_id,
        created_at=iso(row.created_at, tz),
        next_attempt_at=iso(max(row.retry_at or 0, row.created_at), tz) if row.status == "queued" else None,
    )


def run_record(tx: Transaction, row: RunRow) -> RunRecord:
    usage = UsageRecord(input_tokens=row.input_tokens or 0, output_tokens=row.output_tokens or 0)
    return RunRecord(
        id=row.id,
        task=row.task_id,
        status=row.status,
        manual=bool(row.manual),
        scheduled_at=iso(row.scheduled_at, row.tz),
        started_at=optional_iso(row.started_at, row.tz),
        finished_at=optional_iso(row.finished_at, row.tz),
        attempts=row.attempts,
        exit_code=row.exit_code,
        output=row.output,
        error=row.error,
        count=row.occurrences,
        usage=None if row.input_tokens is None else usage,
        deliveries=[delivery_record(delivery, row.tz) for delivery in deliveries.of_run(tx, row.id)],
    )
