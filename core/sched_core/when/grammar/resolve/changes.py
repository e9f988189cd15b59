"""Words that change a schedule. Its days, its times and its repetition each stay unless the words name them."""

from calendar import monthrange
from dataclasses import replace
from datetime import date, timedelta

from sched_core.model.duration import DAY, HOUR, MINUTE
from sched_core.model.schedule import Schedule
from sched_core.when.changing import (
    beat_of,
    day_fields,
    days_apart,
    in_zone,
    is_put_off,
    listed_runs,
    next_day,
    starting,
    times_of_day,
)
from sched_core.when.cron import Days, parse_cron, spells_of
from sched_core.when.days import Cycle, LunarDate, parse_days
from sched_core.when.grammar import parts
from sched_core.when.grammar.resolve.calendars import across_midnight, expressions, time_fields, times_of
from sched_core.when.grammar.resolve.clocks import (
    EARLIEST_RISE,
    MORNING_FROM,
    exact_clock,
    is_bare_twelve,
    is_within,
    readings,
)
from sched_core.when.grammar.resolve.context import Context, month_start
from sched_core.when.grammar.resolve.dates import EVERY_DAY, EVERY_MONTH, EVERY_WEEKDAY, date_in
from sched_core.when.grammar.resolve.plan import Clause, Plan
from sched_core.when.grammar.resolve.repeating import bounds_of, limited
from sched_core.when.reading import Note, Reason, Refusal
from sched_core.when.wall import clock_text, wall_time

_EARLIEST_MOVE = 5  # a task of the daytime is not moved to an earlier hour without a question
_SMALL_MOVE = 3 * HOUR
NIGHT_MOVE = 4 * HOUR  # the longest that is taken across midnight
_DUSK, _LATE = 18 * HOUR, 22 * HOUR
_WAKING_HOURS = range(6 * HOUR, 22 * HOUR)
_NEAR_DAYS = 10
_FEW_TIMES = 6  # more runs in a day than this are a beat, which a new interval replaces


def changed(plan: Plan, context: Context) -> Schedule | None:
    """The old schedule, if its days stay. Otherwise None, and the plan has been given all else that stays."""
    if (old := context.given.old) is None:
        return None
    if plan.whole.has(parts.Shift) and not any(plan.groups):
        raise Refusal(Reason.NO_SUCH_CHANGE)  # "10 minutes before" what?
    old = _as_it_was_meant(old, plan.groups[0], context)
    _keep_beat(old, plan)
    _keep_lunar_month(old, plan)
    if old.at is not None and not plan.repeats:
        plan.groups[0].parts += plan.start.take(parts.DatePart | parts.TimePart)  # its start is its time
        _keep_week_or_month(context.day_of(old.at), plan.groups[0], context)
    names_days = any(group.has(parts.DatePart | parts.Offset) for group in plan.groups)
    names_rhythm = plan.whole.has(parts.Interval) or plan.groups[0].has(parts.Minutes)
    times = times_of_day(old)
    if runs := listed_runs(old):
        old = Schedule(old.tz, at=runs[0])
    sets_time = plan.groups[0].has(parts.TimePart) or any(
        not part.length.days for part in plan.groups[0].all(parts.Offset)
    )
    is_once = runs or (names_days and not _names_a_pattern(plan, old))
    if is_once and 1 < len(times) <= _FEW_TIMES and not (sets_time or names_rhythm):
        plan.groups[0].parts += map(exact_clock, times)
    if 1 < len(times) <= _FEW_TIMES and _is_once_a_day(plan.whole) and not (sets_time or beat_of(old)):
        raise Refusal(Reason.NO_SUCH_CHANGE)  # it does not say which of its times stays
    _keep_half_of_day(old, plan.groups[0], times, context)
    _keep_hour(plan.groups[0], times, context)
    if not (names_days or names_rhythm or plan.repeats or plan.excluded):
        if old.at is None:
            return _on_same_days(old, plan, context)
        _keep_dates(old, runs, plan, context)
        return None

    if old.workdays and not (is_once or plan.whole.has(parts.Workdays)):
        context.note(Note.STILL_WORKDAYS)
    takes_days = names_days and not is_once and _weeks_apart(old) < 2
    leaves_interval = old.every is not None and (takes_days or parts.Mark.EVERY in plan.whole.parts)
    if (names_rhythm or leaves_interval) and not plan.start and context.given.start is None:
        context.given = replace(context.given, start=_put_off_to(old, plan, context))
    is_daily = plan.whole.all(parts.Interval) == [parts.Interval(parts.ONE_DAY)] and _has_hours(old)
    if len(times) <= _FEW_TIMES or is_daily or (not names_rhythm and _names_a_pattern(plan, old)):
        context.usual_times = times
    if any(interval.length.seconds for interval in plan.whole.all(parts.Interval)):
        _keep_hours(old, plan)
    elif names_rhythm:
        _keep_days(old, plan, context)
    elif not names_days:
        _keep_pattern(old, plan, context)
    elif old.at is None and _names_a_pattern(plan, old):
        _keep_rhythm(old, plan, context)
    return None


