"""Reading a schedule out of what a person typed. Exact forms are read here; words go to the grammar."""

import math
import re
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple
from zoneinfo import ZoneInfo

from sched_core.model.duration import DAY, Duration
from sched_core.model.errors import BadInput, TooLarge, quoted
from sched_core.model.instant import check_zone
from sched_core.model.language import language_of, say
from sched_core.model.limits import SENTENCE_CHARACTERS
from sched_core.model.schedule import Schedule
from sched_core.when import grammar
from sched_core.when.changing import NOTHING_GIVEN, Given
from sched_core.when.cron import looks_like_cron, parse_cron
from sched_core.when.reading import Note, Reading, Reason, Refusal, said_in
from sched_core.when.times import check_schedule
from sched_core.when.wall import LAST_INSTANT, advance, clock_text, instant_of, wall_time

if TYPE_CHECKING:
    from sched_core.when.grammar.resolve.once import BareDay

__all__ = [
    "Reading",
    "TimeReader",
    "exact_hours",
    "exact_length",
    "is_a_bare_length",
    "read_every",
    "read_instant",
    "read_sentence",
]

_ISO = re.compile(
    r"\d{4}-\d\d-\d\d(?P<t>T| )\d\d:\d\d(?P<seconds>:\d\d(?:[.,]\d{1,9})?)?"
    r"(?:(?P<offset>Z| ?[+-]\d\d(?::?\d\d)?)"
    r"(?:\[(?:UTC|\w+/[\w/+-]+)\]| (?-i:UTC|GMT|[ECMP][SD]T|[CE]ES?T|[BIJK]ST)\b)?)?(?![\w:+-])",
    re.ASCII | re.IGNORECASE,
)
_NO_RANGE = re.compile(r"[Zz]| ?\+\d\d:?\d\d| -0\d[03]0")  # offsets that cannot be the end of a range of times
_DURATION = re.compile(r"(?:\d+(?:\.\d+)?(?:ms|[wdhms]) ?)+|\d+(?:\.\d+)?", re.ASCII)
_HOUR_OR_SECONDS = re.compile(r"0?[1-9]|1\d|2[0-3]|(?:0?[1-9]|1\d|2[0-3])\.?[0-5]\d", re.ASCII)
_BARE_LENGTH = re.compile(r"\+ ?\d[\d.]* ?[a-z]+|(?:\d[\d.]* ?(?:[wdhms]|(?:min|hour|day|week)[a-z]*) ?)+\d*", re.I)
_PACKED_DATE = re.compile(r"(20\d\d)(0[1-9]|1[0-2])([0-3]\d)", re.ASCII)  # and not so many seconds
_EXACT_HOURS = re.compile(r"none|[\d ]+:[\d ]+[-–][\d ]+:[\d ]+")
_NOW = ("now", "现在", "現在")
_LONGEST_ROUND = 63 * DAY  # from one 31st to the next
_UNIX_SECONDS = re.compile(r"\d{9,11}(?:\.\d{1,9})?", re.ASCII)


def read_sentence(text: str, now: float, tz: str, given: Given = NOTHING_GIVEN) -> Reading:
    """A sentence, a phrase, an ISO time, a duration (once, that far ahead) or a cron expression."""
    text = _checked(text, tz)
    if looks_like_cron(text):
        parse_cron(text)
        return Reading(Schedule(tz, cron=(text,)))
    if given.old and _HOUR_OR_SECONDS.fullmatch(text):
        soon = Reading(Schedule(tz, at=_exact_instant(text, now, tz)))
        at_that_hour = grammar.steps.read(f"at {text}", now, tz, given=given)
        raise Refusal(Reason.TWO_READINGS).as_error(text, "en", (at_that_hour, soon))
    if (instant := _exact_instant(text, now, tz)) is not None:
        reading = Reading(Schedule(tz, at=_still_to_come(instant, text, now)), notes=_notes_on_a_number(text))
        return _noting_a_length(reading, text, given)

    found = _ISO.search(text)
    # With a space and no seconds, `09:00-10:00` is a range of times and not an offset.
    if not found or (found["t"] == " " and not found["seconds"] and not _NO_RANGE.match(found["offset"] or "")):
        read = grammar.edits.read if given.old else grammar.afterthoughts.read
        return _noting_a_length(read(text, now, tz, given), text, given)
    # The grammar knows no offsets or fractions, so it is given the same instant as a local time.
    instant = _iso_instant(found[0], tz)
    zone = grammar.options.opening_zone(text[found.end() :]) if found["offset"] else None  # "09:00Z Berlin time"
    local = wall_time(instant, ZoneInfo(zone or tz)).isoformat(" ", "seconds")
    if zone and local[11:16] != found[0][11:16]:
        raise _refused(Reason.TWO_READINGS, text)
    reading = grammar.steps.read(text[: found.start()] + local + text[found.end() :], now, tz, allow_past=True)
    at = reading.schedule.at
    if at is not None:
        at = _still_to_come(instant if at == _iso_instant(local, tz) else at, text, now)
    return replace(reading, schedule=replace(reading.schedule, at=at), text=reading.text.replace(local, found[0]))


