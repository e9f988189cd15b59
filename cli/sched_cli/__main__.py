"""`python -m sched_cli`, which is how an agent's MCP server is started with the daemon's own Python."""

from sched_cli.main import main

main()
