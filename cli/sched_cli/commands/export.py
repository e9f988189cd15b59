from sched_cli.context import Cli
from sched_cli.views.output import show_json, write


def command(cli: Cli) -> None:
    """Print the tasks as TOML that 'sched import' and -f can read.

    Examples:
        sched export > tasks.toml
    """
    toml = cli.connect_locally().export()
    if cli.options.json:
        import tomllib

        show_json(tomllib.loads(toml).get("task", []))
    else:
        write(toml)
