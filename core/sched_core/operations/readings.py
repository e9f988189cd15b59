"""Listing the ways in which some words can be read, so that a door can ask which was meant."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

from sched_core.model.instant import iso
from sched_core.model.task import ACTION_KEYS
from sched_core.tasks.keys import OF_SCHEDULE, schedule_keys
from sched_core.when.describe import describe_choices
from sched_core.when.reading import Reading, Unsure
from sched_core.when.times import fire_times

_SAID_IN_WORDS = {*OF_SCHEDULE, *ACTION_KEYS, "nag"}


@dataclass(frozen=True, slots=True)
class Composed:
    """The exact keys for some words, and what was assumed on the way."""

    keys: dict[str, Any]
    notes: list[str]


def _as_message(reading: Reading) -> Composed:
    text = {"message": reading.text} if reading.text else {}
    return Composed(schedule_keys(reading.schedule) | text, list(reading.notes))


@contextmanager
def listing_readings(
    now: float, compose: Callable[[Reading], Composed] = _as_message, count: int = 3
) -> Iterator[None]:
    """Give a refusal that can be a question its `readings`, each with the exact keys that stand for the words."""
    try:
        yield
    except Unsure as refusal:
        descriptions = describe_choices([each.schedule for each in refusal.readings])
        readings = [
            {
                "description": description,
                "text": each.text,
                "next": [iso(time, each.schedule.tz) for time in islice(fire_times(each.schedule, now), count)],
                "keys": {name: value for name, value in composed.keys.items() if name in _SAID_IN_WORDS},
                "notes": composed.notes,
            }
            for each, description, composed in zip(
                refusal.readings, descriptions, map(compose, refusal.readings), strict=True
            )
        ]
        refusal.details = {"readings": readings}
        raise
