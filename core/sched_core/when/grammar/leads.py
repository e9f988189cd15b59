"""Reminders that are counted from an event: "the night before at 9", "a day before and that morning", 当天早上8点."""

from collections.abc import Iterator
from dataclasses import replace

from sched_core.when.grammar.parts import (
    THAT_DAY,
    Clock,
    DatePart,
    OfEvent,
    Period,
    Shift,
    TimePart,
    Token,
    shifts_days,
)
from sched_core.when.grammar.readings import Tokens
from sched_core.when.grammar.resolve.clocks import DEFAULT_SECOND
from sched_core.when.grammar.select.choice import Choice
from sched_core.when.grammar.select.phrases import Phrase
from sched_core.when.reading import Reason, Refusal


def each_lead(choice: Choice) -> Iterator[Tokens]:
    """The tokens of each run. After "and", a lead time comes on top of a run at the event's own time."""
    tokens, items = choice.tokens, map(Phrase, _items(choice))
    leads = [_lead_in(item) for item in items if item.has(Shift)]
    adds = bool(leads) and leads[0].tokens[0].added and isinstance(leads[0].parts[0], Shift)
    if not (adds or leads[1:]):
        yield _at_its_hour(tokens)
        return
    led = [token for lead in leads for token in lead.tokens]
    event = Phrase(token for token in tokens if token not in led)
    _check_each_has_its_hour(event, leads, adds=adds)
    for lead in [Phrase(()), *leads] if adds else leads:
        own = [replace(token, listed=False, added=False) for token in lead.tokens]
        yield _at_its_hour((*(_set_apart(token) if lead.has(TimePart) else token for token in event.tokens), *own))


def _set_apart(token: Token) -> Token:
    return replace(token, part=OfEvent(token.part)) if isinstance(token.part, TimePart) else token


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


def _check_each_has_its_hour(event: Phrase, leads: list[Phrase], *, adds: bool) -> None:
    """In "a week before and a day before at 6pm" the hour may be meant for both, and a bare hour may be anyone's."""
    days = [lead for lead in leads if any(map(shifts_days, lead.parts))] + [event] * adds
    is_shared = any(lead.has(Clock) for lead in days if lead is not event) and not all(d.has(TimePart) for d in days)
    hours = (token for token in event.tokens if isinstance(token.part, TimePart))
    is_loose = any(token.listed and token.start > leads[0].start for token in hours)
    if is_shared or is_loose or (leads[0].tokens[0].listed and not adds):
        raise Refusal(Reason.INEXPRESSIBLE)


def _at_its_hour(tokens: Tokens) -> Tokens:
    """The event's hour counts only for a run that has none. "That day" has the usual one, if that is in time."""
    own = Phrase(token for token in tokens if not isinstance(token.part, OfEvent))
    event = {token: replace(token, part=token.part.part) for token in tokens if isinstance(token.part, OfEvent)}
    if THAT_DAY in own.parts and (Period.MORNING in own.parts or not own.has(Clock)):
        hours = own.times if own.has(TimePart) else [DEFAULT_SECOND]
        if any(begins <= hour for begins in Phrase(event.values()).times[:1] for hour in hours[:1]):
            raise Refusal(Reason.UNREAD)
    return own.tokens if own.has(TimePart) or THAT_DAY in own.parts else tuple(event.get(each, each) for each in tokens)
