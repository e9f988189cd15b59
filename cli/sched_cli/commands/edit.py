from typing import Annotated

import typer

from sched_cli.arguments import TaskId
from sched_cli.context import Cli
from sched_cli.task_options import KEYS, TaskOptions, with_task_options
from sched_cli.views.output import notify
from sched_cli.views.tasks import task_panel
from sched_core.model.errors import BadInput, did_you_mean, quoted


@with_task_options
def command(
    cli: Cli,
    options: TaskOptions,
    task_id: TaskId,
    words: Annotated[list[str] | None, typer.Argument(metavar="WHEN", help="A new schedule.")] = None,
    unset: Annotated[
        list[str] | None,
        typer.Option(
            "--unset",
            metavar="KEY",
            help="Put a key back to its default. Repeatable.",
            autocompletion=lambda: KEYS,
        ),
    ] = None,
) -> None:
    """Change a task.

    Only what you give is changed. An active run finishes as it began.

    Examples:
        sched edit 3 tomorrow 8am
        sched edit disk --every 30m -t ops
        sched edit disk --unset only-changes
    """
    keys = options.as_keys(words or (), cli.trailing_count)
    for key in dict.fromkeys(map(_key_named, unset or ())):
        if key in keys:
            raise BadInput(f"The key {key!r} is both set and unset; do one or the other.")
        keys[key] = None
    if not keys:
        raise BadInput(f"Nothing to change in task {quoted(task_id)}; give an option from 'sched edit --help'.")
    task = cli.connect().edit(task_id, **keys)
    cli.show(task, [task_panel(task)])
    notify(*task.get("notes", ()))


def _key_named(name: str) -> str:
    """A key may also be spelt as its option is."""
    key = name.removeprefix("--").replace("-", "_")
    key = {"target": "targets", "arg": "args"}.get(key, key)
    if key not in KEYS:
        raise BadInput(f"Cannot unset {quoted(name)}{did_you_mean(key, KEYS)}; see 'sched edit --help'.")
    return key
