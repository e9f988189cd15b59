"""sched's core. `sched_core.connect()` is the way in for Python programs."""

from typing import TYPE_CHECKING

from sched_core.model.version import __version__

if TYPE_CHECKING:
    from sched_core.connection import connect

__all__ = ["__version__", "connect"]


def __getattr__(name: str) -> object:
    # Importing one small module of the core must not load the rest.
    if name == "connect":
        from sched_core.connection import connect

        return connect
    raise AttributeError(name)
