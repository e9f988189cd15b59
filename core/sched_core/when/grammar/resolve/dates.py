"""Which days a clause names."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice, takewhile

from sched_core.model.duration import HOUR
from sched_core.model.errors import BadInput
from sched_core.when import lunar
from sched_core.when.cron import LAST, Days
from sched_core.when.days import DayRule, LunarDate, parse_days, working_days_after
from sched_core.when.grammar.parts import (
    ONE_YEAR,
    CalendarDay,
    Day,
    Length,
    MonthDays,
    Months,
    Nth,
    Offset,
    Part,
    Relative,
    Weekdays,
    WorkingDay,
    Year,
)
from sched_core.when.grammar.resolve.context import CalendarNote, Context, month_start
from sched_core.when.grammar.resolve.plan import Clause, Contradiction
from sched_core.when.reading import Reason, Refusal
from sched_core.when.workdays import has_workday_data

EVERY_MONTH, EVERY_DAY, EVERY_WEEKDAY = tuple(range(1, 13)), tuple(range(1, 32)), tuple(range(7))
_DAY = timedelta(days=1)
_NOON = 12 * HOUR
_MOST_WORKING_DAYS = 2500


def pattern(clause: Clause) -> Days:
    """The months, days and weekdays that the clause allows, in any year."""
    months, numbers, weekdays = clause.values(Months), clause.values(MonthDays), clause.values(Weekdays)
    nth = [(place, part.weekday) for part in clause.all(Nth) for place in part.places]
    working = tuple(place for place, weekday in nth if weekday is None)
    named = tuple((place, weekday) for place, weekday in nth if weekday is not None)
    if any(month not in EVERY_MONTH for month in months) or any(not 1 <= abs(day) <= 31 for day in numbers):
        raise Refusal(Reason.IMPOSSIBLE)
    if any(place not in (1, LAST) for place in working) or (nth and (numbers or weekdays)) or (working and named):
        raise Refusal(Reason.INEXPRESSIBLE)
    days = Days(
        months or EVERY_MONTH,
        numbers or (() if working else EVERY_DAY),
        working,
        weekdays or (() if named else EVERY_WEEKDAY),
        named,
        either=False,
    )
    if next(days.from_day(date(2000, 1, 1)), None) is None:
        raise Refusal(Reason.IMPOSSIBLE)
    return days


def date_in(cycle: Length, day: date, numbers: tuple[int, ...] = ()) -> list[Part]:
    """That day in every cycle of so many months; only a yearly one needs its month. `numbers` replace its own."""
    in_month = MonthDays(numbers or (day.day,))
    return [in_month, Months((day.month,))] if cycle == ONE_YEAR else [in_month]


def stretch(clause: Clause, context: Context) -> tuple[date, date] | None:
    """The first and last day of the particular day, week, month or year that the clause names."""
    today = context.today
    spans = [(today + part.ahead * _DAY,) * 2 for part in clause.all(Day)]
    spans += [(_working_day(part, context),) * 2 for part in clause.all(WorkingDay)]
    for year in clause.all(Year):
        if any(part.rule.is_lunar for part in clause.all(CalendarDay)):
            lunar.check_year(year.number)
        if not 1971 <= year.number <= 9000:
            raise Refusal(Reason.IMPOSSIBLE)
        spans.append((date(year.number, 1, 1), date(year.number, 12, 31)))
    for part in clause.all(Relative):
        if part.unit == "week":
            spans.append(_week(today + 7 * part.ahead * _DAY))
        elif part.unit == "month":
            spans.append(_month(month_start(today, part.ahead)))
        elif part.unit == "quarter":  # only its edges are ever named, so this is its first or its last month
            spans.append(_month(month_start(today, 3 * part.ahead - (today.month - 1) % 3 + 2 * part.is_end)))
        else:
            spans.append((date(today.year + part.ahead, 1, 1), date(today.year + part.ahead, 12, 31)))
    if offset := clause.one(Offset):
        # Whole days count from the speaker's today, as "tomorrow" does.
        since = context.now if offset.length.seconds else context.instant(today, _NOON)
        day = context.day_of(context.moved(since, offset.length))
        if offset.length.months and clause.has(MonthDays | Nth):
            spans.append(_month(day))
        else:
            spans.append(_week(day) if clause.has(Weekdays) and not offset.length.days % 7 else (day, day))
    if not spans:
        return None
    first, last = max(span[0] for span in spans), min(span[1] for span in spans)
    if first > last:
        raise Refusal(Reason.TWO_READINGS)
    return first, last


def candidates(clause: Clause, context: Context, earliest: date) -> Iterator[date]:
    """The days that fit, in order: those of its stretch if it names one, or else from `earliest` on."""
    if (counted := clause.one(WorkingDay)) and counted.after:
        return _working_days_after(counted, clause, context, earliest)
    if clause.has(CalendarDay):
        return _calendar_days(clause, context, earliest)
    first, last = stretch(clause, context) or (earliest, date.max)
    return takewhile(lambda day: day <= last, pattern(clause).from_day(first))


def rules_of(clause: Clause, context: Context) -> list[DayRule]:
    """Its calendar days, with a note of what they assume."""
    rules = list(dict.fromkeys(part.rule for part in clause.all(CalendarDay)))
    for rule in rules:
        try:
            parse_days(str(rule))
        except BadInput:
            raise Refusal(Reason.IMPOSSIBLE) from None
        if isinstance(rule.base, LunarDate) and rule.base.day == 30:
            context.note(CalendarNote.SHORT_MONTH)
    return rules


def _calendar_days(clause: Clause, context: Context, earliest: date) -> Iterator[date]:
    rule, *others = rules_of(clause, context)
    as_said = [replace(day, rule=replace(day.rule, shift=0)) for day in clause.all(CalendarDay)]
    if others:
        raise Contradiction.between(*([day] for day in reversed(as_said)))
    country, shift = clause.all(CalendarDay)[0].country, rule.shift * _DAY
    span = stretch(clause, context)
    if rule.is_lunar:
        if clause.has(MonthDays):
            raise Contradiction.between(as_said, [*clause.all(Months), *clause.all(MonthDays)])
        if clause.has(Months) or (span and not rule.is_yearly):
            raise Refusal(Reason.TWO_READINGS)  # "the 1st of next month" by which calendar?
        lunar.check_year((span or (earliest,))[0].year)
        span = span and _year_meant(rule, span, clause, context)
    # A lead time that has passed is a slip while its day is still to come, and is not put off for a year.
    first, last = span or (
        earliest - (max(shift, 0 * _DAY) if rule.is_yearly else shift),
        date(lunar.YEARS[-1], 12, 31) if rule.is_lunar else date.max,
    )
    is_leap = isinstance(rule.base, LunarDate) and rule.base.leap
    for day in takewhile(lambda day: day <= last, pattern(clause).from_day(first)):
        if rule.base.holds(day, country) and (not is_leap or lunar.month_of(day).is_leap):
            _check_known(country, day, context)
            yield day + shift


def _year_meant(rule: DayRule, span: tuple[date, date], clause: Clause, context: Context) -> tuple[date, date]:
    """The last lunar months fall in the next ordinary year: in March, 今年除夕 and 今年腊月初八 are still to come."""
    first, last = span
    if (last - first).days < 364:
        return span
    is_named = clause.has(Year)
    this_year = lunar.month_of(context.today).year
    if not is_named and first.year == context.today.year:
        first, last = context.today, max(last, lunar.months_of(this_year)[-1].day(30))
        return (
            (first, last)
            if any(rule.base.holds(first + n * _DAY, None) for n in range((last - first).days + 1))
            else span
        )
    if not is_named and this_year != context.today.year:
        raise Refusal(Reason.WHICH_YEAR)  # between the two new years, "next year" is either
    months = lunar.months_of(first.year)
    return (months[0].first, months[-1].day(30)) if isinstance(rule.base, LunarDate) else span


def _working_days_after(counted: WorkingDay, clause: Clause, context: Context, earliest: date) -> Iterator[date]:
    """Said during the holiday, 春节后第一个工作日 counts from a day that is already past."""
    named = Clause([part for part in clause.parts if part is not counted])
    if not named.has(CalendarDay | MonthDays):
        raise Refusal(Reason.NO_DAY)
    days = (_working_day(counted, context, day) for day in candidates(named, context, earliest - 31 * _DAY))
    return (day for day in days if day >= earliest)


def _working_day(part: WorkingDay, context: Context, after: date | None = None) -> date:
    if not 1 <= part.ahead <= _MOST_WORKING_DAYS:
        raise Refusal(Reason.IMPOSSIBLE)
    day = next(islice(working_days_after(after or context.today, part.country), part.ahead - 1, None))
    _check_known(part.country, day, context)
    return day


def _check_known(country: str | None, day: date, context: Context) -> None:
    if country and not has_workday_data(country, day.year):
        context.note(CalendarNote.UNPUBLISHED, day.year)


def last_of_run(clause: Clause, first: date) -> date:
    """Where the unbroken run of fitting days that starts at `first` ends, within a year."""
    last = first
    if clause.has(CalendarDay):
        return last
    for day in pattern(clause).from_day(first + _DAY):
        if day > last + _DAY or (day - first).days > 365:
            break
        last = day
    return last


def _week(day: date) -> tuple[date, date]:
    monday = day - day.weekday() * _DAY
    return monday, monday + 6 * _DAY


def _month(day: date) -> tuple[date, date]:
    return month_start(day), month_start(day, 1) - _DAY
