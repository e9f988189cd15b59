"""Who may follow a task file, and who may change it just now."""

from __future__ import annotations

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sched_core.model.errors import SchedError, Unavailable
from sched_core.settings.locks import is_locked, try_lock

if TYPE_CHECKING:
    from filelock import BaseFileLock

_EDIT_WAIT_SECONDS = 60
_FOLLOW_WAIT_SECONDS = 0.1  # `is_followed` holds the lock for an instant


def follow_lock(path: Path) -> BaseFileLock | None:
    """The right to run this file's tasks, or None when another daemon has it."""
    try:
        return try_lock(_follow_lock_path(path), wait=_FOLLOW_WAIT_SECONDS)
    except OSError as error:
        raise _cannot_lock(path, error) from None


def is_followed(path: Path) -> bool:
    try:
        return is_locked(_follow_lock_path(path))
    except OSError as error:
        raise _cannot_lock(path, error) from None


def _follow_lock_path(path: Path) -> Path:
    """In no home, so that two homes share it, and not beside the file, whose folder may be read-only."""
    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]
    return Path(tempfile.gettempdir(), f"sched-follow-{name}.lock")


def _cannot_lock(path: Path, error: OSError) -> SchedError:
    return SchedError(
        f"Cannot use {_follow_lock_path(path)} ({error.strerror}); "
        f"delete it unless another user's daemon follows {path}."
    )


@contextmanager
def edit_lock(path: Path) -> Iterator[None]:
    """Held for one change. It lies beside the file, since an agent's shell may have its own temp folder."""
    real = path.resolve()
    lock_path = real.with_name(f".{real.name}.lock")
    lock = try_lock(lock_path, wait=_EDIT_WAIT_SECONDS)
    if lock is None:
        raise Unavailable(f"Another process has been changing {path} for a minute; try again.")
    try:
        yield
    finally:
        # Removed while still held: filelock sends a waiter that gets the removed file round again.
        with suppress(OSError):
            lock_path.unlink()
        lock.release()
