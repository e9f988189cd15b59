"""A list of days and times: where one item ends, and what the items share."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise, permutations, zip_longest

from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import MonthDays, Months, Weekdays
from sched_core.when.grammar.resolve.clocks import EARLIEST_RISE
from sched_core.when.grammar.resolve.plan import Clause, Plan
from sched_core.when.reading import Reason, Refusal

A_DAY = Weekdays | MonthDays | parts.Nth | parts.CalendarDay
_TIME = parts.Clock | parts.Hours | parts.Minutes
_AFTERWARDS = re.compile("later|after|[再过]")


def groups_of(tokens: list[parts.Token], plan: Plan) -> list[Clause]:
    """A new group starts where the days, or the times, start over."""
    groups = [Clause()]
    for token, following in zip_longest(tokens, tokens[1:]):
        group, part = groups[-1], token.part
        if group.all(Weekdays) == [part] and plan.whole.has(parts.Count) and not following:
            continue  # "every Monday at 8 for the next 5 Mondays"
        named = Clause([earlier for earlier in group.parts if not isinstance(earlier, parts.Relative)])
        both, first = named.has(parts.DatePart) and named.has(parts.Clock | parts.Hours), next(iter(named.parts), None)
        leads = isinstance(part, _TIME) == isinstance(first, _TIME)
        another_date = isinstance(part, Months) and group.has(Months) and group.has(MonthDays)
        another_date |= following is not None and _keeps_to_itself(token, following, group)
        qualifies = isinstance(part, parts.Year | parts.Relative | Months) and not group.has(type(part))
        same_kind = not isinstance(part, Weekdays | MonthDays | parts.Nth) or group.has(type(part))
        if another_date or (both and leads and not qualifies and (same_kind or token.listed)):
            if isinstance(part, parts.Clock) and not token.listed and isinstance(group.parts[-1], Weekdays):
                raise Refusal(Reason.TWO_READINGS)  # "at 9, Sundays at 11"
            groups.append(Clause())
        elif _would_narrow(token, following, group):
            weekdays = Clause([each.part for each in tokens]).values(Weekdays)
            if plan.whole.has(parts.Interval | parts.Mark) or len(weekdays) > 1:
                raise Refusal(Reason.INEXPRESSIBLE)
            groups.append(Clause())
        groups[-1].parts.append(part)
    is_shared = groups[0].has(parts.Day) and isinstance(groups[0].parts[0], parts.Clock)  # "at 6 tomorrow and Friday"
    lacks_its_hour = len(groups) > 1 and not groups[-1].has(parts.Clock | Months | parts.Hours)
    if groups[0].has(parts.Clock) and lacks_its_hour and not is_shared:
        raise Refusal(Reason.TWO_READINGS)
    if len(groups) == 2 and _goes_on(*groups):
        groups = [Clause([*groups[0].parts, *groups[1].parts])]
    if any(map(_pairs_days_with_months, groups)):
        raise Refusal(Reason.INEXPRESSIBLE)
    for group in groups:
        if not group.has(parts.Clock | parts.Hours):
            group.parts += next((other.all(parts.Clock) for other in groups if other.has(parts.Clock)), [])
        elif not group.has(parts.DatePart) and len(groups) > 1:
            group.parts += [part for part in groups[0].parts if isinstance(part, parts.DatePart)]
    return groups


def _goes_on(first: Clause, second: Clause) -> bool:
    """Whether a time with no day only follows the first, and so falls in order: "at 6 tonight and again at 9"."""
    match first.all(parts.Clock), second.all(parts.Clock):
        case [*_, before], [after, *_] if (before.half or before.period) and not second.has(parts.DatePart):
            is_that_night = before.period is parts.Period.EVENING and after.hour % 12 <= EARLIEST_RISE
            return is_that_night or before.hour % 12 < after.hour % 12
    return False


def _would_narrow(token: parts.Token, following: parts.Token | None, group: Clause) -> bool:
    """Days of two kinds in one group must both hold, but "on Friday and on the 20th" asks for each of them."""
    if not (token.added and isinstance(token.part, parts.DatePart) and group.has(parts.DatePart)):
        return False
    own = [token.part, *([following.part] if following and following.start == token.start else [])]
    return not any(group.has(Weekdays | parts.Nth if isinstance(p, Weekdays | parts.Nth) else type(p)) for p in own)


def _pairs_days_with_months(group: Clause) -> bool:
    """As "Mondays in April and Fridays in June" does. In one group, each day would hold for both months."""
    named = [part for part in group.parts if isinstance(part, Months | Weekdays | parts.Nth)]
    turns = len(list(groupby(isinstance(part, Months) for part in named)))
    return turns > 3 and len({*named}) > 3


def _keeps_to_itself(token: parts.Token, following: parts.Token, group: Clause) -> bool:
    """Whether a week or month is only that of the day after it: "Friday and next Monday", "the 28th and April 2"."""
    match token.part, following.part:
        case parts.Relative(), Weekdays():
            return group.has(Weekdays)
        case parts.Relative() | Months(is_last=False), MonthDays():
            return token.listed and group.has(MonthDays)
    return False


def inherit(earlier: Clause, group: Clause) -> None:
    """A later date in a list is in the month and the year that were last named: 明年3月5号9点和20号10点."""
    if not (earlier.has(Months) and group.has(MonthDays)) or group.has(parts.Year | parts.Relative):
        return
    if not group.has(Months) and group.values(MonthDays) > earlier.values(MonthDays):
        group.parts += earlier.all(Months)
    if group.values(Months) >= earlier.values(Months):
        group.parts += [*earlier.all(parts.Year), *earlier.all(parts.Relative)]


def check_wording(text: str, tokens: list[parts.Token], plan: Plan) -> None:
    """Refuse the lists that the plan would get wrong, since it gives every day every time, and counts all from now."""
    said = Clause([token.part for token in tokens])
    offsets = [token for token in tokens if isinstance(token.part, parts.Offset) and token.part != parts.THIS_TIME]
    for earlier, later in () if plan.repeats or said.has(parts.Mark) else pairwise(offsets):
        is_another = earlier.start < later.start and earlier.part != later.part
        if is_another and (not later.added or _AFTERWARDS.search(text, later.start, later.end)):
            raise Refusal(Reason.TWO_READINGS)  # "in an hour and again 2 hours later"
    if parts.THIS_TIME in said.parts and said.has(parts.Clock) and any(token.added for token in tokens):
        raise Refusal(Reason.TWO_READINGS)  # "at this time and at 8pm"
    for at, part in enumerate(said.parts):
        is_days = parts.shifts_days(part) and tokens[at].listed
        if is_days and Clause(said.parts[:at]).has(parts.Clock) and Clause(said.parts[at:]).has(parts.Clock):
            raise Refusal(Reason.INEXPRESSIBLE)  # "Friday at 9, and the day before at 5"
    days = sum(len(each.all(parts.Day) or each.values(MonthDays) or each.values(Weekdays)) for each in plan.groups)
    if days == len(plan.groups[0].all(parts.Clock)) > 1:
        words = text[min(token.start for token in tokens) : max(token.end for token in tokens)]
        if "respectively" in text or "分别" in words:
            raise Refusal(Reason.INEXPRESSIBLE)


def check_one_rhythm(chosen: Sequence[parts.Token], plurals: list[parts.Token]) -> None:
    if any(_keep_different_rhythms(*pair) for pair in permutations(_series(chosen, plurals), 2)):
        raise Refusal(Reason.INEXPRESSIBLE)


def _series(tokens: Sequence[parts.Token], plurals: list[parts.Token]) -> list[Clause]:
    """The items of a list that each say how they repeat, with the days and times that are listed after them."""
    starts = [0, *(at for at, token in enumerate(tokens) if token.listed), len(tokens)]
    series: list[Clause] = []
    for own in (tokens[start:end] for start, end in pairwise(starts)):
        item = Clause([token.part for token in own])
        if not {*item.parts}.isdisjoint((*parts.OPENS_A_BOUND, *parts.CLOSES_A_BOUND)):
            break
        marks = [token for token in own if token not in plurals or not item.has(Weekdays)]
        says_every = item.has(parts.Interval) or any(token.part is parts.Mark.EVERY for token in marks)
        # A plural may only go on with the days before it: "every other week on Mondays and Thursdays".
        is_plural = parts.Mark.EVERY in item.parts or len(item.values(Weekdays)) > 1
        if says_every or (is_plural and (not series or series[-1].has(parts.Clock))):
            series.append(item)
        elif series:
            series[-1].parts += item.parts
    return series


def _keep_different_rhythms(one: Clause, other: Clause) -> bool:
    """A plan has one repetition for all its days, which "every Monday and every other Thursday" cannot share."""
    own, others = ({interval.length for interval in item.all(parts.Interval)} for item in (one, other))
    is_a_beat = any(length.seconds for length in own | others)
    if is_a_beat or not other.has(A_DAY) or (one.has(Months) and (other.has(Months) or not one.has(A_DAY))):
        return False  # the one narrows the other, or both are dates of the year
    if not one.has(parts.DatePart):  # "daily at 7 and monthly on the 15th at 2"
        return own <= {parts.ONE_DAY} and one.has(parts.Clock | parts.Period) and other.has(parts.Clock)
    if one.has(parts.CalendarDay) != other.has(parts.CalendarDay):
        return True
    return own != others and not own <= {parts.ONE_DAY, parts.ONE_WEEK, parts.ONE_MONTH}
