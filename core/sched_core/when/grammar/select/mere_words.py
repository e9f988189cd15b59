"""Some time words may be mere words: a title, or days that are only stressed. The sentence is tried without them."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from sched_core.model.duration import DAY
from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Mark, Token
from sched_core.when.grammar.scan.scanner import Sentence, unquoted
from sched_core.when.grammar.scan.stresses import STRESS
from sched_core.when.grammar.scan.titles import find_titles
from sched_core.when.grammar.select.choice import Choice, choices
from sched_core.when.grammar.select.phrases import Phrase, Span
from sched_core.when.reading import Refusal


def divisions(sentence: Sentence) -> list[Choice]:
    """Days that are stressed add nothing to a daily schedule. To a reminder for some days of the week, they may."""
    if sentence.is_a_form:
        return list(choices(sentence))
    # The scanner has read the one in 到周六（含周六）.
    read = [(token.start, token.end) for token in sentence.tokens if token.part is Mark.FILLER]
    stresses = [each for each in STRESS.finditer(unquoted(sentence.plain)) if not _meets(each.span(), read)]
    spans, led = [each.span() for each in stresses], [each for each in stresses if each["lead"]]
    found = _unless_refused(_by_titles, _rescanned(sentence, spans, Mark.FILLER)) if stresses else []
    if found and all(_is_daily(each.said) for each in found):
        return [_less_clauses(each, sentence.plain, spans) for each in found]
    if any(each.frame.reminder and each.said.repeats and each.said.has(parts.Weekdays) for each in found):
        return _by_titles(_rescanned(sentence, [each.span("lead") for each in led], Mark.FILLER))
    return _by_titles(_rescanned(sentence, [each.span() for each in led]))


def _is_daily(said: Phrase) -> bool:
    has_days = any(isinstance(part, parts.Weekdays | parts.Nth) for part in said.unbounded) or said.has(parts.Workdays)
    return said.repeats and said.period <= DAY and not has_days and {Mark.EXCEPT, Mark.EXCEPTED}.isdisjoint(said.parts)


def _less_clauses(choice: Choice, text: str, stresses: list[Span]) -> Choice:
    """A reminder's text has no use for a stress that is set off from it."""
    apart = [(a, b) for a, b in stresses if choice.frame.reminder and text[:a].rstrip().endswith(tuple(",.(。"))]
    return replace(choice, spans=tuple(sorted([*choice.spans, *(s for s in apart if not _meets(s, choice.spans))])))


def _by_titles(sentence: Sentence) -> list[Choice]:
    titles = list(find_titles(sentence))
    as_words = _unless_refused(choices, _rescanned(sentence, titles)) if titles else []
    as_times = _unless_refused(choices, sentence) if as_words else choices(sentence)
    as_times = [each for each in as_times if not as_words or any(_meets(title, each.spans) for title in titles)]
    return [*(_with_whole_titles(each, titles) for each in as_times), *as_words]


def _with_whole_titles(choice: Choice, titles: list[Span]) -> Choice:
    """A time that has more of its title after it stays in the text, even where it is the schedule's."""
    spans = tuple((a, b) for a, b in choice.spans if not any(start <= a and b < end for start, end in titles))
    return replace(choice, spans=spans or choice.spans)


def _rescanned(sentence: Sentence, spans: list[Span], *meaning: Mark) -> Sentence:
    """With the words there meaning only that, or nothing."""
    kept = [token for token in sentence.tokens if not _meets((token.start, token.end), spans)]
    tokens = [*kept, *(Token(mark, *span) for span in spans for mark in meaning)]
    return replace(sentence, rescanned=tuple(sorted(tokens, key=lambda token: token.start)))


def _unless_refused(divide: Callable[[Sentence], Iterable[Choice]], sentence: Sentence) -> list[Choice]:
    with suppress(Refusal):
        return list(divide(sentence))
    return []


def _meets(span: Span, others: Iterable[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)
