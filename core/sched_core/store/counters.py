"""Numbers that are remembered by name: the last task id, a bot's update offset."""

from sched_core.store.database import Transaction


def get(tx: Transaction, name: str) -> int | None:
    value: int | None = tx.value("SELECT value FROM counters WHERE name = ?", name)
    return value


def put(tx: Transaction, name: str, value: int) -> None:
    tx.change("INSERT INTO counters VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = ?", name, value, value)


def add(tx: Transaction, name: str, amount: int) -> int:
    """Also locks the counter until the transaction ends, even when `amount` is 0."""
    value: int = tx.value(
        "INSERT INTO counters VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = counters.value + ? "
        "RETURNING value",
        *(name, amount, amount),
    )
    return value