def _notes_on_a_number(text: str) -> tuple[str, ...]:
    is_seconds = text.replace(".", "", 1).isdecimal() and not _UNIX_SECONDS.fullmatch(text)
    return (said_in("en", Note.SECONDS.value, detail=quoted(text)),) if is_seconds else ()


def _noting_a_length(reading: Reading, text: str, given: Given) -> Reading:
    """In an edit, "+30m" may be meant to count from the task's own time."""
    is_bare = given.old and reading.schedule.at and not reading.text and is_a_bare_length(text)
    return replace(reading, notes=(*reading.notes, said_in("en", Note.FROM_NOW.value))) if is_bare else reading


def is_a_bare_length(text: str) -> bool:
    return _BARE_LENGTH.fullmatch(text) is not None


def exact_length(text: str) -> str:
    """As `10m` is for "10 minutes". Any other text stays, for its key to take or to refuse."""
    is_worded = len(text) <= SENTENCE_CHARACTERS and not _DURATION.fullmatch(text.lower())
    length = grammar.options.length_in(text) if is_worded else None
    return str(length.duration) if length and not length.months else text


def exact_hours(text: str) -> str:
    """As `09:00-17:00` is for "9am to 5pm". Any other text stays, for its key to take or to refuse."""
    is_worded = len(text) <= SENTENCE_CHARACTERS and not _EXACT_HOURS.fullmatch(text)
    hours = grammar.options.hours_in(text.strip().lower()) if is_worded else None
    return "-".join(clock_text(second % DAY) for second in hours) if hours else text


class _Time(NamedTuple):
    at: float
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class TimeReader:
    """Reads words that are one time and nothing else, as an option's are, and keeps the notes on what it assumed."""

    now: float
    tz: str
    home: str | None = None  # the speaker's zone, if `tz` is a task's
    notes: list[str] = field(default_factory=list)

    def instant(self, text: str, *, allow_past: bool = False, end_of_day: bool = False) -> float:
        """A day with no time is 09:00, as in a sentence.

        With `end_of_day` it is that day's last second, and with `allow_past` alone, as for a start, its first.
        """
        instant = self._noted(self._read(text, "end" if end_of_day else "start" if allow_past else "usual"))
        return instant if allow_past or text.strip().lower() in _NOW else _still_to_come(instant, text, self.now)

    def bound(self, text: str, *, closing: bool, is_open: bool) -> float:
        """The start or the end of runs that have their own times of day, read as it is in a sentence.

        A date that has just passed is this year's only for a start with no end, which `is_open`.
        """
        whole = self._read(text, "until" if closing else "from")
        if is_open:
            return self._noted(whole)
        plain = self._read(text, "end" if closing else "start")
        return self._noted(whole if whole.at > plain.at - _LONGEST_ROUND else plain)

    def hours(self, text: str) -> tuple[float, float] | None:
        """The first and last moment of "tomorrow morning" or "2pm-5pm". None for an instant, and for whole days."""
        last = self._read(text, "until").at
        return None if last == self._read(text, "end").at else (self._noted(self._read(text, "from")), last)

    def names_no_hour(self, text: str) -> bool:
        return self._read(text, "start").at != self._read(text, "usual").at

    def beginning(self, text: str) -> float:
        """The first moment of what it names, which is 12:00 for "tomorrow afternoon". It may be past."""
        hours = self.hours(text)
        return hours[0] if hours else self.instant(text, allow_past=True)

    def end_of_a_pause(self, text: str) -> float:
        """As the day or its part begins. Said on a Saturday, "Saturday" is the next. It may still be past."""
        back, start = self._read(text, "back"), self._read(text, "start")
        if coming := [each for each in (back, start) if each.at > self.now]:  # that part of the day may be under way
            return self._noted(min(coming, key=lambda each: each.at))
        over = self._read(text, "end").at + 1
        again = replace(self, now=over)._read(text, "start").at
        # "Today" would follow on at once, and today's date would be a year away. Neither is what anyone means.
        return again if self.now < over < again < self.now + _LONGEST_ROUND else start.at

    def _noted(self, time: _Time) -> float:
        self.notes.extend(time.notes)
        return time.at

    def _read(self, text: str, bare_day: "BareDay") -> _Time:
        text = _checked(text, self.tz)
        if text.lower() in _NOW:
            return _Time(self.now)
        if (instant := _exact_instant(text, self.now, self.tz)) is not None:
            return _Time(instant, _notes_on_a_number(text))
        given = Given(home=self.home)
        reading = grammar.steps.read(text, self.now, self.tz, allow_past=True, bare_day=bare_day, given=given)
        if reading.text or reading.schedule.at is None:
            raise _refused(Reason.NOT_AN_INSTANT, text)
        return _Time(reading.schedule.at, reading.notes)


