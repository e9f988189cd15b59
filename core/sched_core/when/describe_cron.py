"""Cron expressions in words: the days and the times of day are worded apart, then joined."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby, pairwise, product

from sched_core.when.cron import ALIASES, LAST, Cron, Days, parse_cron
from sched_core.when.wording import Wording

_MOST_LISTED_TIMES = 6
_WORKING_WEEK = (0, 1, 2, 3, 4)


@lru_cache(maxsize=1024)
def describe_crons(expressions: tuple[str, ...], words: Wording) -> str:
    clocks_by_days: dict[str, set[tuple[int, int, int]]] = {}
    clauses = []
    for expression in expressions:
        cron = parse_cron(expression)
        days, repetition = _days(cron.days, words), _repetition(cron, words)
        count = len(cron.hours) * len(cron.minutes) * len(cron.seconds)
        if count <= (3 if repetition else 4 * _MOST_LISTED_TIMES):
            clocks_by_days.setdefault(days, set()).update(product(cron.hours, cron.minutes, cron.seconds))
            continue
        times = repetition or _odd_times(expression, words)
        clauses.append(times if days == words.every_day else words.repeats_on.format(times=times, days=days))
    listed = [
        words.days_at.format(days, words.listed([words.clock(*clock) for clock in sorted(clocks)]))
        for days, clocks in clocks_by_days.items()
    ]
    return words.semicolon.join(listed + clauses)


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
    elif len(hours) == 24 and not seconds[0] and len(minutes) <= 2 * _MOST_LISTED_TIMES:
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
