"""What can still be offered for a refused sentence: its doubt settled each way, or its doubtful words as text."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Clock, Either, Half, Mark, Nth, Part
from sched_core.when.grammar.readings import Tokens
from sched_core.when.grammar.resolve.plan import Contradiction
from sched_core.when.grammar.scan.scanner import Sentence
from sched_core.when.grammar.select.choice import Choice
from sched_core.when.grammar.select.leftovers import doubtful_clauses
from sched_core.when.grammar.select.phrases import Phrase, Span, within
from sched_core.when.reading import Reason, Refusal

_HALVES: tuple[Half, ...] = ("am", "pm")


def with_doubts_as_text(sentence: Sentence, found: list[Choice], reason: Reason) -> Iterator[tuple[Choice, list[Span]]]:
    """Ways to take a refused sentence, each with the doubtful words that it leaves in the text.

    A reminder has few, unless it is a form: its text is short, so what looks like more of its schedule mostly is.
    """
    if reason is Reason.TWO_READINGS:
        yield from _without_the_rivals(found)
    is_a_doubt = reason in (Reason.LEFT_OVER, Reason.UNREAD, Reason.TWO_READINGS)
    if not is_a_doubt or (any(choice.frame.reminder for choice in found) and not sentence.is_a_form):
        return
    spans = {span for choice in found for span in choice.spans}
    whole = found if reason is Reason.LEFT_OVER and len(found) == 1 else []
    for choice in (*whole, *(alone for each in found for alone in _repetitions_alone(sentence.plain, each))):
        said, doubts = choice.said, [*spans.difference(choice.spans), *doubtful_clauses(sentence, choice)]
        if doubts and (said.is_timed or (said.repeats and said.has(parts.Period))):
            yield choice, doubts


def _without_the_rivals(found: list[Choice]) -> Iterator[tuple[Choice, list[Span]]]:
    """Of several ways to divide it, only one may give a schedule. An event before a repetition mostly bounds that."""
    for choice in found:
        own = {token.start for token in choice.tokens}
        rivals = (Phrase(token for token in other.tokens if token.start not in own) for other in found)
        doubts = [rival.span for rival in rivals if _may_be_text(rival, choice.said)]
        if doubts and not (choice.said.repeats and min(doubts) < choice.spans[0]):
            yield choice, doubts


def _may_be_text(rival: Phrase, said: Phrase) -> bool:
    """Not if a one-off lacks the day that it names, or if it is a second hour, which may make a list."""
    if not rival.tokens or rival.has(parts.Vague):
        return False
    if said.repeats:
        return said.is_timed
    return not rival.has(Clock) and (rival.repeats or rival.is_a_stretch or said.is_whole or said.contradicts(rival))


def _repetitions_alone(text: str, choice: Choice) -> Iterator[Choice]:
    """A repetition with a clause to itself may be all of the schedule."""
    for start, end in choice.spans:
        phrase = within(choice.tokens, start, end)
        gaps = [text[min(end, b) : max(start, a)] for a, b in choice.spans if a != start]
        is_apart = gaps and all(re.search("[,.;。]", gap) for gap in gaps)
        if is_apart and phrase.repeats:
            yield replace(choice, tokens=phrase.tokens, spans=(phrase.span,))


def settled(choice: Choice, refusal: Refusal, year: int) -> Iterator[Choice]:
    """The choice with the doubt that it was refused for settled, in each way."""
    if isinstance(refusal, Contradiction):
        yield from (_with_meanings(choice, way) for way in refusal.ways)
    elif ways := list(_spelt_out(choice.tokens, refusal.reason, year)):
        yield from (replace(choice, tokens=tokens) for tokens in ways)
    elif refusal.reason is Reason.TWO_READINGS:
        yield from _around_its_event(choice)


def _with_meanings(choice: Choice, meanings: Mapping[Part, parts.Parts]) -> Choice:
    """A phrase that is left with no meaning goes back to the text."""
    tokens = tuple(replace(old, part=part) for old in choice.tokens for part in meanings.get(old.part, (old.part,)))
    spans = (span for span in choice.spans if any(span[0] <= token.start <= span[1] for token in tokens))
    return replace(choice, tokens=tokens, spans=tuple(spans))


def _around_its_event(choice: Choice) -> Iterator[Choice]:
    """The day in "term starts on Monday, wake me daily at 7" may bound the runs in any way, or be text."""
    event = Phrase(token for token in choice.tokens if token.start < choice.spans[0][1])
    rest = Phrase(choice.tokens[len(event.tokens) :])
    day = [token for token in event.tokens if isinstance(token.part, parts.DatePart)]
    is_told = day and event.end <= choice.frame.head and not (event.repeats or event.has(Mark))
    if not (is_told and rest.repeats) or rest.has(parts.DatePart) or (event.is_timed and not rest.has(parts.TimePart)):
        return
    yield replace(choice, tokens=rest.tokens, spans=choice.spans[1:])
    runs = [token for token in rest.tokens if token.part not in (Mark.FROM, Mark.ONWARDS)]
    for mark in (Mark.FROM,) if rest.has_a_start else parts.OPENS_A_BOUND:  # 从那天起 says which
        yield replace(choice, tokens=(replace(day[0], part=mark), *day, *runs))


def _spelt_out(tokens: Tokens, reason: Reason, year: int) -> Iterator[Tokens]:
    """The tokens with their first doubt settled, in each way. Nothing, if the refusal had another cause."""
    for at, token in enumerate(tokens):
        if token.part is Mark.OR and 0 < at < len(tokens) - 1:
            yield from _either_side(tokens[:at], tokens[at + 1 :])
            return
        if meanings := _meanings(token.part, reason, year):
            for meaning in meanings:
                yield (*tokens[:at], *(replace(token, part=part) for part in meaning), *tokens[at + 1 :])
            return


def _meanings(part: Part, reason: Reason, year: int) -> list[tuple[Part, ...]]:
    match part:
        case Either(meanings):
            return list(meanings)
        case Clock(half=None, period=None, literal=False) if reason is Reason.WHICH_HALF:
            return [(replace(part, half=half),) for half in _HALVES]
        case parts.Relative("year", ahead) if reason is Reason.WHICH_YEAR:
            return [(parts.Year(year + ahead - 1),), (parts.Year(year + ahead),)]
        case Nth((place,), int(weekday)) if reason is Reason.TWO_READINGS and place > 1:  # "every second Friday"
            weeks = parts.Interval(parts.ONE_WEEK * place), parts.Weekdays((weekday,))
            return [weeks, (parts.Interval(parts.ONE_MONTH), part)]
    return []


def _either_side(left: Tokens, right: Tokens) -> Iterator[Tokens]:
    """In "tomorrow at 3pm or 4pm", each side borrows the kind of part that only the other has."""
    for own, other in ((left, right), (right, left)):
        kinds = [kind for kind in (parts.DatePart, Clock, parts.Period) if any(isinstance(t.part, kind) for t in own)]
        borrowed = [token for token in other if not any(isinstance(token.part, kind) for kind in kinds)]
        yield tuple(sorted((*own, *borrowed), key=lambda token: token.start))
