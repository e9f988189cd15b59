"""The one way that a task file is changed: lock it, read it afresh, edit it, check it and replace it."""

import codecs
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from sched_core.model.errors import BadInput, SchedError, Unavailable
from sched_core.model.limits import TASK_FILE_BYTES, check_size
from sched_core.settings.files import fingerprint, write_atomically
from sched_core.taskfiles.document import Document, naming
from sched_core.taskfiles.locks import edit_lock
from sched_core.taskfiles.parsing import load_text, new_text, parse_document

Result = TypeVar("Result")

_ATTEMPTS = 10


def edit_file(path: Path, edit: Callable[[Document], Result], *, create: bool = False) -> Result:
    """Save what `edit` does to the document, if anything. It may be called more than once."""
    if not path.resolve().parent.is_dir():
        raise BadInput(f"The folder of {path} does not exist; create it, or correct the path.")
    try:
        with edit_lock(path):
            for _ in range(_ATTEMPTS):
                seen = fingerprint(path)
                result, content = _edited(path, edit, is_new=create and seen is None)
                if content is None:
                    return result
                # Editors and clawdboz's own script take no lock, so start again if one has just saved.
                if fingerprint(path) == seen:
                    write_atomically(path, content)
                    return result
    except OSError as error:
        raise SchedError(f"Cannot change {path}: {error.strerror}.") from None
    raise Unavailable(f"Another program keeps saving {path}; try again.")


def _edited(path: Path, edit: Callable[[Document], Result], *, is_new: bool) -> tuple[Result, bytes | None]:
    text = new_text(path) if is_new else load_text(path)
    newline = "\r\n" if 0 < text.count("\r\n") == text.count("\n") else "\n"
    with naming(path):
        document = parse_document(path, text.replace(newline, "\n"))
        result = edit(document)
        if not document.is_changed():
            return result, None
        text = document.text().replace("\n", newline)
        parse_document(path, text)  # never save what would not load
    mark = codecs.BOM_UTF8 if not is_new and _has_byte_order_mark(path) else b""
    content = mark + text.encode(errors="backslashreplace")  # JSON may hold half of a surrogate pair
    check_size(str(path), len(content), TASK_FILE_BYTES)
    return result, content


def _has_byte_order_mark(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8
