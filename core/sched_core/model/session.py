"""The turns that an agent is shown as history."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["user", "assistant"]
# "overheard" is a group member who may not command the bot: an agent sees it marked as untrusted.
TurnSource = Literal["chat", "overheard", "send", "message", "command", "prompt", "heartbeat"]


@dataclass(frozen=True, slots=True)
class Turn:
    role: Role
    content: str
    source: TurnSource
    created_at: float
    sender: str | None = None


@dataclass(frozen=True, slots=True)
class ChatMessage:
    """What a chat turn knows of the message that it answers, besides its text."""

    sender: str | None
    quoted: str | None
    addressed: bool
