from importlib.util import find_spec

from sched_cli.context import Cli
from sched_core.model.errors import MissingExtra


def command(cli: Cli) -> None:
    """Serve sched's tools to an agent, over MCP on stdin and stdout.

    On the local home the agent may do all that you may. With SCHED_URL and SCHED_TOKEN, it may do what that
    token may.

    Examples:
        claude mcp add sched -- sched mcp
    """
    if not find_spec("mcp"):
        raise MissingExtra("'sched mcp'", "mcp")
    from sched_core.gateway.mcp import serve_tools

    serve_tools(cli.connect)
