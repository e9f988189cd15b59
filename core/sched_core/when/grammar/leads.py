"""Reminders that are counted from an event: "the night before at 9", "a day before and that morning", 当天早上8点."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from sched_core.model.duration import HOUR
from sched_core.model.schedule import Schedule
from sched_core.when.grammar import parts
from sched_core.when.grammar.one_off import at_instants
from sched_core.when.grammar.parts import THAT_DAY, Clock, DatePart, OfEvent, Shift, TimePart, Token, shifts_days
from sched_core.when.grammar.readings import Tokens
from sched_core.when.grammar.resolve.clocks import DEFAULT_SECOND, MORNING_FROM
from sched_core.when.grammar.resolve.context import Context
from sched_core.when.grammar.select.choice import Choice
from sched_core.when.grammar.select.phrases import Phrase
from sched_core.when.reading import Note, Reason, Refusal
from sched_core.when.wall import wall_time

_OWN_OBJECT = re.compile(r" (?:the|my|our|his|her|i|we)\b")  # "10 minutes before | the call"


def each_lead(text: str, choice: Choice) -> Iterator[Tokens]:
    """The tokens of each run. After "and", a lead time comes on top of the run that it is counted from."""
    if not choice.said.has(Shift):
        yield _at_its_hour(choice.tokens)
        return
    leads = _with_shared_hours([_lead_in(item) for item in map(Phrase, _items(choice)) if item.has(Shift)])
    led = [token for lead in leads for token in lead.tokens]
    event = Phrase(token for token in choice.tokens if token not in led)
    _check_their_event(choice, event, leads)
    is_extra = led[0].added and isinstance(led[0].part, Shift)
    if not (is_extra or leads[1:]):
        yield _at_its_hour(choice.tokens)
        return
    has_another_event = choice.spans[1:] or Phrase(choice.unused).has(Clock | DatePart)
    if is_extra and (has_another_event or _OWN_OBJECT.match(text, led[-1].end)):
        raise Refusal(Reason.UNREAD)  # "the call is at 4, remind me at 1 and 10 minutes before"
    if not any(start <= led[0].start and led[-1].end <= end for start, end in choice.spans):
        raise Refusal(Reason.TWO_READINGS)  # "I must arrive an hour early, remind me 3 hours before"
    is_stated = text.endswith(("是", "is "), 0, event.start) and text.startswith(",", event.end)
    if led[0].listed and not (is_extra or (is_stated and led[0].start < choice.frame.head)):
        raise Refusal(Reason.INEXPRESSIBLE)  # "on May 5, a day before and a week before": May 5 may be a run too
    _check_list([event, *leads] if is_extra else leads)
    for lead in [Phrase(()), *leads] if is_extra else leads:
        own = [replace(token, listed=False, added=False) for token in lead.tokens]
        yield _at_its_hour((*(_set_apart(token) if lead.has(TimePart) else token for token in event.tokens), *own))


def as_one(schedules: list[Schedule], context: Context) -> Schedule:
    """The runs of them all. A lead time that has passed is left out, with a note, unless they all have."""
    first, instants = schedules[0], sorted(each.at for each in schedules if each.at)
    if len(set(schedules)) < len(schedules):
        raise Refusal(Reason.INEXPRESSIBLE)
    if len(instants) == len(schedules):
        if not (ahead := [at for at in instants if at > context.now]):
            raise Refusal(Reason.PAST)
        for at in instants[: -len(ahead)]:
            context.note(Note.LEAD_PASSED, f"{wall_time(at, context.zone):%Y-%m-%d %H:%M}")
        return at_instants(ahead, context, first.tz)
    # A bound or a count would be the event's, and cut each lead time off at another place.
    is_bounded = any(each.start or each.until or each.max_runs for each in schedules)
    if first.cron and not is_bounded:
        if all(replace(each, cron=first.cron) == first for each in schedules):
            return replace(first, cron=tuple(cron for each in schedules for cron in each.cron))
        if all(replace(each, days=first.days) == first and each.days for each in schedules):
            return replace(first, days=tuple(rule for each in schedules for rule in each.days))
    raise Refusal(Reason.INEXPRESSIBLE)


def _items(choice: Choice) -> Iterator[list[Token]]:
    item: list[Token] = []
    for token in choice.tokens:
        is_another = isinstance(token.part, Shift) and Phrase(item).has(Shift)
        if item and (token.listed or is_another or any(item[-1].end <= at <= token.start for at, _ in choice.spans)):
            yield item
            item = []
        item.append(token)
    yield item


def _lead_in(item: Phrase) -> Phrase:
    """An hour is its own in "the day before at 6", and the event's in "an hour before 6" or beside a date."""
    has_an_hour = any(map(shifts_days, item.parts)) and not item.has(DatePart)
    return Phrase(token for token in item.tokens if isinstance(token.part, Shift | TimePart if has_an_hour else Shift))


