"""Sessions and their turns."""

import time
from collections.abc import Iterator

from sched_cli.views.layout import Block, Span, bold, dim, field
from sched_cli.views.times import dated, stamp
from sched_cli.views.words import say
from sched_core.model.records import SessionRecord


def session_entry(session: SessionRecord) -> Block:
    rows = [
        field(say("Turns", "轮数"), f"{session['turn_count']:,}"),
        field(say("Updated", "更新"), *dated(session["updated_at"], time.time())),
    ]
    return Block((bold(session["session_id"]),), rows)


def transcript(session: SessionRecord) -> Iterator[Block]:
    yield session_entry(session)
    for turn in session.get("turns", ()):
        speaker = Span(turn["sender"] or turn["role"], "bold cyan" if turn["role"] == "user" else "bold green")
        title = (*stamp(turn["created_at"]), "  ", speaker, dim(f" · {turn['source']}"))
        yield Block(title, [((turn["content"],),)])