def _is_once_a_day(whole: Clause) -> bool:
    daily = [interval for interval in whole.all(parts.Interval) if interval.length == parts.ONE_DAY]
    return any(interval.counted or parts.Frequency(1) in whole.parts for interval in daily)


def _as_it_was_meant(old: Schedule, group: Clause, context: Context) -> Schedule:
    """A one-off does not record the zone that it was given in. It was this one, if its hour here barely moves."""
    if old.at is None:
        return old
    there = replace(old, tz=context.zone.key)
    steps = [abs(time - times_of_day(there)[0]) for clock in group.all(parts.Clock) for time in readings(clock)]
    return there if min(steps, default=0) <= _SMALL_MOVE else old


def _keep_half_of_day(task: Schedule, group: Clause, times: list[int], context: Context) -> None:
    """On a task at 20:00, 8点半 is in the evening. With a colon, a time from 7:00 on is read as it is written."""
    if len(clocks := group.all(parts.Clock)) != 1 or len(times) != 1:
        return
    [clock], [old] = clocks, times
    choices = readings(clock)
    is_small = clock.hour < EARLIEST_RISE and len(choices) == 2
    is_twelve = context.given.is_casual and clock.digital and is_bare_twelve(replace(clock, digital=False))
    if old >= _LATE and (is_small or is_twelve) and not group.has(parts.DatePart):
        raise Refusal(Reason.WHICH_HALF)  # from 11pm, 1 may be two hours on
    if is_bare_twelve(clock) and old > choices[0] + DAY // 4:
        group.parts[group.parts.index(clock)] = replace(clock, period=parts.Period.EVENING)
        context.note(Note.HALF, clock_text(choices[0] + DAY // 2))
    if len(choices) != 2:
        return
    is_pm = abs(choices[1] - old) < abs(choices[0] - old)
    is_plausible = clock.hour >= _EARLIEST_MOVE
    if context.given.is_casual:
        stays_today = task.at is not None and context.day_of(task.at) == context.today and not group.has(parts.DatePart)
        has_passed = context.instant(context.today, choices[0]) <= context.now
        is_pm |= has_passed and (stays_today or parts.Day(0) in group.parts)
        is_plausible &= clock.hour >= MORNING_FROM or old - choices[0] <= 2 * HOUR
    if clock.digital and clock.hour >= MORNING_FROM and not context.given.is_casual:
        if is_pm:
            context.note(Note.HALF, clock_text(choices[0]))
    elif is_pm or is_plausible or old < MORNING_FROM * HOUR:
        group.parts[group.parts.index(clock)] = replace(clock, half="pm" if is_pm else "am")
        context.note(Note.HALF, clock_text(choices[is_pm]))


def _keep_hour(group: Clause, times: list[int], context: Context) -> None:
    """On a task at 06:30, "weekday mornings" names no other time. In a chat, "I meant the evening" is 18:30."""
    if context.given.is_casual and len(times) == len(group.parts) == 1:
        times = [*times, other] if (other := (times[0] + DAY // 2) % DAY) in _WAKING_HOURS else times
    for clock in group.all(parts.Clock):
        if len(kept := [time for time in times if is_within(time, clock)]) == 1:
            group.parts[group.parts.index(clock)] = exact_clock(kept[0])


def _keep_week_or_month(day: date, group: Clause, context: Context) -> None:
    """A one-off that is moved to "next week" stays on its weekday, one moved to "the 25th" in its month, and so on."""
    today, is_casual = context.today, context.given.is_casual
    match [part for part in group.parts if isinstance(part, parts.DatePart)]:
        case [parts.Weekdays((weekday,), coming=False)] if is_casual and _monday(day) <= _monday(today) + timedelta(7):
            if (ahead := (day - today).days + (weekday - day.weekday() + 3) % 7 - 3) >= 7:
                group.parts.append(parts.Day(ahead))
        case [parts.Relative("week" | "month" as unit, is_end=False)]:
            group.parts.append(parts.Weekdays((day.weekday(),)) if unit == "week" else parts.MonthDays((day.day,)))
        case [parts.Months(), parts.MonthDays()] if day > today + timedelta(366):  # so its year was named
            group.parts.append(parts.Year(day.year))
        case [parts.MonthDays((number,))] if number > 0:
            if is_casual and abs(number - day.day) > 30 - _NEAR_DAYS:
                day = month_start(day, 1 if number < day.day else -1)
            if (day.year, day.month) > (today.year, today.month) and number <= monthrange(day.year, day.month)[1]:
                group.parts += [parts.Year(day.year), parts.Months((day.month,))]


def _keep_lunar_month(old: Schedule, plan: Plan) -> None:
    """On a task for 每年三月初六, 初八 is of the third month."""
    match [parse_days(text).base for text in old.days], plan.groups[0].all(parts.CalendarDay):
        case [LunarDate(month) as date_of_year], [new] if month and not plan.repeats:
            if isinstance(day := new.rule.base, LunarDate) and not day.month:
                kept = replace(new, rule=replace(new.rule, base=replace(date_of_year, day=day.day)))
                plan.groups[0].parts[plan.groups[0].parts.index(new)] = kept


def _keep_beat(old: Schedule, plan: Plan) -> None:
    """New hours for a beat, or a new first or last time of its day, leave the beat itself."""
    group, intervals = plan.groups[0], plan.whole.all(parts.Interval)
    if not (beat := beat_of(old)) or any(interval.length != parts.ONE_DAY for interval in intervals):
        return
    opens, closes = (
        [part for part in bound.parts if isinstance(part, parts.Clock)] for bound in (plan.start, plan.until)
    )
    if _has_hours(old) and not group and (opens or closes) and (opens, closes) == (plan.start.parts, plan.until.parts):
        spells = spells_of(times_of_day(old))
        too_late = any(readings(clock)[0] >= spells[0][-1] for clock in opens)
        if too_late or any(EARLIEST_RISE * HOUR <= readings(clock)[-1] <= spells[-1][0] for clock in closes):
            raise Refusal(Reason.NO_SUCH_CHANGE)
        hours = _hours_of(spells)
        hours[0] = replace(hours[0], opens=opens[0]) if opens else hours[0]
        hours[-1] = replace(hours[-1], closes=closes[0]) if closes else hours[-1]
        group.parts += hours
        plan.start, plan.until = Clause(), Clause()
    if group.has(parts.Hours):
        plan.whole.parts.append(parts.Interval(parts.Length(seconds=beat)))


def _has_hours(old: Schedule) -> bool:
    """Whether it is a beat that rests for part of each day."""
    beat, times = beat_of(old), times_of_day(old)
    return bool(beat and times) and times[-1] - times[0] + beat < DAY


def _hours_of(spells: list[list[int]]) -> list[parts.Hours]:
    return [parts.Hours(exact_clock(spell[0]), exact_clock(spell[-1])) for spell in spells]


def _put_off_to(old: Schedule, plan: Plan, context: Context) -> float | None:
    """The day that a new rhythm waits for: the old start, unless that was only an interval's first run."""
    begins, is_dated = old.at or old.start, plan.groups[0].has(parts.DatePart)
    waits = is_put_off(old, context.now) if old.at is None else old.at > context.now + DAY and not is_dated
    return context.instant(context.day_of(begins)) if begins and waits else None


def _on_same_days(old: Schedule, plan: Plan, context: Context) -> Schedule:
    is_exact = plan.start.has(parts.DatePart) and not any(clock.assumed for clock in plan.start.all(parts.Clock))
    if is_exact and len(times_of_day(old)) == 1 and not plan.groups[0].has(parts.TimePart):
        plan.groups[0].parts += plan.start.take(
            parts.Clock
        )  # in "starting Monday at 9pm", 9pm is the time of every run
    bounds = bounds_of(plan, context)
    is_timed_bound = plan.start.has(parts.Clock) or plan.until.has(parts.Clock)
    if plan.groups[0] or not is_timed_bound:  # in "until 5pm ET", the zone is the bound's alone
        old = in_zone(old, bounds.tz)
    new = replace(old, until=bounds.until or old.until)
    if plan.groups[0].has(parts.Clock | parts.Hours):
        if any(clock.midnight for clock in plan.groups[0].all(parts.Clock)):
            context.note(Note.MIDNIGHT_STARTS)
        new = _at_times(new, times_of(plan, plan.groups[0], context), old, context)
    return limited(new if bounds.start is None else starting(new, bounds.start), plan, context)


def _at_times(new: Schedule, times: list[int], old: Schedule, context: Context) -> Schedule:
    is_past_midnight = max(times_of_day(old), default=DAY) < EARLIEST_RISE * HOUR
    if max(times) >= DAY and not is_past_midnight:  # 晚上12点 ends each of its days
        new = across_midnight(new, times) if old.days or old.workdays else new
        if old.cron:
            crons = (cron for days in _cron_days(old) for cron in expressions(days, times))
            return replace(new, cron=tuple(dict.fromkeys(crons)))
        if len(times) == 1 and days_apart(old):
            return replace(new, start=context.instant(next_day(old, context.now), times[0]))
    times = [time % DAY for time in times]
    if old.cron:
        crons = (f"{clock} {day_fields(cron)}" for cron in old.cron for clock in time_fields(sorted(set(times))))
        return replace(new, cron=tuple(dict.fromkeys(crons)))
    apart, origin = days_apart(old), next_day(replace(old, days=(), workdays=None, active_hours=None), context.now)
    if len(times) == 1 and context.shows(context.instant(origin, times[0]), times[0]):
        return replace(new, start=context.instant(origin, times[0]))
    weeks = _weeks_apart(old)
    weekday = origin.isoweekday() % 7 if weeks else "*"
    crons = (f"{clock} * * {weekday}" for clock in time_fields(sorted(set(times))))
    cycle = Cycle(weeks, "week", origin) if weeks else Cycle(apart, "day", origin)
    days = (str(cycle),) if cycle.count > 1 else old.days
    return replace(new, every=None, cron=tuple(crons), days=days, start=context.instant(origin))


def _keep_dates(old: Schedule, runs: list[float], plan: Plan, context: Context) -> None:
    """A one-off stays on its day, unless the new time is past there. Listed runs stay on each of theirs."""
    group = plan.groups[0]
    is_spread = runs and runs[-1] - runs[0] > DAY / 2 and group.has(parts.TimePart)
    ahead = [replace(old, at=run) for run in runs if is_spread and run > context.now]
    days = sorted({_day_of_its_night(each, plan, context) for each in ahead or [old]})
    if days[-1] > context.today and group:
        group.parts += [parts.Day((day - context.today).days) for day in days]


def _day_of_its_night(old: Schedule, plan: Plan, context: Context) -> date:
    """From 10pm, 1am is three hours on, and from 1am, 11pm is two hours back."""
    day, group, [before] = next_day(old, context.now), plan.groups[0], times_of_day(old)
    clocks = [clock for clock in group.all(parts.Clock) if len(readings(clock)) == 1 and not plan.whole.has(parts.Zone)]
    times = [readings(clock)[0] + DAY * (clock.midnight and not clock.period) for clock in clocks]
    if before >= _DUSK and any(time < EARLIEST_RISE * HOUR for time in times):
        day += timedelta(1)
    elif before < EARLIEST_RISE * HOUR and times and min(times) - DAY >= before - NIGHT_MOVE:
        day -= timedelta(1)
    return day


def _names_a_pattern(plan: Plan, old: Schedule) -> bool:
    """Whether the days come round again. A date does only for a task that is yearly already."""
    if any(
        group.has(parts.Day | parts.Relative | parts.Year | parts.Offset | parts.WorkingDay) for group in plan.groups
    ):
        return False
    if any(part.coming for group in plan.groups for part in group.all(parts.Weekdays)):
        return False
    is_date = any(group.is_yearly for group in plan.groups)
    by_cron = bool(old.cron) and all(len(days.months) == 1 for days in _cron_days(old))
    return not is_date or plan.repeats or by_cron or any(parse_days(text).is_yearly for text in old.days)


def _keep_rhythm(old: Schedule, plan: Plan, context: Context) -> None:
    """The words name other days for a repetition."""
    group, cron_days = plan.groups[0], _cron_days(old)
    says_every = parts.Mark.EVERY in plan.whole.parts
    plan.whole.parts.append(parts.Mark.EVERY)
    weekdays = group.values(parts.Weekdays)
    if old.every and not days_apart(old):
        _keep_short_interval(old, plan, context)
    elif says_every:
        return
    elif weekdays and (weeks := _weeks_apart(old)) > 1:
        plan.whole.parts.append(parts.Interval(parts.ONE_WEEK * weeks))
        if not plan.start and context.given.start is None:
            context.given = replace(context.given, start=context.instant(_monday(next_day(old, context.now))))
    elif len(weekdays) == 1 and (places := {n for days in cron_days for n, _ in days.nth_weekdays}):
        group.take(parts.Weekdays)
        group.parts += [parts.Nth(tuple(sorted(places)), weekdays[0]), parts.Months(cron_days[0].months)]
    elif cron_days and not group.has(parts.Months | parts.CalendarDay):
        months = cron_days[0].months
        was_a_date = len(months) == 1 and (cron_days[0].numbers != EVERY_DAY or cron_days[0].nth_weekdays)
        if group.has(parts.Nth) or (months != EVERY_MONTH and not (weekdays and was_a_date)):
            group.parts.append(parts.Months(months))


def _keep_short_interval(old: Schedule, plan: Plan, context: Context) -> None:
    """One that is no whole number of days goes on at its own hours, or its own minute, on the new days."""
    group = plan.groups[0]
    if not old.every or days_apart(old) or group.has(parts.Clock):
        return
    plan.whole.parts.append(parts.Interval(parts.Length(days=old.every.days, seconds=old.every.seconds)))
    if old.start is None:
        return
    beat, wall = int(old.every.seconds), wall_time(old.start, context.zone)
    first = (wall.hour * HOUR + wall.minute * MINUTE) % beat
    if first >= HOUR and not DAY % beat and not group.has(parts.TimePart):
        group.parts.append(parts.Hours(exact_clock(first), exact_clock(first + DAY - beat)))
    elif wall.minute and not beat % HOUR:
        group.parts.append(parts.Minutes((wall.minute,)))


def _keep_days(old: Schedule, plan: Plan, context: Context) -> None:
    """The words name another rhythm, such as "every other week"."""
    group, day = plan.groups[0], next_day(old, context.now)
    lengths = [interval.length for interval in plan.whole.all(parts.Interval)]
    if group.has(parts.DatePart) or plan.start or len(lengths) != 1:
        return
    if old.at is not None and lengths[0] == parts.ONE_QUARTER:  # counted from its own month, not the calendar's
        plan.whole.take(parts.Interval)
        plan.whole.parts.append(parts.Interval(parts.ONE_QUARTER))
    weekdays = _weekdays(old)
    one_day = old.at is not None or bool(_weeks_apart(old) and old.every)
    if lengths[0].months and (nths := [nth for days in _cron_days(old) for nth in days.nth_weekdays]):
        group.parts += [parts.Nth((place,), weekday) for place, weekday in dict.fromkeys(nths)]
    elif lengths[0].months and (one_day or any(days.numbers != EVERY_DAY for days in _cron_days(old))):
        numbers = tuple(number for days in _cron_days(old) for number in days.numbers)
        group.parts += date_in(lengths[0], day, numbers)
    elif lengths[0].days and not lengths[0].days % 7 and (weekdays or one_day):
        group.parts.append(parts.Weekdays(weekdays or (day.weekday(),)))


def _keep_hours(old: Schedule, plan: Plan) -> None:
    """A new beat runs within the hours and weekdays of the old one."""
    group = plan.groups[0]
    if not beat_of(old) or plan.start:
        return
    if not group.has(parts.TimePart) and _has_hours(old):
        group.parts += _hours_of(spells_of(times_of_day(old)))
    if not group.has(parts.DatePart) and (weekdays := _weekdays(old)):
        group.parts.append(parts.Weekdays(weekdays))


def _keep_pattern(old: Schedule, plan: Plan, context: Context) -> None:
    """The words name only an exception. It is taken from the old days, if cron can name them."""
    patterns = set(_cron_days(old))
    if not patterns and (days_apart(old) == 1 or (beat_of(old) and plan.excluded)):
        patterns = {parse_cron("@daily").days}
        _keep_short_interval(old, plan, context)
    days = patterns.pop() if len(patterns) == 1 else None
    if days is None or old.days or days.nth_weekdays or days.nearest_weekdays or days.either:
        raise Refusal(Reason.INEXPRESSIBLE)
    plan.whole.parts.append(parts.Mark.EVERY)
    plan.groups[0].parts += [parts.Months(days.months), parts.MonthDays(days.numbers), parts.Weekdays(days.weekdays)]
    plan.groups[0].take(parts.MonthDays if days.numbers == EVERY_DAY else parts.Weekdays)


def _weekdays(old: Schedule) -> tuple[int, ...]:
    weekly = [days for days in _cron_days(old) if days.numbers == EVERY_DAY and days.weekdays != EVERY_WEEKDAY]
    return tuple(sorted({weekday for days in weekly for weekday in days.weekdays}))


def _weeks_apart(old: Schedule) -> int:
    for rule in map(parse_days, old.days):
        if isinstance(rule.base, Cycle):
            return rule.base.count if rule.base.unit == "week" else 0 if rule.base.count % 7 else rule.base.count // 7
    return 0 if days_apart(old) % 7 else days_apart(old) // 7


def _cron_days(old: Schedule) -> list[Days]:
    return [parse_cron(expression).days for expression in old.cron]


def _monday(day: date) -> date:
    return day - timedelta(day.weekday())
