from contextlib import suppress
from typing import Annotated

import typer

from sched_cli.context import Cli
from sched_cli.outcomes import check_run
from sched_cli.task_options import TaskOptions, with_task_options
from sched_cli.views.events import foreground_log
from sched_cli.views.output import notify, show
from sched_cli.views.progress import progress
from sched_cli.views.runs import run_panel
from sched_cli.views.tasks import task_panel
from sched_cli.views.words import say
from sched_core.model.errors import BadInput, NotFound


@with_task_options
def command(
    cli: Cli,
    options: TaskOptions,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="WHEN", help="A time, a cron expression or a sentence, in English or Chinese."),
    ] = None,
    task_id: Annotated[
        str | None, typer.Option("--id", metavar="NAME", help="A name for the task. Default: a number.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace the task that has this id.")] = False,
    wait: Annotated[
        bool, typer.Option("--wait", help="Stay until the first run is delivered; needs no daemon.")
    ] = False,
) -> None:
    """Schedule a message, a command or a prompt.

    Shows how the schedule was read, with its next three times.

    Examples:
        sched add in 20 minutes -m "Take the bread out" --wait
        sched add "每个工作日早上9点提醒我站会" -t telegram:private:1
        sched add --id disk --every 1h --only-changes -c "df -h /"
        sched add --cron "0 3 * * *" -- rsync -a notes/ backup/
    """
    keys = options.as_keys(words or (), cli.trailing_count)
    if task_id is not None:
        keys["id"] = task_id
    if wait and options.paused:
        raise BadInput("A paused task does not run, so --wait would never end; leave out --paused or --wait.")
    sched = cli.connect()
    task = sched.add(replace=replace, **keys)
    if not wait:
        cli.show(task, [task_panel(task)])
        notify(*task.get("notes", ()))
        return

    if not cli.options.json:
        show([task_panel(task)])
    if task["needs_daemon"]:  # waiting does the daemon's work, so the advice to start one would mislead
        task["notes"].pop()
    notify(*task["notes"])
    with foreground_log(local_text=None), progress(say("Waiting for the first run", "等待首次运行")):
        run = sched.wait_for_task(task["ref"])
    with suppress(NotFound):  # it may have been removed while it ran
        task |= sched.task(task["ref"])
    cli.show({**task, "last_run": run}, [run_panel(run)])
    check_run(run)
