"""Moving a whole store from SQLite to PostgreSQL."""

from sched_core.model.errors import Conflict
from sched_core.store.database import Database, Transaction, marks

# Each table, with its generated key if it has one. Processes stay behind with their machine.
_TABLES = {
    "counters": None,
    "workers": None,
    "tasks": "seq",
    "task_targets": None,
    "runs": "id",
    "queues": None,
    "deliveries": "seq",
    "attachments": None,
    "sessions": None,
    "turns": "seq",
    "inbound": None,
}


def copy_store(source: Database, destination: Database) -> dict[str, int]:
    """All or nothing. Returns how many rows each table has."""
    with source.read() as origin, destination.write() as copy:
        copy.change(f"LOCK TABLE {', '.join(_TABLES)} IN EXCLUSIVE MODE")
        if any(copy.one(f"SELECT 1 FROM {table} LIMIT 1") for table in _TABLES):
            raise Conflict(f"The database {destination.name} is in use already; copy into an empty one.")
        return {table: _copy_table(origin, copy, table, key) for table, key in _TABLES.items()}


def _copy_table(origin: Transaction, copy: Transaction, table: str, generated_key: str | None) -> int:
    page = 1 if table == "attachments" else 200
    copied = last = 0
    while rows := origin.all(f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT ?", last, page):
        values = [value for row in rows for value in row[1:]]
        copy.change(f"INSERT INTO {table} VALUES {', '.join(marks(row[1:]) for row in rows)}", *values)
        copied, last = copied + len(rows), rows[-1][0]
    if generated_key and (used := origin.value("SELECT seq FROM sqlite_sequence WHERE name = ?", table)):
        copy.all("SELECT setval(pg_get_serial_sequence(?, ?), ?)", table, generated_key, used)
    return copied
