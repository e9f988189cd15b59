from typing import Annotated

import typer

from sched_cli.context import Cli
from sched_cli.views.tasks import task_panel
from sched_cli.views.words import say
from sched_core.model.task import TaskStatus


def command(
    cli: Cli,
    task_id: Annotated[str | None, typer.Argument(metavar="ID", help="Show every detail of this task.")] = None,
    everything: Annotated[bool, typer.Option("--all", "-a", help="Include completed tasks.")] = False,
    target: Annotated[
        str | None, typer.Option("--target", "-t", metavar="TARGET", help="Only tasks that deliver here.")
    ] = None,
    status: Annotated[
        TaskStatus | None,
        typer.Option(metavar="STATUS", help="Only pending, running, paused, completed, failed or invalid ones."),
    ] = None,
    limit: Annotated[int | None, typer.Option("--limit", "-n", metavar="N", min=1, help="At most N.")] = None,
) -> None:
    """Show tasks, soonest first.

    Examples:
        sched ls
        sched ls disk
        sched ls --status paused --json
    """
    sched = cli.connect()
    if task_id is not None:
        task = sched.task(task_id)
        cli.show(task, [task_panel(task, detailed=True)])
        return
    tasks = sched.tasks(target=target, status=status or (None if everything else "open"), limit=limit)
    if target or status:
        empty = say("No task matches.", "没有符合条件的任务。")
    else:
        empty = say("Nothing is scheduled; 'sched add --help' shows how.", "暂无任务；用法见 'sched add --help'。")
    cli.show_list(tasks, map(task_panel, tasks), empty=empty)
