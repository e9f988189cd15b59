from typing import Annotated

import typer

from sched_cli.context import Cli
from sched_cli.views.progress import progress
from sched_cli.views.transfers import copy_summary
from sched_cli.views.words import say


def command(
    cli: Cli, database: Annotated[str, typer.Argument(metavar="URL", help="An empty PostgreSQL database.")]
) -> None:
    """Copy this home's SQLite store into PostgreSQL.

    Examples:
        sched copy-db postgresql://sched@localhost/sched
    """
    with progress(say("Copying", "复制中")):
        rows_by_table = cli.connect_locally().copy_database(database)
    cli.show(rows_by_table, [copy_summary(rows_by_table)])
