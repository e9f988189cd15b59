"""Ending runs. One transaction records the outcome, writes the session's turns and queues the deliveries."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sched_core.engine import events
from sched_core.engine.ledger import Ledger
from sched_core.engine.notices import notice
from sched_core.model.limits import RUN_OUTPUT_CHARACTERS
from sched_core.model.run import FAILED, SUCCEEDED, RunStatus, Usage
from sched_core.model.session import Turn, TurnSource
from sched_core.store import claims, tasks
from sched_core.store.claims import ActiveRun
from sched_core.store.tasks import TaskRow

_HARMLESS_RETRIES = 2
_LONGEST_DOUBLING = 30


@dataclass(frozen=True, slots=True)
class Result:
    status: RunStatus
    exit_code: int | None = None
    output: str | None = None
    error: str | None = None
    text: str | None = None  # what the targets get
    asked: str | None = None  # what the agent was asked, as its session remembers it
    usage: Usage | None = None
    digest: str | None = None  # of the output that only_changes compares
    is_harmless_to_repeat: bool = False


def end_runs(ledger: Ledger, owner: str | None, results: Sequence[tuple[ActiveRun, Result]]) -> None:
    """End those that are still `owner`'s (None: still queued). Runs that shared a turn come together."""
    tx = ledger.tx
    rows = tasks.lock(tx, [run.task.key for run, _ in results])
    has_told = False  # one notice of failure serves a whole merged turn
    for run, result in results:
        if not claims.lock(tx, run.id, owner):
            continue
        row = rows.get(run.task.key)
        tail = result.output[-RUN_OUTPUT_CHARACTERS:] if result.output else None
        claims.note_attempt(tx, run.id, result.exit_code, tail, result.error, result.usage)
        if row and (again_at := _retry_time(run, result, row, tx.now)):
            claims.queue_again(tx, run.id, again_at)
            ledger.events.append(events.Event("retrying", run.task, run.id, f" later: {result.error}"))
            continue
        claims.finish(tx, run.id, result.status)
        ledger.events.append(events.ended(run.task, run.id, result.status, result.exit_code, result.error))
        _pass_on(ledger, run, result)
        if result.status in FAILED and not (row and row.troubled) and not (has_told and run.task.is_heartbeat):
            kind = "unanswered" if run.chat_message else "failed"
            ledger.deliver(run.task, run.id, run.scheduled_at, notice(kind, run.task, reason=result.error))
            has_told = True
            row = row and replace(row, troubled=True)
        if row:
            tasks.put_state(tx, _with_outcome(ledger, row, run, result))


def _retry_time(run: ActiveRun, result: Result, row: TaskRow, now: float) -> float | None:
    retries = run.task.retries
    if retries is None:  # whoever started a manual run is waiting, and would rather hear at once
        retries = _HARMLESS_RETRIES if result.is_harmless_to_repeat and not run.manual else 0
    if result.status != "failed" or run.attempts > retries or not row.present:
        return None
    again_at = now + run.task.retry_delay * 2.0 ** min(run.attempts - 1, _LONGEST_DOUBLING)
    return again_at if row.next_run is None or again_at < row.next_run else None


def _pass_on(ledger: Ledger, run: ActiveRun, result: Result) -> None:
    task, now = run.task, ledger.tx.now
    if not result.text:
        return
    ledger.deliver(task, run.id, run.scheduled_at, result.text, markdown=task.markdown or task.action == "prompt")
    if task.action == "command":
        ledger.join_chats(task, result.text, "command")
    elif session := task.session_id:
        source: TurnSource = "chat" if run.chat_message else "heartbeat" if task.is_heartbeat else "prompt"
        if result.asked:
            ledger.turns.append((session, Turn("user", result.asked, source, now)))
        ledger.turns.append((session, Turn("assistant", result.text, source, now)))


def _with_outcome(ledger: Ledger, row: TaskRow, run: ActiveRun, result: Result) -> TaskRow:
    if result.status in SUCCEEDED:
        return replace(ledger.succeeded(row, run.id, run.scheduled_at), digest=result.digest)
    if result.status not in FAILED:
        return row
    row = replace(row, failures=row.failures + 1)
    if row.task.schedule.at is not None:
        return replace(row, status="failed") if row.status == "completed" else row
    limit = row.task.failures_before_pause
    if limit and row.failures >= limit and row.status == "pending":
        ledger.deliver(row.task, run.id, run.scheduled_at, notice("paused", row.task, failures=row.failures))
        problem = f"Paused after {row.failures} failures in a row; mend the cause, then resume it."
        ledger.events.append(events.Event("paused", row.task, run.id, f": {problem}"))
        return replace(row, status="paused", problem=problem, next_run=None)
    return row
