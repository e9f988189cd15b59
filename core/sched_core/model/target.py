"""Where text goes. `sched_core.channels` turns the accepted spellings into this canonical form."""

from dataclasses import dataclass

KINDS = ("private", "group", "channel", "thread")


@dataclass(frozen=True, slots=True)
class Target:
    """`channel:kind:id[:thread]`, or a bare `channel` that has a fixed destination."""

    channel: str
    kind: str = ""
    id: str = ""
    thread: str = ""

    @classmethod
    def from_canonical(cls, text: str) -> "Target":
        return cls(*text.split(":", 3))

    def __str__(self) -> str:
        return ":".join(filter(None, (self.channel, self.kind, self.id, self.thread)))
