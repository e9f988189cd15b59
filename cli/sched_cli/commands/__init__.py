"""One module for each command or group, and the table that lists them.

A command's module has a function `command`: its parameters are the options, and its docstring is the help.
A group's module has `SUBCOMMANDS`, such functions by name, and its own docstring is the group's help.
A parameter's metavar decides what Tab offers for it: see `sched_cli.completion.candidates`.
"""

from typing import NamedTuple


class Entry(NamedTuple):
    module: str
    section: str  # of the help


COMMANDS = {
    "add": Entry("add", "Tasks"),
    "ls": Entry("ls", "Tasks"),
    "edit": Entry("edit", "Tasks"),
    "rm": Entry("rm", "Tasks"),
    "pause": Entry("pause", "Tasks"),
    "resume": Entry("resume", "Tasks"),
    "run": Entry("run", "Running"),
    "cancel": Entry("cancel", "Running"),
    "send": Entry("send", "Running"),
    "daemon": Entry("daemon", "Running"),
    "next": Entry("next", "Watching"),
    "log": Entry("log", "Watching"),
    "status": Entry("status", "Watching"),
    "doctor": Entry("doctor", "Watching"),
    "outbox": Entry("outbox", "Watching"),
    "session": Entry("session", "Watching"),
    "channel": Entry("channel", "Setting up"),
    "agent": Entry("agent", "Setting up"),
    "service": Entry("service", "Setting up"),
    "import": Entry("import_tasks", "Setting up"),
    "export": Entry("export", "Setting up"),
    "copy-db": Entry("copy_db", "Setting up"),
    "completion": Entry("completion", "Setting up"),
    "mcp": Entry("mcp", "For agents"),
    "skill": Entry("skill", "For agents"),
}

ALIASES = {"start": "daemon"}
