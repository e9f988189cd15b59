from sched_cli.arguments import TaskId
from sched_cli.context import Cli
from sched_cli.views.progress import progress
from sched_cli.views.runs import run_panel
from sched_cli.views.words import say


def command(cli: Cli, task_id: TaskId) -> None:
    """Stop a task's active run.

    The task keeps its schedule; 'sched rm' removes it.

    Examples:
        sched cancel backup
    """
    with progress(say(f"Stopping {task_id}", f"正在停止 {task_id}")):
        run = cli.connect().cancel(task_id)
    cli.show(run, [run_panel(run)])
