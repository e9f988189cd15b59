"""A plan that repeats within a day: a plain interval, or the times of its hours as cron expressions."""

from dataclasses import replace
from itertools import pairwise

from sched_core.model.duration import DAY, HOUR, MINUTE
from sched_core.model.schedule import Schedule
from sched_core.when.grammar import parts
from sched_core.when.grammar.resolve.calendars import days_of, expressions
from sched_core.when.grammar.resolve.clocks import clock_at, is_bare_twelve, readings
from sched_core.when.grammar.resolve.context import Context
from sched_core.when.grammar.resolve.once import instant_named
from sched_core.when.grammar.resolve.plan import Clause, Plan
from sched_core.when.reading import Note, Reason, Refusal
from sched_core.when.wall import clock_text, second_of_day, wall_time

_MOST_EXPRESSIONS = 24
_LONG_BEAT = 6 * HOUR
_LUNCH = 13 * HOUR
_END_OF_DAY = parts.Clock(23, 59, 59)


def within_days(plan: Plan, length: parts.Length, bounds: Schedule, context: Context) -> Schedule:
    """An interval that is not a whole number of days."""
    group = plan.groups[0]
    daily = parts.Interval(parts.ONE_DAY) in plan.whole.parts or parts.Mark.EVERY in plan.whole.parts
    restarts_daily = daily or group.has(parts.DatePart) or bool(plan.excluded)
    if restarts_daily and plan.start.has(parts.Clock) and not plan.start.has(parts.DatePart):
        bounds = _bounds_as_hours(plan, length, bounds, context)
    elif restarts_daily and plan.until.has(parts.Clock) and not plan.until.has(parts.DatePart):
        raise Refusal(Reason.NO_CLOCKS)  # "hourly on weekdays until 6pm" does not say when each day starts
    if group.has(parts.Clock) and (restarts_daily or plan.start.has(parts.Clock)):
        raise Refusal(Reason.UNREAD)
    has_a_clock = any(each.has(parts.Clock) for each in plan.groups)
    if has_a_clock and (group.has(parts.Hours | parts.Minutes) or plan.groups[1:]):
        raise Refusal(Reason.INEXPRESSIBLE)  # "at 8 and every hour from 1pm to 5pm"
    if not group.has(parts.DatePart | parts.Hours | parts.Minutes) and not plan.excluded:
        return replace(bounds, every=length.duration, start=_origin(plan, bounds.start, context))
    if length.days or length.seconds % 1:
        raise Refusal(Reason.INEXPRESSIBLE)

    beats = [_beats(group, int(length.seconds), context) for group in plan.groups]
    one_day = bounds.start and bounds.until and context.day_of(bounds.start) == context.day_of(bounds.until)
    if one_day and bounds.start and len(group.all(parts.Hours)) == 1 and not group.has(parts.Minutes):
        day = context.day_of(bounds.start)
        if plan.weekdays - {day.weekday()}:
            raise Refusal(Reason.INEXPRESSIBLE)  # "tomorrow and Saturday"
        first, last = context.instant(day, beats[0][0]), context.instant(day, beats[0][-1])
        return replace(bounds, every=length.duration, start=first, until=last)
    if bounds.start and beats[0][-1] >= DAY and plan.start and not plan.start.has(parts.Clock):
        bounds = replace(bounds, start=context.instant(context.day_of(bounds.start), beats[0][0]))  # that night's
    crons = [
        cron
        for group, times in zip(plan.groups, beats, strict=True)
        for cron in expressions(days_of(plan, group), times)
    ]
    if len(crons) > _MOST_EXPRESSIONS:
        raise Refusal(Reason.INEXPRESSIBLE)
    return replace(bounds, cron=tuple(crons))


def _bounds_as_hours(plan: Plan, length: parts.Length, bounds: Schedule, context: Context) -> Schedule:
    """In 每天从8点开始每2小时, 8点 opens each day's hours rather than the whole schedule.

    They end at midnight, but a long beat that divides the day, as doses do, goes round the clock.
    """
    if plan.groups[0].has(parts.Hours):
        raise Refusal(Reason.TWO_READINGS)
    opens, last = plan.start.all(parts.Clock)[0], _END_OF_DAY
    if bounds.start:  # as one start, a bare 8 may have been taken for the evening
        context.retract(Note.HALF, clock_text(second_of_day(wall_time(bounds.start, context.zone))))
    if not (closes := [] if plan.until.has(parts.DatePart) else plan.until.all(parts.Clock)):
        [first], step = context.times([opens]), length.seconds
        if step >= _LONG_BEAT and not (DAY % step or plan.groups[0].has(parts.DatePart)):
            opens = last = clock_at(first)
        elif first % DAY + step >= DAY:
            raise Refusal(Reason.NO_CLOCKS)
    plan.groups[0].parts.append(parts.Hours(opens, closes[0] if closes else last))
    return replace(bounds, start=None, until=None if closes else bounds.until)


def _origin(plan: Plan, start: float | None, context: Context) -> float | None:
    """The first run of a plain interval, if the words fix it."""
    if clock := plan.groups[0].one(parts.Clock):
        if clock.assumed:
            raise Refusal(Reason.UNREAD)
        return instant_named(Clause([clock]), context, after=start - 1 if start else None)
    if start is None or start == context.given.start or plan.start.has(parts.Clock | parts.Offset):
        return start
    if start <= context.now:
        return None
    return context.instant(context.day_of(start), context.times([])[0]) if plan.start else start


def _beats(group: Clause, step: int, context: Context) -> list[int]:
    """The times of one day, from the start of each range to its end, which is included."""
    ranges = _ranges(group, context)
    if not ranges and DAY % step:
        raise Refusal(Reason.INEXPRESSIBLE)
    minutes = group.values(parts.Minutes)
    if minutes and (minutes[-1] > 59 or (step % HOUR and minutes != (0,))):
        raise Refusal(Reason.IMPOSSIBLE)
    beats: set[int] = set()
    for opens, closes in ranges or [(0, DAY - 1)]:
        steps = range(opens - opens % HOUR if minutes else opens, closes + 1, step)
        times = (each + minute * MINUTE for each in steps for minute in minutes or (0,))
        beats.update(time for time in times if opens <= time <= closes)
    if not beats:
        raise Refusal(Reason.NEVER)
    return sorted(beats)


def _ranges(group: Clause, context: Context) -> list[tuple[int, int]]:
    """When each opens and closes. Several must follow one another within a day: "9 to 12 and 2 to 6"."""
    hours = [*dict.fromkeys(group.all(parts.Hours))]
    clocks = [clock for each in hours for clock in (each.opens, each.closes)]
    if any(clock.assumed for clock in clocks):
        raise Refusal(Reason.UNREAD)
    times, ranges = context.times(clocks) if clocks else [], []
    for each, opens, closes in zip(hours, times[::2], times[1::2], strict=True):
        closes += DAY // 2 if is_bare_twelve(each.closes) and DAY // 2 < opens < DAY and closes < DAY else 0
        ranges.append((opens, min(closes + (DAY if closes <= opens else 0), opens + DAY - 1)))
    for ((_, closes), (opens, _)), later in zip(pairwise(ranges), hours[1:], strict=True):
        is_sure = len(readings(later.opens)) == 1 or closes <= _LUNCH  # not so in "9 to 5, 8 to 10 glasses"
        if not (is_sure and closes <= opens < DAY):
            raise Refusal(Reason.TWO_READINGS)
    return ranges
