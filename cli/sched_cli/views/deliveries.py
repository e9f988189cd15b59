"""Deliveries: under a run, after `send`, and in the outbox."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sched_cli.views.layout import Line, Row, Span, dim, field, head
from sched_cli.views.words import badge, counted, say, style_of

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from sched_core.model.records import DeliveryRecord


def delivery_line(delivery: DeliveryRecord) -> Line:
    attempts = delivery["attempts"]
    tries = (dim(f" · {counted(attempts, 'attempt', '次尝试')}"),) if attempts > 1 else ()
    return *badge(delivery["status"]), dim(" → "), delivery["target"], *tries


def delivery_rows(deliveries: Sequence[DeliveryRecord]) -> Iterator[Row]:
    for number, delivery in enumerate(deliveries):
        yield field("" if number else say("Delivery", "投递"), *delivery_line(delivery))
        if delivery["error"] and delivery["status"] != "sent":
            yield field("", Span(head(delivery["error"]), style_of(delivery["status"])))
