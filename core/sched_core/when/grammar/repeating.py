"""A plan that repeats, as an interval or as cron expressions."""

import math
from dataclasses import replace
from datetime import timedelta
from itertools import islice

from sched_core.model.duration import DAY, HOUR, MINUTE
from sched_core.model.limits import LONGEST_DURATION_SECONDS, SHORTEST_INTERVAL_SECONDS
from sched_core.model.schedule import Schedule
from sched_core.when.cron import Days
from sched_core.when.grammar import dates
from sched_core.when.grammar.clocks import clock_text
from sched_core.when.grammar.context import Context
from sched_core.when.grammar.expressions import expressions
from sched_core.when.grammar.once import instant_named
from sched_core.when.grammar.parts import (
    ONE_DAY, ONE_HOUR, ONE_MONTH, ONE_WEEK, ONE_YEAR, WORKING_WEEK, Clock, Count, DatePart, Day, Frequency, Hours,
    Interval, Lasting, Length, Mark, Minutes, MonthDays, Months, Nth, Offset, Relative, Shift, Weekdays, Workdays, Year,
)
from sched_core.when.grammar.plan import Clause, Plan
from sched_core.when.grammar.refusal import Note, Reason, Refusal
from sched_core.when.times import next_time

_MOST_EXPRESSIONS = 24
_CALENDAR_UNITS = (ONE_DAY, ONE_WEEK, ONE_MONTH, ONE_YEAR)


def repeating_schedule(plan: Plan, context: Context) -> Schedule:
    interval = _interval(plan)
    length, group = interval.length, plan.groups[0]
    if not length.seconds:
        _reclaim_clock(plan)
    bounds = _bounds(plan, context)
    if length.seconds:
        schedule = _within_days(plan, length, bounds, context)
    elif length.days and (length.days not in (1, 7) or _has_no_calendar(plan, interval)):
        schedule = _every_few_days(plan, length, bounds, context)
    else:
        if length.months and not all(g.has(MonthDays | Nth) for g in plan.groups) and not _borrow_date(plan, bounds, context):
            raise Refusal(Reason.NO_DAY)
        if length == ONE_YEAR and not group.has(Months):
            raise Refusal(Reason.NO_DAY)
        schedule = _calendar(plan, interval, bounds, context)
    return _limited(schedule, plan, context)


def _interval(plan: Plan) -> Interval:
    """The finest interval. Coarser ones may only be calendar units: 每天每两小时."""
    intervals = sorted(set(plan.whole.all(Interval)), key=lambda interval: interval.length.rough_seconds)
    if not intervals:
        return Interval(ONE_HOUR if plan.groups[0].has(Minutes) else ONE_DAY)
    finest, *coarser = intervals
    if not SHORTEST_INTERVAL_SECONDS <= finest.length.rough_seconds <= LONGEST_DURATION_SECONDS:
        raise Refusal(Reason.IMPOSSIBLE)
    needs = {ONE_DAY: object, ONE_WEEK: Weekdays, ONE_MONTH: MonthDays | Nth, ONE_YEAR: Months}
    for other in coarser:
        if other.length != finest.length and other.length != ONE_DAY:
            if other.length not in _CALENDAR_UNITS or not plan.groups[0].has(needs[other.length]):
                raise Refusal(Reason.TWO_READINGS)
    if finest.length.months and (finest.length.days or finest.length.seconds):
        raise Refusal(Reason.INEXPRESSIBLE)
    return finest


def _reclaim_clock(plan: Plan) -> None:
    """In "every day starting Monday at 9", 9 is the time of every run."""
    if not plan.groups[0].has(Clock | Hours):
        plan.groups[0].parts += plan.start.take(Clock) or (plan.until.take(Clock) if plan.until.has(DatePart) else [])


