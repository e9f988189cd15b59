import typer

from sched_cli.context import Cli
from sched_cli.views.health import findings_block
from sched_cli.views.progress import progress
from sched_cli.views.words import say


def command(cli: Cli) -> None:
    """Find what is misconfigured, and say how to fix it.

    Looks from the daemon's environment when one runs. Exits 1 if it finds a problem.

    Examples:
        sched doctor
    """
    with progress(say("Checking", "检查中")):
        findings = cli.connect().doctor()
    cli.show(findings, [findings_block(findings)])
    if any(finding["level"] == "problem" for finding in findings):
        raise typer.Exit(1)
