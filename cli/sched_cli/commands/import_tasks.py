from pathlib import Path
from typing import Annotated

import typer

from sched_cli.context import Cli
from sched_cli.views.output import notify
from sched_cli.views.progress import progress
from sched_cli.views.transfers import import_summary
from sched_cli.views.words import say


def command(
    cli: Cli,
    path: Annotated[
        Path, typer.Argument(metavar="FILE", help="Tasks of sched, pi-cron, clawdboz, OpenClaw or Hermes.")
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would be imported.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Replace tasks that have the same id.")] = False,
) -> None:
    """Copy a file's tasks into the store.

    It takes all of them or none, is harmless to repeat, and names whatever it could not carry over.

    Examples:
        sched import tasks.toml
        sched import ~/.hermes/cron/jobs.json --dry-run
    """
    sched = cli.connect_locally()
    with progress(say("Importing", "导入中"), bar=True) as advance:
        report = sched.import_file(path, dry_run=dry_run, replace=replace, progress=advance)
    cli.show(report, [import_summary(report)])
    notify(*report["notes"])
