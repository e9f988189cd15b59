from typing import Annotated

import typer

from sched_cli.context import Cli
from sched_cli.views.agenda import preview_panel, timeline
from sched_cli.views.output import notify
from sched_cli.views.words import say


def command(
    cli: Cli,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="ID|WHEN", help="A task, a phrase or a cron expression.")
    ] = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="TIME", help="Look ahead from this time. Default: now.")
    ] = None,
    tz: Annotated[str | None, typer.Option("--tz", metavar="ZONE", help="In this time zone.")] = None,
    count: Annotated[
        int | None,
        typer.Option("--count", "-n", metavar="N", min=1, help="How many. Default: 5, or 20 for all tasks."),
    ] = None,
) -> None:
    """Show when a schedule fires; alone, the agenda of all tasks.

    Examples:
        sched next
        sched next "0 9 * * 1#1" --tz Europe/Berlin
        sched next 每周五下午3点 -n 3
    """
    sched = cli.connect()
    if words:
        preview = sched.preview(" ".join(words), start=start, tz=tz, count=count or 5)
        cli.show(preview, [preview_panel(preview)])
        notify(*preview["notes"])
    else:
        agenda = sched.agenda(start=start, tz=tz, count=count or 20)
        cli.show_list(agenda, timeline(agenda), empty=say("Nothing is coming up.", "暂无即将运行的任务。"))
