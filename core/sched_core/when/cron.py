"""Cron expressions: which days and clock times one names. `series` turns those into instants."""

import re
from bisect import bisect_left
from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from itertools import pairwise

from sched_core.model.duration import DAY, HOUR, MINUTE
from sched_core.model.errors import BadInput, quoted
from sched_core.model.language import later, say

LAST = -1  # in place of the 1 to 5 of `MON#1`
_SHORTEST_SPELL = 3  # runs; one such spell alone is only a list

ALIASES = {
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
    "@monthly": "0 0 1 * *",
    "@weekly": "0 0 * * 0",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@hourly": "0 * * * *",
}
# Weekdays and leap years repeat after 28 years, or after 40 around a century.
_SEARCHED_YEARS = 41
_TERM = re.compile(r"(?:\*|(\d{1,4}|[a-z]{3})(?:-(\d{1,4}|[a-z]{3}))?)(?:/(\d{1,4}))?", re.ASCII)


@dataclass(frozen=True, slots=True)
class _Field:
    name: str
    position: int  # in croniter's five fields
    low: int
    high: int
    names: str = ""

    def number(self, word: str) -> int:
        names = self.names.split()
        if word in names:
            return self.low + names.index(word)
        if word.isdecimal() and self.low <= int(word) <= self.high:
            return int(word)
        name, low, high = say(self.name), self.low, self.high
        raise ValueError(
            say("the {field} {word} is not from {low} to {high}", field=name, word=quoted(word), low=low, high=high)
        )