def _with_shared_hours(leads: list[Phrase]) -> list[Phrase]:
    """In "3 days and 1 day before at 8pm" the days share their "before", and so the hour too."""
    lasts = {lead.start: lead for lead in leads}  # the parts of one wording start at one place
    return [
        Phrase((*lead.tokens, *lasts[lead.start].tokens[1:])) if lasts[lead.start] is not lead else lead
        for lead in leads
    ]


def _check_their_event(choice: Choice, event: Phrase, leads: list[Phrase]) -> None:
    """Refuse a lead time that may count from another day, or that is followed by an hour of no known day."""
    first = leads[0]
    is_later = any(isinstance(part, Shift) and part.sign > 0 for part in first.parts)
    if is_later and any(isinstance(t.part, DatePart) and event.end <= t.start < first.start for t in choice.unused):
        raise Refusal(Reason.UNREAD)  # "I leave on Friday and return on Sunday, remind me the next day"
    hours = [token for token in event.tokens if isinstance(token.part, TimePart) and token.start > first.start]
    is_bare = any(map(shifts_days, first.parts)) and not first.has(TimePart)
    if any(token.listed if leads[1:] else token.added and is_bare for token in hours):
        raise Refusal(Reason.UNREAD)  # "the day before and again in the morning"


def _check_list(runs: list[Phrase]) -> None:
    """Refuse what may be fewer runs, or other ones, than it lists."""
    days = [run for run in runs if not run.has(Shift) or any(map(shifts_days, run.parts))]
    if any(run.has(Shift) and run.has(Clock) for run in days) and not all(run.has(TimePart) for run in days):
        raise Refusal(Reason.INEXPRESSIBLE)  # "a week before and a day before at 6pm": the hour may be for both
    if any(run.parts == [THAT_DAY] and not following.tokens[0].added for run, following in pairwise(runs)):
        raise Refusal(Reason.UNREAD)  # "on the day, an hour before"


def _set_apart(token: Token) -> Token:
    return replace(token, part=OfEvent(token.part)) if isinstance(token.part, TimePart) else token


def _at_its_hour(tokens: Tokens) -> Tokens:
    """The event's hour counts only for a run that has none. "That day" has the usual one."""
    own = Phrase(token for token in tokens if not isinstance(token.part, OfEvent))
    event = {token: replace(token, part=token.part.part) for token in tokens if isinstance(token.part, OfEvent)}
    if THAT_DAY in own.parts:
        _check_in_time(own, Phrase(event.values()))
    has_its_hour = own.has(TimePart) or any(map(parts.names_a_day, own.parts))
    return own.tokens if has_its_hour else tuple(event.get(each, each) for each in tokens)


def _check_in_time(own: Phrase, event: Phrase) -> None:
    """A run on the event's day is meant to come before it, unless it has an exact hour."""
    if not event.times:
        return
    begins = next((time for time in event.times if time >= MORNING_FROM * HOUR), event.times[0])  # "at 2" is 14:00
    if own.times[1:] and own.times[1] < begins:
        raise Refusal(Reason.WHICH_HALF)  # "the show is at 9pm, remind me at 8:30 that day"
    is_late = not own.has(Clock) if event.has(parts.Zone) else begins <= min(own.times, default=DEFAULT_SECOND)
    if is_late and (parts.Period.MORNING in own.parts or not own.has(Clock)):
        raise Refusal(Reason.UNREAD)
