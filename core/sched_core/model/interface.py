"""The operations as one typed interface. `sched_core.connect()` returns a local or a remote one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from collections.abc import Sequence

    from sched_core.model.delivery import Attachment
    from sched_core.model.records import (
        AgendaRecord,
        DeliveryRecord,
        DryRunRecord,
        FindingRecord,
        PreviewRecord,
        RunRecord,
        SendRecord,
        SessionRecord,
        StatusRecord,
        TaskRecord,
    )
    from sched_core.model.task import Permission

SEND_TIMEOUT = 30.0


def as_list(words: Sequence[str]) -> list[str]:
    """A lone string is one item, not its letters."""
    return [words] if isinstance(words, str) else list(words)


class Sched(Protocol):
    """Every method raises a `SchedError` whose message can be shown as it is."""

    def add(self, /, when: str | None = None, *, replace: bool = False, **keys: object) -> TaskRecord:
        """Create a task from a sentence, from task keys, or from both."""

    def tasks(
        self,
        *,
        target: str | None = None,
        status: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[TaskRecord]:
        """Tasks, soonest first. `status` is a task status, or `open` for all but the completed ones."""

    def task(self, task_id: str) -> TaskRecord: ...

    def edit(self, task_id: str, /, **keys: object) -> TaskRecord:
        """Change the given keys. None puts a key back to its default; `enabled` pauses and resumes."""

    def remove(self, task_id: str) -> TaskRecord: ...

    def run(self, task_id: str) -> RunRecord:
        """Queue a run now, outside the schedule. `wait` sees it through."""

    def dry_run(self, task_id: str) -> DryRunRecord: ...

    def cancel(self, task_id: str) -> RunRecord:
        """Stop the task's active run, and return that run once it has ended."""

    def wait(self, run_id: int) -> RunRecord:
        """Wait for a run to end, then up to 30 s for its deliveries.

        An agent's turn gets back a run that stays queued, since that run may be waiting for the turn to end.
        """

    def wait_for_task(self, task_id: str) -> RunRecord:
        """Wait for the task's next scheduled run, as `wait` does."""

    def runs(self, task_id: str | None = None, *, limit: int = 20) -> list[RunRecord]:
        """Runs, newest first. A removed task's runs can still be read."""

    def get_run(self, run_id: int, *, full: bool = False) -> RunRecord:
        """One run. With `full`, `output` is its whole log instead of the tail."""

    def preview(self, when: str, *, start: str | None = None, tz: str | None = None, count: int = 5) -> PreviewRecord:
        """The times after `start` (default: now) of a task id, a phrase or a cron expression."""

    def agenda(self, *, start: str | None = None, tz: str | None = None, count: int = 20) -> list[AgendaRecord]:
        """The coming occurrences of all tasks, in order."""

    def send(
        self,
        text: str,
        *,
        targets: Sequence[str] = (),
        key: str | None = None,
        markdown: bool = False,
        attachments: Sequence[Attachment] = (),
        session_id: str | None = None,
        timeout: float = SEND_TIMEOUT,
    ) -> SendRecord:
        """Send now, and wait up to `timeout` seconds. Repeating a call with the same `key` is harmless."""

    def outbox(self, *, status: str | None = None, limit: int = 100) -> list[DeliveryRecord]:
        """Deliveries, newest first. `status` is a delivery status or `all`; by default, all but sent ones."""

    def retry_deliveries(self, ids: Sequence[str] = ()) -> list[DeliveryRecord]:
        """Send these deliveries again (none named: all that are undelivered), and wait up to 30 s."""

    def drop_delivery(self, delivery_id: str) -> DeliveryRecord: ...

    def sessions(self) -> list[SessionRecord]: ...

    def session(self, session_id: str) -> SessionRecord: ...

    def clear_session(self, session_id: str) -> SessionRecord: ...

    def allowed(self) -> list[Permission]:
        """What this caller may ask for: a turn's `allow` list, or everything."""

    def status(self) -> StatusRecord: ...

    def doctor(self) -> list[FindingRecord]:
        """What is misconfigured, as seen from the daemon's environment when one runs."""
