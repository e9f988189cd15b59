"""The core's log records: all of them for the daemon, and the few that matter to a foreground command."""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, tzinfo
from functools import lru_cache
from typing import TextIO

import typer

from sched_cli.views import output
from sched_cli.views.layout import harmless

LOCAL_CHANNEL = "sched.local"


class _Handler(logging.Handler):
    def __init__(self, handle: Callable[[logging.LogRecord], object]) -> None:
        super().__init__()
        self._handle = handle

    def emit(self, record: logging.LogRecord) -> None:
        self._handle(record)


def print_daemon_log(zone: tzinfo, *, json: bool, debug: bool) -> None:
    """From now on, print each record to stdout as it happens."""

    # A burst of a thousand messages is two thousand lines, so each must be cheap: they are coloured without
    # rich, and no record looks up where it came from (the switches of the logging manual's "Optimization").
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging._srcfile = None
    is_coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")

    @lru_cache(maxsize=1)
    def stamp(second: int) -> str:
        time = datetime.fromtimestamp(second, zone).isoformat()
        return typer.style(time, dim=True) if is_coloured else time

    def print_record(record: logging.LogRecord) -> None:
        text = logging.Formatter().format(record) if debug else record.getMessage()
        # A full disk must not stop the scheduler.
        with suppress(OSError):
            if json:
                time = datetime.fromtimestamp(record.created, zone).isoformat(timespec="milliseconds")
                facts = {name: getattr(record, name, None) for name in ("event", "task", "run")}
                level = record.levelname.lower()
                entry = {"time": time, "level": level, "logger": record.name, **facts, "message": text}
                output.show_json(entry, compact=True)
            else:
                label, colour = _label(record)
                # Later lines are indented, so that users' text cannot pass for a line of the log.
                text = label + harmless(text).replace("\n", "\n  ")
                output.write(f"{stamp(int(record.created))} {typer.style(text, colour) if is_coloured else text}\n")

    _listen(print_record, logging.DEBUG if debug else logging.INFO)


@contextmanager
def foreground_log(*, local_text: TextIO | None) -> Iterator[None]:
    """Show only the log's errors. What the `local` channel delivers goes to `local_text` once work ends."""
    delivered: list[str] = []

    def sort(record: logging.LogRecord) -> None:
        if record.name == LOCAL_CHANNEL:
            delivered.append(record.getMessage())
        elif record.levelno >= logging.ERROR:
            output.report_error(record.getMessage())

    _listen(sort, logging.INFO)
    try:
        yield
    finally:
        if local_text:
            output.write("".join(f"{harmless(text)}\n" for text in delivered), local_text)


def _listen(handle: Callable[[logging.LogRecord], object], level: int) -> None:
    # On the root logger, so that a library's warning is also printed safely and without a traceback.
    logging.getLogger().addHandler(_Handler(handle))
    logging.getLogger("sched").setLevel(level)


def _label(record: logging.LogRecord) -> tuple[str, str | None]:
    """What stands before the text, and the line's colour."""
    if record.name == LOCAL_CHANNEL:
        return "[local] ", "cyan"
    if record.levelno >= logging.WARNING:
        return f"{record.levelname.lower()}: ", "red" if record.levelno >= logging.ERROR else "yellow"
    return "", None