def read_instant(text: str, now: float, tz: str, *, allow_past: bool = False, end_of_day: bool = False) -> float:
    """For a caller that shows no notes."""
    return TimeReader(now, tz).instant(text, allow_past=allow_past, end_of_day=end_of_day)


def read_every(text: str, now: float, tz: str, given: Given = NOTHING_GIVEN) -> Reading:
    """A duration, or a repeat phrase with or without its "every" or 每."""
    text = _checked(text, tz)
    if _DURATION.fullmatch(text.lower()):
        schedule = Schedule(tz, every=Duration.parse(text))
        check_schedule(schedule, now)
        return Reading(schedule)

    prefixed = f"每{text}" if language_of(text) == "zh" else f"every {text}"
    says_every = re.search(r"every|each|每|(?<!ju)ly\b|一次", text.lower())
    for phrase in (text, prefixed) if says_every else (prefixed, text):
        try:
            reading = grammar.steps.read(phrase, now, tz, given=given)
        except BadInput:
            continue
        if not reading.text and reading.schedule.at is None:
            return reading
    if says_every:
        grammar.steps.read(text, now, tz)  # its own refusal says more than the general one
    raise _refused(Reason.NOT_A_REPEAT, text)


def _checked(text: str, tz: str) -> str:
    if len(text) > SENTENCE_CHARACTERS:
        raise TooLarge(
            say("The sentence is over the limit of {limit:,} characters", limit=SENTENCE_CHARACTERS),
            say("give the time alone, and the text as a message or prompt"),
        )
    check_zone(tz)
    text = text.strip()
    return "-".join(day.groups()) if (day := _PACKED_DATE.fullmatch(text)) else text


def _exact_instant(text: str, now: float, tz: str) -> float | None:
    if _ISO.fullmatch(text):
        return _iso_instant(text, tz)
    if _UNIX_SECONDS.fullmatch(text):
        return float(text)
    if _DURATION.fullmatch(duration := text.lower().removeprefix("+")):
        return advance(math.ceil(now), Duration.parse(duration), ZoneInfo(tz))
    return None


def _iso_instant(text: str, tz: str) -> float:
    """A zone's name after an offset, as Java and Go print it, adds nothing."""
    try:
        moment = datetime.fromisoformat(re.sub(r" (?=[+-])|\[.*| [A-Z]+$", "", text.upper()))
        instant = moment.timestamp() if moment.tzinfo else instant_of(moment, ZoneInfo(tz))
    except (ValueError, OverflowError):
        raise _refused(Reason.IMPOSSIBLE, text) from None
    if not 0 <= instant < LAST_INSTANT:
        raise _refused(Reason.IMPOSSIBLE, text)
    return instant


def _still_to_come(instant: float, text: str, now: float) -> float:
    if instant <= now:
        raise _refused(Reason.PAST, text)
    return instant


def _refused(reason: Reason, text: str) -> BadInput:
    return Refusal(reason).as_error(text, language_of(text))
