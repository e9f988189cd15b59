from sched_cli.arguments import TaskId
from sched_cli.context import Cli
from sched_cli.views.output import notify
from sched_cli.views.tasks import task_panel


def command(cli: Cli, task_id: TaskId) -> None:
    """Switch a paused task on again.

    Examples:
        sched resume disk
    """
    task = cli.connect().edit(task_id, enabled=True)
    cli.show(task, [task_panel(task)])
    notify(*task.get("notes", ()))