def _bounds(plan: Plan, context: Context) -> Schedule:
    start = instant_named(plan.start, context, "start") if plan.start else None
    until = None
    if plan.until:
        if plan.start.has(Months) and plan.until.has(MonthDays) and not plan.until.has(Months | Relative):
            plan.until.parts += plan.start.all(Months)
        until = instant_named(plan.until, context, "end", after=max(start or 0, context.now))
    for group in plan.groups:
        if span := _stretch(plan, group, context):
            start, until = start or span[0], until or span[1]
    return Schedule(context.zone.key, start=start, until=until)


def _stretch(plan: Plan, group: Clause, context: Context) -> tuple[float, float] | None:
    """The particular days to which a repetition is confined: "every day next week", 3月1日到5日每天."""
    lengths = [interval.length for interval in plan.whole.all(Interval)]
    if group.has(Offset) or (group.has(Day) and not any(length.seconds for length in lengths)):
        raise Refusal(Reason.TWO_READINGS)
    span = dates.stretch(group, context)
    if group.has(MonthDays) and lengths and all(length.rough_seconds <= DAY for length in lengths):
        if len(group.values(MonthDays)) == 1 and not any(length.seconds for length in lengths):
            raise Refusal(Reason.TWO_READINGS)
        first = next(dates.candidates(group, context, context.today), None)
        if first is None or len(plan.groups) > 1:
            raise Refusal(Reason.INEXPRESSIBLE)
        span = first, first + timedelta(max(group.values(MonthDays)[-1] - first.day, 0))
        if len(group.values(MonthDays)) == 1:
            group.take(DatePart)
    group.take(Day | Relative | Year)
    return (context.instant(span[0]), context.instant(span[1], DAY) - 1) if span else None


def _has_no_calendar(plan: Plan, interval: Interval) -> bool:
    """Whether a day or a week is meant as a plain length of time."""
    group = plan.groups[0]
    if interval.length == ONE_WEEK:
        return not group.has(Weekdays | Nth)
    return interval.counted and not group and not plan.excluded


def _within_days(plan: Plan, length: Length, bounds: Schedule, context: Context) -> Schedule:
    """An interval that is not a whole number of days."""
    group = plan.groups[0]
    daily = Interval(ONE_DAY) in plan.whole.parts or group.has(DatePart) or bool(plan.excluded)
    if daily and plan.start.has(Clock) and not plan.start.has(DatePart):
        closes = plan.until.take(Clock) if not plan.until.has(DatePart) else []
        opens = plan.start.all(Clock)[0]
        group.parts.append(Hours(opens, next((c for c in closes if isinstance(c, Clock)), Clock(23, 59, 59))))
        bounds = replace(bounds, start=None, until=None if closes else bounds.until)
    if clock := group.one(Clock):
        if clock.assumed or daily or plan.start.has(Clock):
            raise Refusal(Reason.UNREAD)
        after = (bounds.start or context.now + 1) - 1
        bounds = replace(bounds, start=instant_named(Clause([clock]), context, after=after))
    elif not group.has(Hours | Minutes) and bounds.start and not plan.start.has(Clock | Offset):
        bounds = replace(bounds, start=bounds.start if bounds.start > context.now else None)
    if not group.has(DatePart | Hours | Minutes) and not plan.excluded:
        return replace(bounds, every=length.duration)

    if length.days or length.seconds % 1:
        raise Refusal(Reason.INEXPRESSIBLE)
    crons = [
        cron
        for group in plan.groups
        for cron in expressions(_days(plan, group), _beats(group, int(length.seconds), context))
    ]
    if group.has(Hours) and bounds.start and bounds.until and bounds.until - bounds.start <= DAY + HOUR:
        beats, day = _beats(group, int(length.seconds), context), context.day_of(bounds.start)
        first, last = context.instant(day, beats[0]), context.instant(day, beats[-1])
        return replace(bounds, every=length.duration, start=first, until=last)
    if len(crons) > _MOST_EXPRESSIONS:
        raise Refusal(Reason.INEXPRESSIBLE)
    return replace(bounds, cron=tuple(crons))


