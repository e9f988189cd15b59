from typing import Annotated

import typer

from sched_cli.context import Cli
from sched_cli.views.events import print_daemon_log
from sched_core.model.errors import Forbidden


def command(
    cli: Cli,
    host: Annotated[
        str | None, typer.Option("--host", metavar="HOST", help="The gateway's address. Default: 127.0.0.1.")
    ] = None,
    port: Annotated[
        int | None,
        typer.Option("--port", metavar="PORT", min=0, max=65535, help="Its port; 0 picks one. Default: 17391."),
    ] = None,
    once: Annotated[bool, typer.Option("--once", help="Do what is due, then exit.")] = False,
) -> None:
    """Run the scheduler, the outbox and the gateway in the foreground.

    The first Ctrl-C waits for active runs, and a second cancels them. With --json, each line of the log is
    an object.

    Examples:
        sched daemon
        sched daemon -f tasks.toml -f pi-tasks.json
        sched daemon --once
    """
    from zoneinfo import ZoneInfo

    from sched_core.connection import is_agent_turn
    from sched_core.daemon import run_daemon
    from sched_core.settings.config import load_settings
    from sched_core.settings.home import Home

    cli.refuse_url()
    if is_agent_turn():
        raise Forbidden("An agent's turn may not start a daemon; the one that woke it is doing the work.")
    home = Home(cli.options.home)
    print_daemon_log(ZoneInfo(load_settings(home).zone), json=cli.options.json, debug=cli.options.debug)
    run_daemon(home, host=host, port=port, files=cli.options.files, once=once)
