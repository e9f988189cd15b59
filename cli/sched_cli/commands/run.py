from typing import Annotated

import typer

from sched_cli.arguments import TaskId
from sched_cli.context import Cli
from sched_cli.outcomes import check_run
from sched_cli.views.events import foreground_log
from sched_cli.views.progress import progress
from sched_cli.views.runs import run_panel
from sched_cli.views.tasks import dry_run_panel
from sched_cli.views.words import say


def command(
    cli: Cli,
    task_id: TaskId,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would run and be sent.")] = False,
) -> None:
    """Run a task now, and wait for its result to be delivered.

    The daemon does the work if there is one. The schedule does not move.

    Examples:
        sched run disk
        sched run digest --dry-run
    """
    sched = cli.connect()
    if dry_run:
        plan = sched.dry_run(task_id)
        cli.show(plan, [dry_run_panel(plan)])
        return
    with foreground_log(local_text=None), progress(say(f"Running {task_id}", f"正在运行 {task_id}")):
        run = sched.wait(sched.run(task_id)["id"])
    cli.show(run, [run_panel(run)])
    check_run(run)
