"""Parameters that several commands have."""

from typing import Annotated

import typer

TaskId = Annotated[str, typer.Argument(metavar="ID", help="The task.")]
TaskIds = Annotated[list[str], typer.Argument(metavar="ID", help="One task or more.")]
