"""A task: a schedule, one action and its targets."""

import math
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from sched_core.model.duration import MINUTE
from sched_core.model.schedule import Schedule

Action = Literal["message", "command", "prompt"]
SessionMode = Literal["main", "isolated", "named", "fresh"]
Permission = Literal["send", "list", "history", "add", "edit", "remove", "run"]
TaskStatus = Literal["pending", "running", "paused", "completed", "failed", "invalid"]

ALWAYS = math.inf
PERMISSIONS: tuple[Permission, ...] = get_args(Permission)
DEFAULT_ALLOW: tuple[Permission, ...] = ("send", "list", "history")
DEFAULT_TIMEOUT = 30 * MINUTE
DEFAULT_RETRY_DELAY = MINUTE
# Whoever may set these can run any program as the daemon's user.
MACHINE_KEYS = ("command", "check", "args", "cwd", "env")


def task_key(source: str | None, task_id: str) -> str:
    """What the store files a task and its runs under."""
    return f"{source}#{task_id}" if source else task_id


@dataclass(frozen=True, slots=True)
class Task:
    """A checked definition. A key that is None takes the default that its action and schedule imply."""

    id: str
    schedule: Schedule
    message: str | None = None
    command: str | tuple[str, ...] | None = None  # a shell line, or an argv
    prompt: str | None = None
    targets: tuple[str, ...] = ()  # canonical
    markdown: bool = False
    catch_up: float | None = None
    agent: str | None = None
    args: tuple[str, ...] = ()
    session_mode: SessionMode = "main"
    session_name: str | None = None
    check: str | None = None
    only_changes: bool = False
    cwd: str | None = None  # only when it was asked for
    added_in: str | None = None  # the folder that stands in for a missing `cwd`
    env: Mapping[str, str] = field(default_factory=dict)
    timeout: float = DEFAULT_TIMEOUT
    retries: int | None = None
    retry_delay: float = DEFAULT_RETRY_DELAY
    pause_after: int | None = None  # 0: never
    allow: tuple[Permission, ...] = DEFAULT_ALLOW
    enabled: bool = True
    source: str | None = None  # the task file that owns this definition

    @property
    def key(self) -> str:
        return task_key(self.source, self.id)

    @property
    def action(self) -> Action:
        if self.message is not None:
            return "message"
        return "command" if self.command is not None else "prompt"

    @property
    def text(self) -> str:
        """The message, the prompt or the command line."""
        if isinstance(self.command, tuple):
            return shlex.join(self.command)
        return self.message or self.command or self.prompt or ""

    @property
    def folder(self) -> str | None:
        """Where it runs; None for the user's home folder."""
        return self.cwd or self.added_in

    @property
    def is_heartbeat(self) -> bool:
        return self.action == "prompt" and self.schedule.every is not None and self.session_mode == "main"

    @property
    def session_id(self) -> str | None:
        """The session of an agent's turns. Messages and command results always join their chats' own."""
        if self.action != "prompt":
            return self.targets[0] if self.targets else None
        chat = self.targets[0] if self.targets else "none"
        match self.session_mode:
            case "main":
                return chat if self.targets else None
            case "isolated":
                return f"{chat}:cron:{self.id}"
            case "named":
                return f"{chat}:cron:{self.session_name}"
            case "fresh":
                return None

    @property
    def failures_before_pause(self) -> int | None:
        if self.pause_after is None:
            return 5 if self.action == "prompt" else None
        return self.pause_after or None
