"""One text on its way to one target."""

from dataclasses import dataclass
from typing import Literal

DeliveryStatus = Literal["queued", "sent", "failed", "unknown"]


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Delivery:
    id: str  # 16 random hex digits: the root of every idempotency key
    target: str
    text: str
    markdown: bool = False
    attachments: tuple[Attachment, ...] = ()
    task: str | None = None
    run: int | None = None
    scheduled_at: str | None = None  # ISO 8601
