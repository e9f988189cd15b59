"""Locks that the system releases when their process dies, which makes them proof of life."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import BaseFileLock


def try_lock(path: Path, *, wait: float = 0) -> BaseFileLock | None:
    """Take the lock, or return None when another holds it for longer than `wait` seconds."""
    from filelock import FileLock, Timeout

    lock = FileLock(path, mode=0o600, thread_local=False)
    try:
        lock.acquire(timeout=wait, poll_interval=0.01)
    except Timeout:
        return None
    return lock


def is_locked(path: Path) -> bool:
    if not path.exists():
        return False
    # Another process that asks the same question holds the lock for an instant.
    lock = try_lock(path, wait=0.02)
    if lock:
        lock.release()
    return lock is None
