"""Reading and replacing the files that people also edit by hand."""

import os
from pathlib import Path

from sched_core.model.errors import BadInput


def read_text(path: Path) -> str:
    """The file's text, without a byte-order mark and with its line endings as they are."""
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput(f"{path} is in another encoding than UTF-8; save it as UTF-8.") from None
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file behind any symlink, keeping its permissions. A new file is the owner's alone."""
    import shutil
    import tempfile

    path = path.resolve()
    handle, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(handle)
        if path.exists():
            shutil.copymode(path, temporary)
        Path(temporary).replace(path)
    finally:
        Path(temporary).unlink(missing_ok=True)


def fingerprint(path: Path) -> tuple[int, int, int] | None:
    """Changes whenever the file is saved, also by a rename over it; None while the file is missing."""
    try:
        stat = path.stat()
    except OSError:
        return None
    return stat.st_mtime_ns, stat.st_size, stat.st_ino