_SECOND = _Field(later("second"), 0, 0, 59)
_MINUTE = _Field(later("minute"), 0, 0, 59)
_HOUR = _Field(later("hour"), 1, 0, 23)
_DAY = _Field(later("day of the month"), 2, 1, 31)
_MONTH = _Field(later("month"), 3, 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec")
_WEEKDAY = _Field(later("day of the week"), 4, 0, 7, "sun mon tue wed thu fri sat")


@dataclass(frozen=True, slots=True)
class Days:
    """The two day fields and the month. Weekdays count from Monday, 0, as `date.weekday` does."""

    months: tuple[int, ...]
    numbers: tuple[int, ...]  # of the month; -1 is its last day
    nearest_weekdays: tuple[int, ...]  # `15W`; LAST for `LW`
    weekdays: tuple[int, ...]
    nth_weekdays: tuple[tuple[int, int], ...]  # (n, weekday)
    either: bool  # neither day field starts with `*`, so one match is enough

    def in_month(self, year: int, month: int) -> tuple[int, ...]:
        return _matching_days(self, *monthrange(year, month)) if month in self.months else ()

    def from_day(self, first: date) -> Iterator[date]:
        start = first.year * 12 + first.month - 1
        for index in range(start, start + _SEARCHED_YEARS * 12):
            year, month = index // 12, index % 12 + 1
            for day in self.in_month(year, month):
                if index > start or day >= first.day:
                    yield date(year, month, day)


@dataclass(frozen=True, slots=True)
class Cron:
    seconds: tuple[int, ...]
    minutes: tuple[int, ...]
    hours: tuple[int, ...]
    days: Days
    fixed_time: bool  # neither minute nor hour starts with `*`

    def next_wall(self, earliest: datetime) -> datetime | None:
        """The first wall time that matches, from `earliest` on."""
        for day in self.days.from_day(earliest.date()):
            floor = (earliest.hour, earliest.minute, earliest.second) if day == earliest.date() else (0, 0, 0)
            if clock := self._next_clock(*floor):
                return datetime(day.year, day.month, day.day, *clock)
        return None

    def _next_clock(self, hour: int, minute: int, second: int) -> tuple[int, int, int] | None:
        if hour in self.hours:
            if minute in self.minutes and second <= self.seconds[-1]:
                return hour, minute, self.seconds[bisect_left(self.seconds, second)]
            if minute < self.minutes[-1]:
                return hour, self.minutes[bisect_left(self.minutes, minute + 1)], self.seconds[0]
        if hour < self.hours[-1]:
            return self.hours[bisect_left(self.hours, hour + 1)], self.minutes[0], self.seconds[0]
        return None


@lru_cache(maxsize=4096)
def parse_cron(expression: str) -> Cron:
    """Raises BadInput for an expression that is malformed or can never match."""
    text = expression.strip().lower()
    fields = ["*" if field == "?" else field for field in ALIASES.get(text, text).split()]
    try:
        if len(fields) not in (5, 6):
            raise ValueError(say("it needs five fields, six with seconds first, or a name such as @daily"))
        second, minute, hour, day, month, weekday = ["0", *fields][-6:]
        return Cron(
            _expand(second, _SECOND),
            _expand(minute, _MINUTE),
            _expand(hour, _HOUR),
            _parse_days(day, month, weekday),
            fixed_time=not minute.startswith("*") and not hour.startswith("*"),
        )
    except ValueError as error:
        raise BadInput(
            say("The cron expression {cron} cannot be used: {why}", cron=quoted(expression), why=error.args[0]),
            say("write it like '30 9 * * 1-5'"),
        ) from None


@lru_cache(maxsize=16)
def seconds_of_day(crons: tuple[Cron, ...]) -> list[int]:
    """Every time of day that any of them names, in order."""
    return sorted(
        {h * HOUR + m * MINUTE + s for cron in crons for h in cron.hours for m in cron.minutes for s in cron.seconds}
    )


def spells_of(times: list[int]) -> list[list[int]]:
    """The times of day of a beat, parted where it pauses. Empty for a mere list, and across midnight."""
    if len(times) <= _SHORTEST_SPELL:
        return []
    step = min(after - before for before, after in pairwise(times))
    spells = [[times[0]]]
    for before, after in pairwise(times):
        if after - before > step:
            spells.append([])
        spells[-1].append(after)
    crosses_midnight = len(spells) > 1 and times[0] + DAY - times[-1] == step
    return [] if crosses_midnight or any(len(spell) < _SHORTEST_SPELL for spell in spells) else spells


def looks_like_cron(text: str) -> bool:
    """Whether this was meant as an expression, valid or not, and not as words."""
    fields = text.lower().split()
    if len(fields) == 1:
        return re.fullmatch(r"@[a-z]+", fields[0]) is not None
    names = "|".join(f"{_MONTH.names} {_WEEKDAY.names}".split())
    return (
        len(fields) >= 3
        and (len(fields) >= 5 or "*" in text)
        and all(re.fullmatch(r"[\d*?,/-]+", field) for field in fields[:2])
        and all(re.fullmatch(rf"(?:[\d*?,/#lw-]|{names})+", field) for field in fields)
    )


@lru_cache(maxsize=1024)
def _parse_days(day: str, month: str, weekday: str) -> Days:
    numbers: set[int] = set()
    nearest: set[int] = set()
    for term in day.split(","):
        if found := re.fullmatch(r"l(?:-([12]?\d))?", term):
            numbers.add(-1 - int(found[1] or 0))
        elif found := re.fullmatch(r"(l|\d\d?)w", term):
            nearest.add(LAST if found[1] == "l" else _DAY.number(found[1]))
        else:
            numbers.update(_expand(term, _DAY))

    weekdays: set[int] = set()
    nth: set[tuple[int, int]] = set()
    for term in weekday.split(","):
        if found := re.fullmatch(r"(\d|[a-z]{3})(?:#([1-5])|#?l)", term):
            nth.add((int(found[2] or LAST), (_WEEKDAY.number(found[1]) - 1) % 7))
        else:
            weekdays.update((number - 1) % 7 for number in _expand(term, _WEEKDAY))

    days = Days(
        _expand(month, _MONTH),
        tuple(sorted(numbers)),
        tuple(sorted(nearest)),
        tuple(sorted(weekdays)),
        tuple(sorted(nth)),
        either=not day.startswith("*") and not weekday.startswith("*"),
    )
    if next(days.from_day(date(2000, 1, 1)), None) is None:
        raise ValueError(say("no date ever has that day and month"))
    return days


@lru_cache(maxsize=1024)
def _expand(text: str, field: _Field) -> tuple[int, ...]:
    return tuple(sorted({value for term in text.split(",") for value in _expand_term(term, field)}))


def _expand_term(term: str, field: _Field) -> list[int]:
    if not (found := _TERM.fullmatch(term)):
        raise ValueError(
            say("the {field} {term} is not a value, a range or a step", field=say(field.name), term=quoted(term))
        )
    first, last, step = found[1], found[2], int(found[3] or 1)
    if not 1 <= step <= field.high - field.low + 1:
        raise ValueError(say("the step {step} does not fit in the {field} field", step=step, field=say(field.name)))
    low = field.number(first) if first else field.low
    high = field.number(last) if last else field.high if found[3] or not first else low
    # croniter misreads `9-9` and is slow to import, so it gets only ranges that wrap round, like FRI-MON.
    if low <= high:
        return list(range(low, high + 1, step))
    from croniter import croniter

    fields = ["*"] * 5
    fields[field.position] = f"{low}-{high}/{step}"
    values = croniter.expand(" ".join(fields))[0][field.position]
    return list(range(field.low, field.high + 1)) if values == ["*"] else [int(value) for value in values]


@lru_cache(maxsize=4096)
def _matching_days(days: Days, first_weekday: int, length: int) -> tuple[int, ...]:
    def weekday(day: int) -> int:
        return (first_weekday + day - 1) % 7

    month = range(1, length + 1)
    working = [day for day in month if weekday(day) < 5]
    by_number = {day for day in month if day in days.numbers or day - length - 1 in days.numbers}
    for wanted in (length if day == LAST else day for day in days.nearest_weekdays):
        if wanted <= length:
            by_number.add(min((abs(day - wanted), day) for day in working)[1])
    by_weekday = {
        day
        for day in month
        if weekday(day) in days.weekdays
        or ((day + 6) // 7, weekday(day)) in days.nth_weekdays
        or (day + 7 > length and (LAST, weekday(day)) in days.nth_weekdays)
    }
    return tuple(sorted(by_number | by_weekday if days.either else by_number & by_weekday))