def _beats(group: Clause, step: int, context: Context) -> list[int]:
    """The times of one day, from the start of the range to its end, which is included."""
    if hours := group.one(Hours):
        if hours.opens.assumed or hours.closes.assumed:
            raise Refusal(Reason.UNREAD)
        opens, closes = context.times([hours.opens, hours.closes])
        closes = min(closes + (DAY if closes <= opens else 0), opens + DAY - 1)
    elif DAY % step:
        raise Refusal(Reason.INEXPRESSIBLE)
    else:
        opens, closes = 0, DAY - 1
    if not (minutes := group.values(Minutes)):
        return list(range(opens, closes + 1, step))
    if minutes[-1] > 59 or (step % HOUR and minutes != (0,)):
        raise Refusal(Reason.IMPOSSIBLE)
    beats = (hour + minute * MINUTE for hour in range(opens - opens % HOUR, closes + 1, step) for minute in minutes)
    if not (inside := [beat for beat in beats if opens <= beat <= closes]):
        raise Refusal(Reason.NEVER)
    return inside


def _every_few_days(plan: Plan, length: Length, bounds: Schedule, context: Context) -> Schedule:
    """Cron cannot count days or weeks across months, so this is an interval from its first run."""
    group = plan.groups[0]
    several = len(group.values(Weekdays)) > 1 or len(group.all(Clock)) > 1 or len(plan.groups) > 1
    if several or plan.excluded or group.has(Months | MonthDays | Nth | Hours | Minutes):
        raise Refusal(Reason.INEXPRESSIBLE)
    if group.has(Weekdays) and length.days % 7:
        raise Refusal(Reason.TWO_READINGS)
    if not group and bounds.start is None:
        return replace(bounds, every=length.duration)
    first = replace(bounds, cron=tuple(expressions(dates.pattern(group), _times(plan, group, context))))
    if (start := next_time(first, min(context.now, (bounds.start or math.inf) - 1))) is None:
        raise Refusal(Reason.NEVER)
    return replace(bounds, every=length.duration, start=start)


def _borrow_date(plan: Plan, bounds: Schedule, context: Context) -> bool:
    """ "Monthly starting March 5" keeps the day of its start."""
    if bounds.start is None or not plan.start.has(Day | MonthDays) or plan.groups[0].has(DatePart):
        return False
    day = context.day_of(bounds.start)
    plan.groups[0].parts.append(MonthDays((day.day,)))
    if any(interval.length == ONE_YEAR for interval in plan.whole.all(Interval)):
        plan.groups[0].parts.append(Months((day.month,)))
    return True


def _calendar(plan: Plan, interval: Interval, bounds: Schedule, context: Context) -> Schedule:
    crons: list[str] = []
    for group in plan.groups:
        by_month = group.has(Months) or any(part.length.months for part in plan.whole.all(Interval))
        if group.has(Nth) and not by_month and group.all(Nth)[0].places == (2,):
            raise Refusal(Reason.TWO_READINGS)  # "every second Friday" is also every other one
        if group.has(Minutes) or (group.has(Months) and not group.has(MonthDays | Nth | Weekdays) and not plan.whole.has(Interval)):
            raise Refusal(Reason.NO_DAY)
        days, times = _days(plan, group), _times(plan, group, context)
        if interval.length.months > 1 and interval.length != ONE_YEAR:
            days = _every_few_months(days, times, interval, bounds, context)
        if len(days.months) > 1 and days.numbers != dates.EVERY_DAY and (last := max(days.numbers, default=0)) > 28:
            context.note(Note.SHORT_MONTHS, last)
        crons += expressions(days, times)
    return replace(bounds, cron=tuple(dict.fromkeys(crons)))


