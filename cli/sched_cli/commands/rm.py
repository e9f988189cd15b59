from sched_cli.arguments import TaskIds
from sched_cli.context import Cli
from sched_cli.views.tasks import task_change
from sched_cli.views.words import say


def command(cli: Cli, task_ids: TaskIds) -> None:
    """Remove tasks.

    If one of the ids is unknown, nothing is removed. An active run finishes.

    Examples:
        sched rm 3 disk
    """
    sched = cli.connect()
    refs = dict.fromkeys(sched.task(task_id)["ref"] for task_id in task_ids)
    removed = [sched.remove(ref) for ref in refs]
    blocks = [task_change(say("Removed", "已删除"), task) for task in removed]
    cli.show(removed if len(task_ids) > 1 else removed[0], blocks)
