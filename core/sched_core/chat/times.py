"""What the time words of an order mean for a task that exists. Pure."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import TypeVar
from zoneinfo import ZoneInfo

from sched_core.model.duration import DAY, HOUR, MINUTE
from sched_core.model.errors import BadInput
from sched_core.model.language import language_of
from sched_core.model.schedule import Schedule
from sched_core.when.changing import Given, at_second
from sched_core.when.grammar import parts
from sched_core.when.grammar.resolve.clocks import EARLIEST_RISE, readings
from sched_core.when.grammar.resolve.context import Context
from sched_core.when.grammar.scan.scanner import Sentence
from sched_core.when.reader import read_instant, read_sentence
from sched_core.when.reading import Reason, Refusal, TwoReadings
from sched_core.when.wall import wall_time

T = TypeVar("T")
_LONGEST_DAYS = 366
_LONGEST_MONTH = 31
_RANGE = re.compile("(.+?) ?(?: to | through |[到至]) ?(?:at )?(.+)")
_LISTING = re.compile(" and |[,，、和]")


@dataclass(frozen=True)
class TimeWords:
    text: str

    @cached_property
    def _parts(self) -> list[parts.Part]:
        return [token.part for token in Sentence.of(self.text).tokens]

    def _has(self, *kinds: type) -> bool:
        return any(isinstance(part, kinds) for part in self._parts)

    def _first(self, kind: type[T]) -> T | None:
        return next((part for part in self._parts if isinstance(part, kind)), None)

    @property
    def repeats(self) -> bool:
        several = any(isinstance(part, parts.Weekdays) and part.values == parts.WORKING_WEEK for part in self._parts)
        is_plural = self.text.lower().split(" ")[0].endswith("days") and self._has(parts.Weekdays)
        return several or is_plural or parts.Mark.EVERY in self._parts or self._has(parts.Interval)

    @property
    def weekdays(self) -> list[int]:
        return [day for part in self._parts if isinstance(part, parts.Weekdays) for day in part.values]

    @property
    def has_clock(self) -> bool:
        return self._has(parts.Clock, parts.Period, parts.Offset)

    @property
    def is_of_each_week(self) -> bool:
        return bool(self.weekdays) and self.repeats and not self._has(parts.Relative)

    @cached_property
    def listed(self) -> list["TimeWords"]:
        """Each of "tonight and Friday morning" or "Friday and next Monday", but not of "next Monday and Tuesday"."""
        each = [TimeWords(words) for words in _LISTING.split(self.text) if words.strip()]
        if len(each) < 2 or not all(words.has_day for words in each):
            return [self]
        has_comma, last = re.search("[,，]", self.text), each[-1]
        if len(each) == 2 and has_comma and not (each[0].is_dated or last.weekdays or last._has(parts.Day)):
            return [self]  # "Friday, March 20" is one day
        is_mixed = self._has(parts.MonthDays) and not has_comma
        moves_on = any(isinstance(words._parts[0], parts.Relative) for words in each[1:])
        # Hours that open the list or close it are those of all its days.
        has_own_hours = any(words.has_hours and isinstance(words._parts[0], parts.DatePart) for words in each[:-1])
        has_own_hours |= all(words.has_hours for words in each)
        return each if is_mixed or moves_on or has_own_hours or all(words.is_dated for words in each) else [self]

    def listed_days(self, now: float, tz: str) -> list[tuple["TimeWords", list[date]]]:
        """Each item with its days, which come no earlier than those of the last one that was dated."""
        since = datetime.fromtimestamp(now, ZoneInfo(tz)).date()
        listed: list[tuple[TimeWords, list[date]]] = []
        for each in self.listed:
            days = each._days_after(since, now, tz) if each.has_day else []
            since = min(days, default=since) if each.is_dated and not (listed and each._has(parts.MonthDays)) else since
            listed.append((each, days))
        return listed

    @property
    def is_measured(self) -> bool:
        """Its days are so many from a day, or a part of a week or month: "tomorrow for 3 days", 下周前三天."""
        is_long = any(isinstance(part, parts.Lasting) and part.length.rough_seconds > DAY for part in self._parts)
        is_a_stretch = self._has(parts.Relative, parts.Months) and not self._has(parts.Weekdays, parts.MonthDays)
        is_a_part = is_a_stretch and (self._has(parts.Shift) or parts.Vague.TIME in self._parts)
        return is_a_part or (is_long and (self.has_day or self.has_hours))

    @property
    def is_next_week(self) -> bool:
        return self._parts == [parts.Relative("week", 1)]

    @property
    def is_a_range(self) -> bool:
        return _RANGE.fullmatch(self.text) is not None

    @property
    def is_vague(self) -> bool:
        return not (self.has_day or self.has_clock or self.length or self.repeats)

    @property
    def has_hours(self) -> bool:
        return self._has(parts.Clock, parts.Period)

    @property
    def is_part_of_a_day(self) -> bool:
        return self._has(parts.Period) and not self._has(parts.Clock)

    @property
    def is_from_now(self) -> bool:
        return self._has(parts.Offset) or self.length is not None

    @property
    def has_day(self) -> bool:
        return self.is_dated or self._has(parts.Weekdays, parts.Relative)

    @property
    def is_dated(self) -> bool:
        """It names one day, as "tomorrow" and "this Friday" do, and "Friday" does not."""
        is_pointed = self._has(parts.Weekdays) and not {"this", "next", "coming"}.isdisjoint(self.text.lower().split())
        dates = (parts.Day, parts.Relative, parts.Months, parts.MonthDays, parts.CalendarDay, parts.Offset)
        return not self.repeats and (is_pointed or self._has(*dates))

    @property
    def length(self) -> parts.Length | None:
        """Of "10 minutes" or "an hour earlier", which name no moment."""
        if self.text.lower().endswith("later"):  # than it was due, though the grammar counts it from now
            return next((part.length for part in self._parts if isinstance(part, parts.Offset)), None)
        lengths = [part.length for part in self._parts if isinstance(part, parts.Lasting | parts.Shift)]
        return sum(lengths, parts.Length()) if lengths and not (self.has_clock or self.has_day) else None

    @property
    def unit(self) -> str:
        """Of its length, if that is in minutes or hours."""
        lengths = (
            part.length for part in self._parts if isinstance(part, parts.Offset | parts.Lasting | parts.Interval)
        )
        seconds = next(lengths, parts.Length()).seconds
        return "hours" if seconds >= 3600 else "minutes" if seconds else ""

    @property
    def is_bare_length(self) -> bool:
        return self.length is not None and self._has(parts.Lasting)

    @property
    def is_earlier(self) -> bool:
        return any(isinstance(part, parts.Shift) and part.sign < 0 for part in self._parts)

    def after(self, start: float, tz: str, sign: int = 1) -> float:
        """Its length on from `start`, where a day is a day by the clock."""
        length = self.length or parts.Length()
        zone, language = ZoneInfo(tz), language_of(self.text)
        try:
            return Context(start, wall_time(start, zone).date(), zone, language).moved(math.ceil(start), length, sign)
        except Refusal as refusal:
            raise refusal.as_error(self.text, language) from None

    def checked(self, now: float, tz: str, old: Schedule | None = None) -> str:
        """For `edit`, which would take words that are no part of a time for the task's new text."""
        with suppress(TwoReadings):  # the task's own time may settle it
            if read_sentence(self.text, now, tz, Given(old, is_casual=True)).text:
                raise Refusal(Reason.UNREAD).as_error(self.text, language_of(self.text))
        return self.text

    def days(self, now: float, tz: str) -> list[date]:
        """The days that it covers, none of them past."""
        today = datetime.fromtimestamp(now, ZoneInfo(tz)).date()
        whole = self._first(parts.Relative)
        weekdays, ahead = self.weekdays, [today + timedelta(days) for days in range(_LONGEST_DAYS)]
        if length := self.length:
            last = datetime.fromtimestamp(now + length.seconds, ZoneInfo(tz)).date()  # "the next 24 hours"
            return ahead[: max(round(length.rough_seconds / DAY), (last - today).days + 1)]
        if (days := self._range(now, tz)) is not None:
            return [day for day in days if day >= today]
        if len(self.listed) > 1:
            return sorted({day for _, days in self.listed_days(now, tz) for day in days})
        if self._has(parts.Shift) and not self.is_measured:
            return self._one_day(now, tz)
        if offsets := [part.ahead for part in self._parts if isinstance(part, parts.Day)]:
            named = [day for day in ahead[:7] if day.weekday() in weekdays]  # "tomorrow and Friday"
            return sorted({*named, *(day for day in ahead if (day - today).days in offsets)})
        if whole and (len(weekdays) != 1 and not self._has(parts.MonthDays, parts.Nth)):
            within = [day for day in ahead if _number(day, whole.unit) - _number(today, whole.unit) == whole.ahead]
            return [day for day in within if not weekdays or day.weekday() in weekdays]
        months = self._first(parts.Months)
        if months and all(part == months or isinstance(part, parts.Weekdays) for part in self._parts):
            within = [day for day in ahead if day.month in months.values]
            within = [day for day in within if (day - within[0]).days < _LONGEST_MONTH]  # and not next year's too
            return [day for day in within if not weekdays or day.weekday() in weekdays]
        if self._parts == [parts.Weekdays(parts.WEEKEND)] and today.weekday() == parts.WEEKEND[-1]:
            return ahead[6:8] if wall_time(now, ZoneInfo(tz)).hour in parts.Period.EVENING.hours else [today]
        if len(weekdays) > 1:  # said on a Sunday, "Saturday and Sunday" are both still to come
            is_next_weeks = len(self._parts) > 1 and today.weekday() in weekdays[1:]
            return [day for day in ahead[is_next_weeks:][:7] if day.weekday() in weekdays]
        return self._one_day(now, tz)

    def _one_day(self, now: float, tz: str) -> list[date]:
        with suppress(BadInput):
            return [datetime.fromtimestamp(read_instant(self.text, now, tz, allow_past=True), ZoneInfo(tz)).date()]
        return []

    def _range(self, now: float, tz: str) -> list[date] | None:
        """Of "Friday to Sunday", with both ends."""
        is_dashed = parts.Mark.TO in self._parts and self._has(parts.MonthDays) and not self.is_a_range  # March 12-14
        text = self.text.replace("-", " to ") if is_dashed else self.text
        if not (found := _RANGE.fullmatch(text)) or not (opening := TimeWords(found[1]).days(now, tz)):
            return None
        closing = TimeWords(f"the {found[2]}th" if found[2].isdecimal() else found[2])
        first, ends = opening[0], closing.days(now, tz)
        today = datetime.fromtimestamp(now, ZoneInfo(tz)).date()
        is_just_past = (
            first.day < today.day
            and not self._has(parts.Relative)
            and (first.month == today.month or not self._has(parts.Months))
        )
        if self._has(parts.MonthDays) and is_just_past and ends and ends[0] < first:
            first = today  # on the 12th, "the 10th to the 14th" is under way
        last = max(closing._days_after(first, now, tz), default=first - timedelta(1))
        return [first + timedelta(ahead) for ahead in range((last - first).days + 1)]

    def _days_after(self, day: date, now: float, tz: str) -> list[date]:
        """In 下个月1号和15号, the 15th is the one after the 1st."""
        is_from_today = self._has(parts.Day, parts.Relative, parts.Offset)
        return self.days(now if is_from_today else max(now, at_second(day, 0, ZoneInfo(tz))), tz)

    def is_at(self, moment: datetime) -> bool:
        """Whether the moment is at one of its clock times, or in one of its parts of the day."""
        periods = [part for part in self._parts if isinstance(part, parts.Period)]
        clocks = [part for part in self._parts if isinstance(part, parts.Clock)]
        if not clocks:
            return not periods or any(moment.hour in period.hours for period in periods)
        clocks = [replace(clock, period=clock.period or period) for clock in clocks for period in periods] or clocks
        return any(
            second % DAY == moment.hour * HOUR + moment.minute * MINUTE
            for clock in clocks
            for second in _seconds(clock)
        )

    def is_on(self, moment: datetime, days: list[date], today: date) -> bool:
        """A night goes on into the small hours of the next day. Those of today are still "tonight"."""
        is_of_the_night = {part for part in self._parts if isinstance(part, parts.Period)} == {parts.Period.EVENING}
        goes_on = is_of_the_night and moment.hour < EARLIEST_RISE and moment.date() > today
        day = moment.date()
        return (goes_on and day - timedelta(1) in days) or (day in days and not (goes_on and len(days) == 1))

    def first_of(self, moments: list[datetime], now: float, tz: str) -> datetime | None:
        """The first that "the 3pm one" or 明天下午的 could mean."""
        days = self.days(now, tz) if self.has_day and not self.repeats else None
        return next((each for each in moments if (days is None or each.date() in days) and self.is_at(each)), None)


def _seconds(clock: parts.Clock) -> list[int]:
    """There are none for an hour that does not fit its part of the day."""
    with suppress(Refusal):
        return readings(clock)
    return []


def _number(day: date, unit: parts.Unit) -> int:
    months = day.year * 12 + day.month - 1
    return {"week": (day.toordinal() - 1) // 7, "month": months, "quarter": months // 3, "year": day.year}[unit]
