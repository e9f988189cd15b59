"""What a foreground command asks of an engine."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Focus:
    """The part of the work that an engine takes on. The default is a daemon's: all of it."""

    targets: tuple[str, ...] | None = None  # these queues alone
    task_key: str | None = None  # and this task's queued runs

    @property
    def is_daemon(self) -> bool:
        return self.targets is None

    @property
    def runs(self) -> bool:
        return self.is_daemon or self.task_key is not None
