"""The core's log records: all of them for the daemon, and the few that matter to a foreground command."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, tzinfo
from typing import TextIO

from sched_cli.views import output
from sched_cli.views.layout import Line, Span, harmless, line
from sched_cli.views.times import stamp

LOCAL_CHANNEL = "sched.local"


class _Handler(logging.Handler):
    def __init__(self, handle: Callable[[logging.LogRecord], object]) -> None:
        super().__init__()
        self._handle = handle

    def emit(self, record: logging.LogRecord) -> None:
        self._handle(record)


def print_daemon_log(zone: tzinfo, *, json: bool, debug: bool) -> None:
    """From now on, print each record to stdout as it happens."""

    def print_record(record: logging.LogRecord) -> None:
        time = datetime.fromtimestamp(record.created, zone).isoformat(timespec="milliseconds")
        text = logging.Formatter().format(record) if debug else record.getMessage()
        # A full disk must not stop the scheduler.
        with suppress(OSError):
            if json:
                facts = {name: getattr(record, name, None) for name in ("event", "task", "run")}
                level = record.levelname.lower()
                entry = {"time": time, "level": level, "logger": record.name, **facts, "message": text}
                output.show_json(entry, compact=True)
            else:
                output.show([line(*stamp(time), " ", *_styled(record, text))])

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


def _styled(record: logging.LogRecord, text: str) -> Line:
    if record.name == LOCAL_CHANNEL:
        return Span("[local] ", "cyan"), Span(text, "bold")
    if record.levelno >= logging.WARNING:
        style = "red" if record.levelno >= logging.ERROR else "yellow"
        return (Span(f"{record.levelname.lower()}: {text}", style),)
    return (text,)
