"""What one transaction has to say to chats, sessions and the log, written together at its end."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from sched_core.engine.events import Event
from sched_core.engine.notices import notice
from sched_core.model.delivery import Delivery
from sched_core.model.instant import iso
from sched_core.model.session import Turn, TurnSource
from sched_core.model.task import Task
from sched_core.store import deliveries, sessions
from sched_core.store.database import Database, Transaction
from sched_core.store.tasks import TaskRow


class Ledger:
    def __init__(self, tx: Transaction) -> None:
        self.tx = tx
        self.deliveries: list[Delivery] = []
        self.turns: list[tuple[str, Turn]] = []
        self.events: list[Event] = []

    def deliver(self, task: Task, run: int, scheduled_at: float, text: str, *, markdown: bool = False) -> None:
        due = iso(scheduled_at, task.schedule.tz)
        self.deliveries += [
            Delivery(deliveries.new_id(), target, text, markdown, (), task.id, run, due) for target in task.targets
        ]

    def join_chats(self, task: Task, text: str, source: TurnSource) -> None:
        self.turns += [(target, Turn("assistant", text, source, self.tx.now)) for target in task.targets]

    def succeeded(self, row: TaskRow, run: int, scheduled_at: float) -> TaskRow:
        """End the task's streak of trouble, telling those who heard of it."""
        if row.troubled:
            self.deliver(row.task, run, scheduled_at, notice("recovered", row.task))
        if row.troubled or row.failures:
            status = "completed" if row.status == "failed" else row.status
            return replace(row, failures=0, troubled=False, status=status)
        return row


@contextmanager
def open_ledger(database: Database) -> Iterator[Ledger]:
    with database.write() as tx:
        ledger = Ledger(tx)
        yield ledger
        deliveries.add(tx, ledger.deliveries)
        sessions.append(tx, ledger.turns)
    for event in ledger.events:
        event.log()
