"""Moving tasks in and out of the store."""

import sys
import tomllib
from pathlib import Path
from typing import Annotated

from sched_cli.context import Cli, argument, option
from sched_cli.views.output import progress
from sched_cli.views.tasks import copy_summary, import_summary
from sched_core.model.errors import BadInput
from sched_core.model.language import say
from sched_core.model.limits import TASK_FILE_BYTES, check_size


def import_tasks(
    cli: Cli,
    path: Annotated[Path, argument("FILE", "A task file, a crontab or a list of jobs; '-' reads stdin.")],
    dry_run: Annotated[bool, option("--dry-run", "Only show what would be imported.")] = False,
    replace: Annotated[bool, option("--replace", "Replace tasks that have the same id.")] = False,
) -> None:
    """Copy a file's tasks into the store.

    It reads sched's TOML, crontabs, and the jobs of pi-cron, clawdboz, OpenClaw, Hermes and nanobot. It is harmless
    to repeat, and names whatever it could not carry over. A job that cannot run here comes in paused.

    Examples:
        sched import tasks.toml
        crontab -l | sched import -
        sched import ~/.hermes/cron/jobs.json --dry-run
    """
    sched = cli.connect_locally()
    path, text = (Path("stdin"), _piped_text()) if str(path) == "-" else (path, None)
    with progress(say("Importing"), bar=True) as advance:
        report = sched.import_file(path, text=text, dry_run=dry_run, replace=replace, progress=advance)
    cli.show(report, [import_summary(report, replacing=replace)], report["notes"])


def _piped_text() -> str:
    content = b"" if not sys.stdin or sys.stdin.isatty() else sys.stdin.buffer.read(TASK_FILE_BYTES + 1)
    if not content.strip():
        raise BadInput(say("Nothing came on stdin"), say("pipe the tasks in, as in: crontab -l | sched import -"))
    check_size("stdin", len(content), TASK_FILE_BYTES)
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput(say("{path} is in another encoding than UTF-8", path="stdin"), say("save it as UTF-8")) from None


def export(cli: Cli) -> None:
    """Print the tasks as TOML that 'sched import' and -f can read.

    Examples:
        sched export > tasks.toml
    """
    toml = cli.connect_locally().export()
    cli.show(tomllib.loads(toml).get("task", []), toml)


def copy_db(cli: Cli, database: Annotated[str, argument("URL", "An empty PostgreSQL database.")]) -> None:
    """Copy this home's SQLite store into PostgreSQL.

    Examples:
        sched copy-db postgresql://sched@localhost/sched
    """
    with progress(say("Copying")):
        rows_by_table = cli.connect_locally().copy_database(database)
    cli.show(rows_by_table, [copy_summary(rows_by_table)])
