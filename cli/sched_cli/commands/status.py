from sched_cli.context import Cli
from sched_cli.views.health import status_panel


def command(cli: Cli) -> None:
    """Show whether the daemon is alive, and what is failing.

    Examples:
        sched status
        sched status --json | jq .running
    """
    status = cli.connect().status()
    cli.show(status, [status_panel(status)])