def _every_few_months(days: Days, times: list[int], interval: Interval, bounds: Schedule, context: Context) -> Days:
    step = interval.length.months
    if 12 % step or days.months != dates.EVERY_MONTH:
        raise Refusal(Reason.INEXPRESSIBLE)
    if interval.quarters:
        places = (*days.numbers, *days.nearest_weekdays, *(place for place, _ in days.nth_weekdays))
        anchor = 3 if min(places) < 0 else 1
    else:
        first = next_time(replace(bounds, cron=tuple(expressions(days, times))), context.now)
        anchor = context.day_of(first or context.now).month
    return replace(days, months=tuple(month for month in dates.EVERY_MONTH if (month - anchor) % step == 0))


def _days(plan: Plan, group: Clause) -> Days:
    days, excluded = dates.pattern(group), plan.excluded
    kinds = {type(part) for part in excluded.parts}
    if len(kinds) > 1 or not kinds <= {Weekdays, MonthDays, Months} or min(excluded.values(MonthDays), default=0) < 0:
        raise Refusal(Reason.INEXPRESSIBLE)
    if excluded.has(Weekdays | MonthDays) and group.has(Nth):
        raise Refusal(Reason.INEXPRESSIBLE)
    weekdays = days.weekdays
    if plan.whole.has(Workdays) and weekdays == WORKING_WEEK:
        weekdays = dates.EVERY_WEEKDAY  # make-up days fall on weekends
    days = replace(
        days,
        months=tuple(month for month in days.months if month not in excluded.values(Months)),
        numbers=tuple(day for day in days.numbers if day not in excluded.values(MonthDays)),
        weekdays=tuple(day for day in weekdays if day not in excluded.values(Weekdays)),
    )
    if not (days.months and (days.numbers or days.nearest_weekdays) and (days.weekdays or days.nth_weekdays)):
        raise Refusal(Reason.NEVER)
    return days


def _times(plan: Plan, group: Clause, context: Context) -> list[int]:
    clocks = group.all(Clock)
    if hours := group.one(Hours):
        if clocks:
            raise Refusal(Reason.TWO_READINGS)
        times = context.times([hours.opens, hours.closes])[:1]
        context.note(Note.RANGE, clock_text(times[0]))
    else:
        times = context.times(clocks, daily=not group.has(DatePart))
    if group.has(DatePart) and any(clock.midnight and not clock.period for clock in clocks):
        context.note(Note.MIDNIGHT_STARTS)
    if shift := plan.whole.one(Shift):
        if shift.length.months or not clocks:
            raise Refusal(Reason.UNREAD)
        times = [time + shift.sign * int(shift.length.rough_seconds) for time in times]
    return times


def _limited(schedule: Schedule, plan: Plan, context: Context) -> Schedule:
    """Add the count, the length and the working days, and make sure that something is left."""
    if frequency := plan.whole.one(Frequency):
        _check_frequency(frequency.runs, plan)
    if plan.whole.has(Shift) and not any(group.has(Clock) for group in plan.groups):
        raise Refusal(Reason.UNREAD)
    if lasting := plan.whole.one(Lasting):
        begins = max(schedule.start or 0, math.ceil(context.now))
        ends = context.moved(begins, lasting.length)
        # Whole days from a named start hold that many runs; the run at the very end would be one more.
        schedule = replace(schedule, until=ends - 1 if begins == schedule.start and not lasting.length.seconds else ends)
    if count := plan.whole.one(Count):
        schedule = replace(schedule, max_runs=count.runs)
    if workdays := plan.whole.one(Workdays):
        schedule = replace(schedule, workdays=workdays.country)
    if schedule.until is not None and schedule.until < context.now:
        raise Refusal(Reason.PAST)
    if schedule.max_runs == 0 or next_time(schedule, context.now) is None:
        raise Refusal(Reason.NEVER)
    return schedule


def _check_frequency(runs: int, plan: Plan) -> None:
    named = sum(
        max(len(group.all(Clock)), 1) * max(len(group.values(Weekdays)) if Interval(ONE_WEEK) in plan.whole.parts else 1, len(group.values(MonthDays)), 1)
        for group in plan.groups
    )
    if named != runs:
        raise Refusal(Reason.NO_CLOCKS)
