"""What handling each chat message once needs: one transaction for all of it, and each bot's place in its feed."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from sched_core.model.duration import DAY
from sched_core.model.errors import SchedError
from sched_core.store import counters
from sched_core.store.database import Connection, Database, Transaction

# Telegram keeps an update for a day, and after a quiet week numbers them afresh, perhaps lower.
_OFFSET_LIFETIME = 2 * DAY


class Lent(Database):
    """An open transaction in the place of its database: all that is written here commits with it, or not at all."""

    def __init__(self, database: Database, tx: Transaction) -> None:
        super().__init__(database.clock)
        self.name, self.is_shared = database.name, database.is_shared
        self._database = database
        self._tx = tx

    def read(self) -> AbstractContextManager[Transaction]:
        return nullcontext(self._tx)

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        self._tx.change("SAVEPOINT lent")
        try:
            yield self._tx
        except SchedError:  # a refusal; anything else ends the whole transaction
            self._tx.change("ROLLBACK TO SAVEPOINT lent")
            self._tx.change("RELEASE SAVEPOINT lent")
            raise
        self._tx.change("RELEASE SAVEPOINT lent")

    def check(self) -> None:
        self._database.check()

    def translate(self, sql: str) -> str:
        return self._database.translate(sql)

    def own_time(self, connection: Connection) -> float:
        return self._tx.now

    def _connect(self) -> Connection:
        raise AssertionError("a lent transaction has its connection")


def offset(tx: Transaction, bot: str) -> int | None:
    is_fresh = tx.now - (counters.get(tx, f"offset time of {bot}") or 0) < _OFFSET_LIFETIME
    return counters.get(tx, f"offset of {bot}") if is_fresh else None


def save_offset(tx: Transaction, bot: str, value: int) -> None:
    counters.put(tx, f"offset of {bot}", value)
    counters.put(tx, f"offset time of {bot}", int(tx.now))
