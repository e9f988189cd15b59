"""A schedule as the set of its runs, so that an edit can add some, take some away or move them all."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import astuple, replace
from functools import reduce
from itertools import chain

from sched_core.model.duration import DAY, MINUTE
from sched_core.model.schedule import Schedule
from sched_core.when.changing import listed_runs, repeats, times_of_day
from sched_core.when.cron import Days, parse_cron, seconds_of_day
from sched_core.when.days import LONGEST_SHIFT_DAYS, parse_days
from sched_core.when.grammar import parts
from sched_core.when.grammar.one_off import at_instants
from sched_core.when.grammar.resolve.calendars import expressions
from sched_core.when.grammar.resolve.context import Context
from sched_core.when.grammar.resolve.dates import EVERY_DAY
from sched_core.when.reading import Reason, Refusal

# One weekday or day of the month with a time of day. With no days, the time is an instant.
Run = tuple[Days | None, float]


def runs_of(schedule: Schedule) -> set[Run]:
    if schedule.at is not None:
        return {(None, schedule.at)}
    if instants := listed_runs(schedule):
        return {(None, instant) for instant in instants}
    if schedule.every or len(times_of_day(schedule)) > DAY // MINUTE:
        raise Refusal(Reason.NO_SUCH_CHANGE)
    crons = map(parse_cron, schedule.cron)
    return {(day, time) for cron in crons for day in _singly(cron.days) for time in seconds_of_day((cron,))}


def with_runs(schedule: Schedule, runs: set[Run], context: Context) -> Schedule:
    """The runs must be of the schedule's own kind: all instants, or all repeating."""
    is_repeating = repeats(schedule)
    if not runs or any((days is not None) != is_repeating for days, _ in runs):
        raise Refusal(Reason.NO_SUCH_CHANGE)
    if not is_repeating:
        if (instants := sorted(time for _, time in runs))[0] <= context.now:
            raise Refusal(Reason.PAST)
        return at_instants(instants, context, schedule.tz)
    times_on: dict[Days, list[int]] = defaultdict(list)
    for days, time in sorted(runs, key=lambda run: run[1]):
        assert days
        times_on[days].append(int(time))
    alike: dict[tuple[object, ...], list[Days]] = defaultdict(list)
    for days in sorted(times_on, key=astuple):
        alike[*times_on[days], days.months, days.numbers == EVERY_DAY].append(days)
    crons = (expressions(reduce(_both, group), times_on[group[0]]) for group in alike.values())
    return replace(schedule, cron=tuple(chain(*crons)))


def moved(schedule: Schedule, length: parts.Length, sign: int, context: Context) -> Schedule:
    """Every run so much later or earlier. A one-off that is over is put off from now."""
    if not repeats(schedule):
        instants = {max(time, context.now) for _, time in runs_of(schedule)}
        return with_runs(schedule, {(None, context.moved(time, length, sign)) for time in instants}, context)
    rules = [parse_days(rule) for rule in schedule.days]
    is_yearly = rules and all(rule.is_yearly for rule in rules) and not schedule.workdays
    if is_yearly and length == parts.Length(days=length.days):
        shifted = [replace(rule, shift=rule.shift + sign * length.days) for rule in rules]
        if all(abs(rule.shift) <= LONGEST_SHIFT_DAYS for rule in shifted):
            return replace(schedule, days=tuple(map(str, shifted)))
    # By a whole round or more, the same runs would come again.
    if length.rough_seconds >= (schedule.every.total_seconds if schedule.every else parts.ONE_WEEK.rough_seconds):
        raise Refusal(Reason.ONE_RUN)
    if schedule.every:
        return replace(schedule, start=context.moved(schedule.start or context.now, length, sign))
    old = runs_of(schedule)
    runs = {(days, time + sign * length.rough_seconds) for days, time in old}
    if (schedule.days or schedule.workdays) and any(time // DAY for _, time in runs):
        raise Refusal(Reason.NO_SUCH_CHANGE)  # those keys go by the date of the run
    if (new := runs_of(with_runs(schedule, runs, context))) == old:
        raise Refusal(Reason.ONE_RUN)
    return with_runs(schedule, new, context)


def _singly(days: Days) -> Iterator[Days]:
    if days.either:
        raise Refusal(Reason.NO_SUCH_CHANGE)
    if days.numbers == EVERY_DAY:
        yield from (replace(days, weekdays=(day,), nth_weekdays=()) for day in days.weekdays)
        yield from (replace(days, weekdays=(), nth_weekdays=(nth,)) for nth in days.nth_weekdays)
    else:
        yield from (replace(days, numbers=(number,), nearest_weekdays=()) for number in days.numbers)
        yield from (replace(days, numbers=(), nearest_weekdays=(day,)) for day in days.nearest_weekdays)


def _both(one: Days, other: Days) -> Days:
    return replace(
        one,
        numbers=tuple(sorted({*one.numbers, *other.numbers})),
        nearest_weekdays=tuple(sorted({*one.nearest_weekdays, *other.nearest_weekdays})),
        weekdays=tuple(sorted({*one.weekdays, *other.weekdays})),
        nth_weekdays=tuple(sorted({*one.nth_weekdays, *other.nth_weekdays})),
    )
