"""A message that someone wrote to a bot."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Incoming:
    target: str  # the chat, in canonical form
    text: str  # without the bot's own name
    sender: str  # a user id
    sender_name: str
    message_id: str  # unique within its chat only
    addressed: bool  # meant for this bot
    quoted: str | None = None  # the text that it replies to
    written_at: float | None = field(default=None, compare=False)  # by the service's clock
