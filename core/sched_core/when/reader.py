"""Reading a schedule out of what a person typed."""

import math
import re
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from sched_core.model.duration import Duration
from sched_core.model.errors import BadInput, TooLarge, quoted
from sched_core.model.limits import SENTENCE_CHARACTERS
from sched_core.model.schedule import Schedule
from sched_core.when.cron import looks_like_cron, parse_cron
from sched_core.when.wall import advance, instant_of

_UNITS = {"秒": "s", "分钟": "m", "小时": "h", "天": "d"}
_LENGTH = r"(\d+) ?(秒|分钟|小时|天|(?:second|minute|hour|day|week)s?\b|[smhdw]\b)"


@dataclass(frozen=True, slots=True)
class Reading:
    schedule: Schedule
    text: str = ""
    reminder: bool = False
    notes: tuple[str, ...] = ()


def read_sentence(text: str, now: float, tz: str) -> Reading:
    if len(text) > SENTENCE_CHARACTERS:
        raise TooLarge(f"The sentence is over the limit of {SENTENCE_CHARACTERS:,} characters; shorten it.")
    text, zone = text.strip(), ZoneInfo(tz)
    if looks_like_cron(text):
        parse_cron(text)
        return Reading(Schedule(tz, cron=(text,)))
    if found := re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.+Z-]*", text):
        moment = datetime.fromisoformat(found[0])
        schedule = Schedule(tz, at=moment.timestamp() if moment.tzinfo else instant_of(moment, zone))
    elif found := re.search(rf"(?:every |每隔?){_LENGTH}", text):
        schedule = Schedule(tz, every=_length(found))
    elif found := re.search(rf"(?:in |^){_LENGTH}后?", text):
        schedule = Schedule(tz, at=advance(math.ceil(now), _length(found), zone))
    else:
        raise BadInput(f"No time was found in {quoted(text)}; try 'in 10 minutes'.")
    rest, reminders = re.subn(r"remind me(?: +to\b)?|提醒我|叫我", "", text.replace(found[0], ""))
    return Reading(schedule, rest.strip(), reminders > 0)


def read_instant(
    text: str, now: float, tz: str, *, allow_past: bool = False, end_of_day: bool = False
) -> float:
    instant = now if text == "now" else read_sentence(text, now, tz).schedule.at
    if instant is None or (instant < now and not allow_past):
        raise BadInput(f"{quoted(text)} is not a time still to come; try 'in 10 minutes'.")
    return instant


def read_every(text: str, now: float, tz: str) -> Reading:
    found = re.search(_LENGTH + "$", text)
    return Reading(Schedule(tz, every=_length(found) if found and " " in text else Duration.parse(text)))


def interval_seconds(text: str) -> int | None:
    return int(_length(found).total_seconds) if (found := re.search(_LENGTH, text)) else None


def _length(found: re.Match[str]) -> Duration:
    return Duration.parse(found[1] + _UNITS.get(found[2], found[2][0]))
