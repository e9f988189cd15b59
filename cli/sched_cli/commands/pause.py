from sched_cli.arguments import TaskId
from sched_cli.context import Cli
from sched_cli.views.tasks import task_change
from sched_cli.views.words import say


def command(cli: Cli, task_id: TaskId) -> None:
    """Switch a task off.

    An active run finishes; 'sched cancel' stops it.

    Examples:
        sched pause disk
    """
    task = cli.connect().edit(task_id, enabled=False)
    cli.show(task, [task_change(say("Paused", "已暂停"), task)])
