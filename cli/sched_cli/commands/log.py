import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import typer

from sched_cli.context import Cli
from sched_cli.views import output
from sched_cli.views.layout import harmless
from sched_cli.views.runs import log_entry, run_panel
from sched_cli.views.words import say
from sched_core.model.errors import BadInput, NotFound
from sched_core.model.interface import Sched
from sched_core.model.records import RunRecord
from sched_core.model.run import ACTIVE

_POLL_SECONDS = 0.5


def command(
    cli: Cli,
    task_id: Annotated[str | None, typer.Argument(metavar="ID", help="Only this task's runs.")] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", metavar="N", min=1, help="At most N. Default: 20.")] = 20,
    follow: Annotated[
        bool, typer.Option("--follow", help="Oldest first, then each run as it ends. JSON is one a line.")
    ] = False,
    run_id: Annotated[
        int | None,
        typer.Option("--run", metavar="RUN", min=1, max=2**53, help="Show this run's whole output."),
    ] = None,
) -> None:
    """Show runs, newest first.

    Examples:
        sched log
        sched log disk --follow
        sched log --run 42
    """
    if follow and run_id:
        raise BadInput(f"--run {run_id} shows one run, so there is nothing to follow; give --run or --follow.")
    sched = cli.connect()
    if run_id:
        run = sched.get_run(run_id, full=True)
        cli.show(run, [run_panel(run, with_output=False)])
        if run["output"] and not cli.options.json:
            output.write(harmless(run["output"]).removesuffix("\n") + "\n")
    elif follow:
        runs = _runs_as_they_end(sched, task_id, limit)
        with suppress(KeyboardInterrupt):
            if cli.options.json:
                all(output.show_json(run, compact=True) for run in runs)
            else:
                output.show(map(log_entry, runs))
    else:
        latest = sched.runs(task_id, limit=limit)
        cli.show_list(latest, map(log_entry, latest), empty=say("No runs yet.", "暂无运行记录。"))


def _runs_as_they_end(sched: Sched, task_id: str | None, backlog: int) -> Iterator[RunRecord]:
    runs = sched.runs(task_id, limit=backlog)[::-1]
    newest = 0
    held: set[int] = set()
    while True:
        newest = max([newest, *(run["id"] for run in runs)])
        held = {run["id"] for run in runs if run["status"] in ACTIVE or (_is_sending(run) and run["id"] not in held)}
        yield from (run for run in runs if run["id"] not in held)
        time.sleep(_POLL_SECONDS)
        runs = []
        for run_id in sorted(held):
            with suppress(NotFound):  # an idle check leaves no record
                runs.append(sched.get_run(run_id))
        runs += _runs_after(sched, task_id, newest)


def _is_sending(run: RunRecord) -> bool:
    """Such a run is held back for one poll, by which time most deliveries have an outcome to show."""
    return any(delivery["status"] == "queued" for delivery in run["deliveries"])


def _runs_after(sched: Sched, task_id: str | None, run_id: int) -> list[RunRecord]:
    limit = 20
    while len(runs := sched.runs(task_id, limit=limit)) == limit and runs[-1]["id"] > run_id:
        limit *= 4
    return [run for run in reversed(runs) if run["id"] > run_id]
