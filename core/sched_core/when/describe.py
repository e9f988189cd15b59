"""A schedule in words."""

from collections.abc import Sequence
from itertools import groupby
from zoneinfo import ZoneInfo

from sched_core.model.duration import DAY, HOUR, MINUTE, Duration
from sched_core.model.language import Language, say, spoken_language
from sched_core.model.schedule import Schedule
from sched_core.when.changing import day_fields, listed_runs
from sched_core.when.describe_cron import describe_crons
from sched_core.when.describe_days import describe_days
from sched_core.when.wall import wall_time
from sched_core.when.wording import WORDING, Wording


def describe(schedule: Schedule, language: Language) -> str:
    words, zone = WORDING[language], ZoneInfo(schedule.tz)
    if times := listed_runs(schedule):
        return _listed(times, zone, words)
    days = describe_days(schedule.days, words)
    takes_any_day = bool(schedule.cron) and all(day_fields(cron) == "* * *" for cron in schedule.cron)
    if schedule.at is not None:
        clauses = [words.once.format(_moment(schedule.at, zone, words))]
    elif schedule.every is not None:
        clauses = [_interval(schedule.every, schedule.start, zone, words)]
    else:
        clauses = [describe_crons(schedule.cron, words, days if takes_any_day else "")]

    if days and not takes_any_day:
        clauses.append(days)
    if schedule.active_hours:
        opens, _, closes = schedule.active_hours.replace("–", "-").partition("-")
        clauses.append(words.active_hours.format(opens.strip(), closes.strip()))
    if schedule.workdays:
        country = schedule.workdays.upper()
        clauses.append(words.workdays.format(words.countries.get(country, country)))
    # An interval's start is only the origin of its grid, which the next run already shows.
    if schedule.start is not None and schedule.cron:
        clauses.append(words.start.format(_moment(schedule.start, zone, words, unsaid="00:00")))
    if schedule.until is not None:
        clauses.append(words.until.format(_moment(schedule.until, zone, words, unsaid="23:59:59")))
    if schedule.max_runs is not None and schedule.at is None:
        clauses.append(words.one_run if schedule.max_runs == 1 else words.runs.format(schedule.max_runs))
    if schedule.jitter:
        clauses.append(words.jitter.format(_length(Duration(seconds=schedule.jitter), words)))
    text = words.comma.join(clauses)
    return text[0].upper() + text[1:]


def describe_choices(schedules: Sequence[Schedule]) -> list[str]:
    """A line for each, in the language being spoken, with its zone if that may be all that tells them apart."""
    lines = [(describe(schedule, spoken_language()), schedule.tz) for schedule in schedules]
    is_one_zone = len({zone for _, zone in lines}) == 1
    return [line if is_one_zone else say("{line} ({zone})", line=line, zone=zone) for line, zone in lines]


def _listed(times: list[float], zone: ZoneInfo, words: Wording) -> str:
    by_day = groupby((wall_time(time, zone) for time in times), words.day)
    return words.semicolon.join(
        words.days_at.format(day, words.listed([words.clock(wall.hour, wall.minute, wall.second) for wall in walls]))
        for day, walls in by_day
    )


def _moment(instant: float, zone: ZoneInfo, words: Wording, unsaid: str = "") -> str:
    wall = wall_time(instant, zone)
    day, clock = words.day(wall), words.clock(wall.hour, wall.minute, wall.second)
    return day if clock == unsaid else words.days_at.format(day, clock)


def _interval(every: Duration, start: float | None, zone: ZoneInfo, words: Wording) -> str:
    terms = _terms(every)
    text = words.every_unit(*terms[0]) if len(terms) == 1 else words.every.format(_length(every, words))
    if start is None or every.seconds:
        return text
    wall = wall_time(start, zone)
    if every.total_seconds % (7 * DAY) == 0:
        text = words.weeks_on.format(text, words.weekdays[wall.weekday()])
    return words.days_at.format(text, words.clock(wall.hour, wall.minute))


def _length(duration: Duration, words: Wording) -> str:
    return " ".join(words.amount(*term) for term in _terms(duration))


def _terms(duration: Duration) -> list[tuple[float, str]]:
    hours, rest = divmod(duration.seconds, HOUR)
    minutes, seconds = divmod(rest, MINUTE)
    days = (duration.days // 7, "week") if duration.days % 7 == 0 else (duration.days, "day")
    terms = [days, (hours, "hour"), (minutes, "minute"), (round(seconds, 6), "second")]
    return [term for term in terms if term[0]]
