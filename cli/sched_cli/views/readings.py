"""Words whose reading is in doubt: a question at a terminal, and a refusal anywhere else."""

import sys
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from sched_cli.views.asking import Asker
from sched_cli.views.times import friendly
from sched_core.model.errors import BadInput
from sched_core.model.language import say
from sched_core.model.records import PreviewRecord
from sched_core.model.schedule import SCHEDULE_KEYS

T = TypeVar("T")
Keys = Mapping[str, Any]


def _chosen(refusal: BadInput, *, may_ask: bool) -> Keys:
    """The one of its readings that the person picks. Raises it again if it lists none, or nobody picks one."""
    readings: list[Keys] = refusal.details.get("readings", [])
    # A question that cannot be seen would only make the command hang.
    if not (may_ask and readings and sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        raise refusal
    asker = Asker()
    asker.tell(refusal.sentence)
    whens = [each["description"] for each in readings]
    if any(each["keys"].get("every") for each in readings):  # "every 4 hours" does not say from when
        firsts = ["".join(friendly(first, time.time()) for first in each["next"][:1]) for each in readings]
        whens = [f"{when} · {first}".removesuffix(" · ") for when, first in zip(whens, firsts, strict=True)]
    choices = [f"{when} · {each['text']}".removesuffix(" · ") for when, each in zip(whens, readings, strict=True)]
    if len(choices) == 1:
        number = 0 if asker.confirms(say("Are those words just part of the text?"), choices[0]) else None
    else:
        number = asker.choose(say("Which do you mean?"), choices)
    if number is None:
        raise refusal
    asker.tell(*readings[number]["notes"])
    return readings[number]


def settled(call: Callable[[Keys], T], keys: Keys, *, may_ask: bool) -> T:
    """Call with a task's keys. If their words leave a doubt, call again with the exact keys of the chosen one."""
    try:
        return call(keys)
    except BadInput as refusal:
        reading = _chosen(refusal, may_ask=may_ask)
    return call({name: value for name, value in keys.items() if name not in ("when", *SCHEDULE_KEYS)} | reading["keys"])


def chosen_preview(refusal: BadInput, *, may_ask: bool) -> PreviewRecord:
    reading = _chosen(refusal, may_ask=may_ask)
    return PreviewRecord(description=reading["description"], text=reading["text"], next=reading["next"], notes=[])
