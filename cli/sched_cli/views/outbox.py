"""A delivery in the outbox."""

import time

from sched_cli.views.deliveries import delivery_line
from sched_cli.views.layout import Block, Span, bold, field, head
from sched_cli.views.times import dated
from sched_cli.views.words import say, style_of
from sched_core.model.records import DeliveryRecord


def outbox_entry(delivery: DeliveryRecord) -> Block:
    now = time.time()
    rows = [field(say("Text", "内容"), head(delivery["preview"]))]
    if delivery["task"]:
        rows.append(field(say("Task", "任务"), delivery["task"]))
    rows.append(field(say("Queued", "入队"), *dated(delivery["created_at"], now)))
    if delivery["next_attempt_at"]:
        rows.append(field(say("Next try", "下次尝试"), *dated(delivery["next_attempt_at"], now)))
    if delivery["error"]:
        rows.append(field(say("Reason", "原因"), Span(delivery["error"], style_of(delivery["status"]))))
    return Block((bold(delivery["id"]), "  ", *delivery_line(delivery)), rows)
