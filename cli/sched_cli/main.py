"""The entry point, and the one place where an exception becomes a sentence and an exit code."""

import atexit
import gc
import io
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import TextIO

import typer

from sched_cli.context import GlobalOptions
from sched_cli.tree import root_command
from sched_cli.views.output import report_error
from sched_core.model.errors import SchedError

INTERRUPTED = 130


def main() -> None:
    # Python gives None for a stream that was closed before it started.
    sys.stdout, sys.stderr = sys.stdout or _nowhere(), sys.stderr or _nowhere()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # So that a foreground run that is told to stop ends its processes and records that, as on Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Most of what a command allocates is imported code, which is never garbage. Searching it for cycles while it
    # loads, and taking it apart at exit, would be a fifth of the command's time.
    gc.set_threshold(200_000)
    code = 1
    atexit.register(lambda: _leave(code))  # registered first, so it runs last
    args = sys.argv[1:]
    if args[:1] == ["__complete"]:
        from sched_cli.completion.candidates import print_candidates

        print_candidates(" ".join(args[1:]))
        code = 0
    else:
        code = run(args)
    sys.exit(code)


def run(args: list[str]) -> int:
    options = GlobalOptions()
    try:
        root = root_command()
        with root.make_context("sched", args, obj=options) as cli:
            root.invoke(cli)
    except typer.Exit as done:
        return done.exit_code
    except (KeyboardInterrupt, typer.Abort):
        report_error("Interrupted.")
        return INTERRUPTED
    except Exception as error:
        if options.debug:
            import traceback

            traceback.print_exc()
        report_error(_sentence(error))
        return error.exit_code if isinstance(error, SchedError | typer.TyperException) else 1
    return 0


def _leave(code: int) -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(code)


def _nowhere() -> TextIO:
    return Path(os.devnull).open("w")


def _sentence(error: Exception) -> str:
    match error:
        case SchedError():
            return str(error)
        case typer.TyperException():
            cli = getattr(error, "ctx", None)
            path = cli.command_path if cli else "sched"
            return f"{error.format_message().rstrip('.')}; see '{path} --help'."
        case OSError(strerror=str(reason)):
            place = f": {error.filename}" if error.filename else ""
            return f"{reason}{place}; put that right and try again."
        case _:
            return f"Unexpected fault ({type(error).__name__}: {error}); add --debug to see the traceback."
