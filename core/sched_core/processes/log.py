"""A run's log file."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from io import FileIO
from pathlib import Path
from typing import Self

from sched_core.model import limits
from sched_core.settings.secrets import MASK

_STDOUT = 1
_TAIL_BYTES = 8 * limits.RUN_OUTPUT_CHARACTERS  # ample, so that a secret at the start of what is kept is still whole


def decode_output(data: bytes | bytearray) -> str:
    return data.decode(errors="replace").replace("\0", "\ufffd")


class RunLog:
    """Appends to `path` with secrets masked, up to the limit. A log that cannot be written fails nothing."""

    def __init__(self, path: Path, secrets: Sequence[str]) -> None:
        self._path = path
        self._secrets = sorted((os.fsencode(secret) for secret in secrets if secret), key=len, reverse=True)
        self._any_secret = re.compile(b"|".join(map(re.escape, self._secrets)) or b"(?!)")
        self._held: dict[int, bytes] = {}
        self._file: FileIO | None = None
        self._size = 0
        self._tail = b""

    @property
    def tail(self) -> str:
        """How stdout ended, unmasked: for a run that says more than the limits hold, or is stopped midway."""
        return decode_output(self._tail)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.flush()
        if self._file:
            with suppress(OSError):
                self._file.close()
            self._file = None

    def write(self, data: bytes, stream: int = _STDOUT) -> None:
        """Each `stream` is masked by itself, since another's output may arrive in the middle of a secret."""
        if stream == _STDOUT:
            self._tail = (self._tail + data[-_TAIL_BYTES:])[-_TAIL_BYTES:]
        if self._size > limits.RUN_LOG_BYTES:
            return
        data = self._held.pop(stream, b"") + data
        settled = self._settled_length(data)
        self._held[stream] = data[settled:]
        self._append(self.mask(data[:settled]))

    def flush(self) -> None:
        """Write what was held back because it might have become a secret."""
        self._append(b"".join(map(self.mask, self._held.values())))
        self._held.clear()

    def mask(self, data: bytes) -> bytes:
        return self._any_secret.sub(MASK.encode(), data) if self._secrets else data

    def _settled_length(self, data: bytes) -> int:
        """How much of `data` is masked the same whatever follows it."""
        settled = min((_unfinished_at(data, secret) for secret in self._secrets), default=len(data))
        if settled < len(data):
            for found in self._any_secret.finditer(data):
                if found.start() < settled < found.end():
                    return found.end()
        return settled

    def _append(self, data: bytes) -> None:
        if not data:
            return
        with suppress(OSError):
            if self._file is None:
                self._file = FileIO(self._path, "a", opener=lambda path, flags: os.open(path, flags, 0o600))
                self._size = self._file.tell()
            room = limits.RUN_LOG_BYTES - self._size
            if room < 0:
                return
            if len(data) > room:
                notice = f"\n[The log was cut here, at {limits.RUN_LOG_BYTES // limits.MIB} MiB.]\n"
                data = data[:room] + notice.encode()
            self._size += self._file.write(data)


def _unfinished_at(data: bytes, secret: bytes) -> int:
    """Where the end of `data` begins to spell `secret` without finishing it; else the length of `data`."""
    start = max(0, len(data) - len(secret) + 1)
    while (start := data.find(secret[0], start)) >= 0:
        if secret.startswith(data[start:]):
            return start
        start += 1
    return len(data)
