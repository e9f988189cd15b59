"""Changing one side of a schedule, its time of day or its start, and keeping the rest."""

import math
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from sched_core.model.duration import DAY
from sched_core.model.schedule import Schedule
from sched_core.when.cron import ALIASES, parse_cron, seconds_of_day, spells_of
from sched_core.when.days import Cycle, parse_days
from sched_core.when.times import fire_times, next_time
from sched_core.when.wall import advance, instant_of, second_of_day, wall_time

_MOST_LISTED_RUNS = 6


@dataclass(frozen=True, slots=True)
class Given:
    """What is known beside the words that are being read."""

    old: Schedule | None = None  # what they change; it supplies whatever they do not mention
    start: float | None = None  # given as a key, so it wins over a start in the words
    home: str | None = None  # the speaker's zone, "my time", if the words are read in another
    is_casual: bool = False  # said in a chat, where a time or a day is the one nearest to the old: 9:30 may be 21:30


NOTHING_GIVEN = Given()


def days_apart(schedule: Schedule) -> int:
    """The length of an interval that always falls at the same time of day, and 0 for any other schedule."""
    days, rest = divmod(schedule.every.total_seconds if schedule.every else 0, DAY)
    return 0 if rest else int(days)


def times_of_day(schedule: Schedule) -> list[int]:
    """In seconds. An interval that wanders round the clock has none."""
    if schedule.cron:
        return seconds_of_day(tuple(map(parse_cron, schedule.cron)))
    instant = schedule.start if days_apart(schedule) else schedule.at
    return [] if instant is None else [second_of_day(wall_time(instant, ZoneInfo(schedule.tz)))]


def beat_of(schedule: Schedule) -> float:
    """The seconds between runs, if it repeats evenly within a day, and 0 for any other schedule."""
    if schedule.every:
        return schedule.every.total_seconds if schedule.every.total_seconds < DAY else 0
    spells = spells_of(times_of_day(schedule))
    return spells[0][1] - spells[0][0] if spells else 0


def listed_runs(schedule: Schedule) -> list[float]:
    """A few times that do not repeat, as "8:10 and 8:30 tomorrow", are stored as cron from the first to the last."""
    bare = Schedule(schedule.tz, cron=schedule.cron, start=schedule.start, until=schedule.until)
    if not (schedule.cron and schedule.start and schedule.until) or schedule != bare:
        return []
    most = max(_MOST_LISTED_RUNS, len(schedule.cron))  # each date of a list has an expression of its own
    times = list(islice(fire_times(schedule, schedule.start - 1), most))
    return times if len(times) > 1 and (times[0], times[-1]) == (schedule.start, schedule.until) else []


def repeats(schedule: Schedule) -> bool:
    return bool(schedule.every or schedule.cron) and not listed_runs(schedule)


def day_fields(expression: str) -> str:
    return " ".join(ALIASES.get(expression.strip().lower(), expression).split()[-3:])


def next_day(schedule: Schedule, now: float) -> date:
    """The day of its next run, or of its only one."""
    instant = schedule.at or next_time(replace(schedule, jitter=0, until=None), now) or now
    return wall_time(instant, ZoneInfo(schedule.tz)).date()


def starting(schedule: Schedule, start: float) -> Schedule:
    """Not before `start`, on the same weekdays and at the same times. Alternate weeks count from the first run."""
    zone = ZoneInfo(schedule.tz)
    if (apart := days_apart(schedule)) and schedule.start is not None:
        old, day = wall_time(schedule.start, zone), wall_time(start, zone).date()
        step = 1 if apart % 7 else 7
        day += timedelta((old.date() - day).days % step)
        instants = (instant_of(datetime.combine(day + timedelta(ahead), old.time()), zone) for ahead in (0, step))
        return replace(schedule, start=next(instant for instant in instants if instant >= start))
    schedule, rules = replace(schedule, start=start), [parse_days(text) for text in schedule.days]
    if len(rules) == 1 and isinstance(cycle := rules[0].base, Cycle):
        origin = next_day(replace(schedule, days=()), start - 1)
        return replace(schedule, days=(str(replace(rules[0], base=replace(cycle, origin=origin))),))
    return schedule


def in_zone(schedule: Schedule, tz: str) -> Schedule:
    """With its bounds at the same clock times, so that "until March 20" still ends with that day."""
    start, until = (bound and _at_the_same_clock(bound, schedule.tz, tz) for bound in (schedule.start, schedule.until))
    return replace(schedule, tz=tz, start=start, until=until)


def _at_the_same_clock(instant: float, old_tz: str, tz: str) -> float:
    return instant if tz == old_tz else instant_of(wall_time(instant, ZoneInfo(old_tz)), ZoneInfo(tz))


def rezoned(schedule: Schedule, tz: str, now: float) -> Schedule:
    """What was said by the clock stays so: a repetition's hour, and a bound that is a whole day. Instants stay too."""
    moved, zone = in_zone(schedule, tz), ZoneInfo(schedule.tz)
    if listed_runs(schedule) or tz == schedule.tz:
        return moved
    if schedule.every and schedule.start and not schedule.every.seconds:
        # From its next run, or one that is over could come again. But that day may lack the hour in the new zone.
        wall = datetime.combine(next_day(schedule, now), wall_time(schedule.start, zone).time())
        walls = (wall, wall - timedelta(schedule.every.days))
        shown = (each for each in walls if wall_time(instant_of(each, ZoneInfo(tz)), ZoneInfo(tz)) == each)
        return replace(moved, start=instant_of(next(shown, wall), ZoneInfo(tz)))
    is_a_first_day = schedule.start and not second_of_day(wall_time(schedule.start, zone))
    is_a_last_day = schedule.until and not second_of_day(wall_time(schedule.until + 1, zone))
    start = moved.start if is_a_first_day and schedule.cron else schedule.start
    return replace(moved, start=start, until=moved.until if is_a_last_day else schedule.until)


def loses_a_run_in(schedule: Schedule, tz: str, now: float) -> bool:
    """Whether the clock time of its next run has already passed in that zone."""
    goes_by_the_clock = bool(schedule.cron or (schedule.every and schedule.every.days))
    due = next_time(schedule, now) if goes_by_the_clock and repeats(schedule) and not beat_of(schedule) else None
    return due is not None and _at_the_same_clock(due, schedule.tz, tz) <= now


def is_put_off(schedule: Schedule, now: float) -> bool:
    """Whether its start is further ahead than an interval's first run is anyway."""
    first = advance(math.ceil(now), schedule.every, ZoneInfo(schedule.tz)) if schedule.every else now
    return (schedule.start or 0) > first


def at_second(day: date, second: int, zone: ZoneInfo) -> float:
    return instant_of(datetime.combine(day, time()) + timedelta(seconds=second), zone)
