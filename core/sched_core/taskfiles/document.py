"""The interface that every editable format has, and the rules that they share."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

from sched_core.model.errors import BadInput, quoted
from sched_core.taskfiles.entry import Keys, TaskFile


class Document(ABC):
    """A parsed file. An edit changes it in memory only, and `text` is then what to save."""

    format: ClassVar[str]
    path: Path

    @abstractmethod
    def read(self) -> TaskFile: ...

    @abstractmethod
    def ids(self) -> Collection[str]: ...

    @abstractmethod
    def add(self, task_id: str, keys: Keys) -> None: ...

    @abstractmethod
    def replace(self, task_id: str, keys: Keys) -> None: ...

    @abstractmethod
    def change(self, task_id: str, changes: Keys) -> None: ...

    @abstractmethod
    def remove(self, task_id: str) -> None: ...

    @abstractmethod
    def is_changed(self) -> bool: ...

    @abstractmethod
    def text(self) -> str: ...

    def last_number(self) -> int:
        return highest_number(self.ids())

    def resolve(self, cwd: str) -> str:
        return os.path.normpath(self.path.absolute().parent / cwd)

    def cannot_hold(self, what: str, advice: str = "leave it out") -> BadInput:
        return BadInput(f"A {self.format} file cannot hold {what}; {advice}, or use a TOML file.")

    def refuse_others(self, keys: Keys, held: Collection[str], implied: Keys) -> None:
        """Refuse each key that the format has no place for, unless it says what the format does anyway."""
        for key, value in keys.items():
            if key not in held and value is not None and value != implied.get(key):
                raise self.cannot_hold(f"the key {key!r}")


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Start any refusal with where it happened: the file, or the task."""
    try:
        yield
    except BadInput as refusal:
        raise type(refusal)(f"{place}: {refusal}") from None


def highest_number(ids: Iterable[str]) -> int:
    return max((int(name) for name in ids if name.isdecimal() and len(name) < 19), default=0)


def index_by_id(records: Iterable[object]) -> dict[str, int]:
    """Each record's position by its id, which must be there and be its own."""
    positions: dict[str, int] = {}
    for position, record in enumerate(records):
        if not isinstance(record, dict):
            raise BadInput(f"Task number {position + 1} is {quoted(record)}; write it as keys and values.")
        given = record.get("id")
        task_id = str(given).strip().removeprefix("#") if type(given) in (str, int) else ""
        if not task_id or not task_id.isprintable():
            found = "no 'id'" if given is None else f"the bad 'id' {quoted(given)}"
            raise BadInput(f"Task number {position + 1} has {found}; give it a short name.")
        if task_id in positions:
            both = f"{positions[task_id] + 1} and {position + 1}"
            raise BadInput(f"Duplicate id {quoted(task_id)} in tasks number {both}; rename one.")
        positions[task_id] = position
    return positions


def apply_changes(record: Any, changes: Keys) -> None:
    """Set each key of a JSON object or TOML table where it stands, or remove it for None."""
    for key, value in changes.items():
        if value is None:
            record.pop(key, None)
        elif record.get(key) != value:
            record[key] = value


def expand_home(path: str) -> str:
    return str(Path.home()) + path[1:] if path[:2] in ("~", "~/", "~\\") else path


def without_none(keys: Keys) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value is not None}
