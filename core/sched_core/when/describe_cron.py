"""Cron expressions in words: the days and the times of day are worded apart, then joined."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from sched_core.model.duration import DAY, HOUR, MINUTE
from sched_core.when.cron import ALIASES, LAST, Cron, Days, parse_cron, seconds_of_day, spells_of
from sched_core.when.wording import Wording

_FEW_TIMES = 3  # clearer as a list, even when they are evenly spaced
_MOST_LISTED_TIMES = 24
_WORKING_WEEK = (0, 1, 2, 3, 4)


@lru_cache(maxsize=1024)
def describe_crons(expressions: tuple[str, ...], words: Wording, every_day: str = "") -> str:
    """`every_day` is what to call the days of an expression that leaves them all open."""
    by_days: dict[str, list[str]] = {}
    for expression in expressions:
        by_days.setdefault(_days(parse_cron(expression).days, words), []).append(expression)
    return words.semicolon.join(
        _on_days(every_day if every_day and days == words.every_day else days, group, words)
        for days, group in by_days.items()
    )


def _on_days(days: str, expressions: list[str], words: Wording) -> str:
    """Expressions that share their days are worded together, as a list of times or as a beat."""
    crons = [parse_cron(expression) for expression in expressions]
    count = sum(len(cron.hours) * len(cron.minutes) * len(cron.seconds) for cron in crons)
    times = _repetition(crons[0], words) if len(crons) == 1 else _shared_beat(seconds_of_day(tuple(crons)), words)
    if count <= (_FEW_TIMES if times else _MOST_LISTED_TIMES):
        clocks = [_clock(second, words) for second in seconds_of_day(tuple(crons))]
        return words.days_at.format(days, words.listed(clocks))
    times = times or words.listed(
        [_beat(spell[1] - spell[0], spell[0], spell[-1], words) for spell in spells_of(seconds_of_day(tuple(crons)))]
        or [_repetition(cron, words) or _odd_times(text, words) for cron, text in zip(crons, expressions, strict=True)]
    )
    return times if days == words.every_day else words.repeats_on.format(times=times, days=days)


def _shared_beat(times: list[int], words: Wording) -> str | None:
    """Evenly spaced times with one pause in the day, which need not be at midnight."""
    gaps = [later - earlier for earlier, later in pairwise([*times, times[0] + DAY])]
    pause = gaps.index(max(gaps))
    if len(steps := set(gaps[:pause] + gaps[pause + 1 :])) != 1:
        return None
    return _beat(steps.pop(), times[(pause + 1) % len(times)], times[pause], words)


def _beat(step: int, first: int, last: int, words: Wording) -> str:
    size, unit = next(pair for pair in ((HOUR, "hour"), (MINUTE, "minute"), (1, "second")) if not step % pair[0])
    return words.from_to.format(words.every_unit(step // size, unit), _clock(first, words), _clock(last, words))


def _clock(second: int, words: Wording) -> str:
    return words.clock(second // HOUR, second % HOUR // MINUTE, second % MINUTE)


def _repetition(cron: Cron, words: Wording) -> str | None:
    """The times of day as one steady beat, if they are one."""
    hours, minutes, seconds = cron.hours, cron.minutes, cron.seconds
    unbroken = len(hours) == hours[-1] - hours[0] + 1
    if len(seconds) > 1:
        if not (step := _even_step(seconds, 60)) or len(minutes) < 60 or not unbroken:
            return None
        text, whole_day = words.every_unit(step, "second"), len(hours) == 24
    elif step := _even_step(minutes, 60) if unbroken else None:
        text, whole_day = words.every_unit(step, "minute"), len(hours) == 24 and not seconds[0]
    elif len(hours) == 24 and not seconds[0] and len(minutes) <= _MOST_LISTED_TIMES:
        if minutes == (0,):
            return words.every_unit(1, "hour")
        return words.past_the_hour.format(words.listed([words.minute(minute) for minute in minutes]))
    elif len(minutes) == 1 and len(gaps := {b - a for a, b in pairwise(hours)}) == 1:
        text = words.every_unit(gaps.pop(), "hour")
        whole_day = bool(_even_step(hours, 24)) and minutes == seconds == (0,)
    else:
        return None
    first, last = (words.clock(hours[0], minutes[0], seconds[0]), words.clock(hours[-1], minutes[-1], seconds[-1]))
    return text if whole_day else words.from_to.format(text, first, last)


def _even_step(values: tuple[int, ...], cycle: int) -> int | None:
    """The step, if the values divide their cycle evenly from 0."""
    step = cycle // len(values)
    return step if len(values) > 1 and values == tuple(range(0, cycle, step)) and not cycle % step else None


def _odd_times(expression: str, words: Wording) -> str:
    """cron-descriptor gets the times alone: it misstates OR-ed days and names days by the locale."""
    from cron_descriptor import ExpressionDescriptor, Options  # type: ignore[import-untyped]

    text = expression.strip().lower()
    fields = ALIASES.get(text, text).replace("?", "*").split()[:-3]
    options = Options()
    options.locale_code, options.use_24hour_time_format = words.locale, True
    described: str = ExpressionDescriptor(" ".join([*fields, "*", "*", "*"]), options).get_description()
    return described[0].lower() + described[1:]


def _days(days: Days, words: Wording) -> str:
    months = _spans(days.months, lambda month: words.months[month - 1], words) if len(days.months) < 12 else ""
    any_number, any_weekday = sum(number > 0 for number in days.numbers) == 31, len(days.weekdays) == 7
    if (any_number or any_weekday) if days.either else (any_number and any_weekday):
        return _during(words.every_day, months, words)
    if any_weekday:
        return _by_number(days, months, words)
    nth = [words.nth.format(_place(n, words), words.weekdays[day]) for n, day in days.nth_weekdays]
    if not any_number and not days.either:
        weekdays = [*(words.weekdays[day] for day in days.weekdays), *nth]
        return words.both.format(_by_number(days, months, words), words.any_of(weekdays))

    by_weekday = [_of_months(words.listed(nth), months, words)] if nth else []
    if days.weekdays == _WORKING_WEEK:
        by_weekday.append(_during(words.every_weekday, months, words))
    elif days.weekdays:
        weekly = words.on_weekdays.format(_spans(days.weekdays, words.weekdays.__getitem__, words))
        by_weekday.append(_during(weekly, months, words))
    text = words.listed(by_weekday)
    return text if any_number else words.either.format(_by_number(days, months, words), text)


def _by_number(days: Days, months: str, words: Wording) -> str:
    plain = [number for number in days.numbers if number > 0]
    items = [words.day_numbers.format(_spans(plain, words.ordinal, words))] if plain else []
    for number in days.numbers:
        if number < 0:
            items.append(words.last_day if number == LAST else words.before_last_day.format(words.ordinal(-number)))
    for number in days.nearest_weekdays:
        if number in (1, LAST):
            items.append(words.nth.format(_place(number, words), words.weekday))
        else:
            items.append(words.nearest_weekday.format(words.ordinal(number)))
    if len(plain) == len(items) == len(days.months) == 1:
        return words.yearly.format(month=months, day=plain[0])
    return _of_months(words.listed(items), months, words)


def _place(n: int, words: Wording) -> str:
    return words.places[-1 if n == LAST else n - 1]


def _of_months(days: str, months: str, words: Wording) -> str:
    return (words.in_months if months else words.monthly).format(days=days, months=months)


def _during(days: str, months: str, words: Wording) -> str:
    return words.during.format(days=days, months=months) if months else days


def _spans(values: Sequence[int], name: Callable[[int], str], words: Wording) -> str:
    """A list in which three or more neighbours become a range."""
    items = []
    for _, run in groupby(enumerate(values), lambda pair: pair[1] - pair[0]):
        names = [name(value) for _, value in run]
        items += [words.span.format(names[0], names[-1])] if len(names) > 2 else names
    return words.listed(items)
