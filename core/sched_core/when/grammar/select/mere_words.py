"""Some time words may be mere words: a title, the task's own, or days that are only stressed.

The sentence is tried without them.
"""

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
from sched_core.when.grammar.select.doubts import doubts
from sched_core.when.grammar.select.phrases import Phrase, Span
from sched_core.when.reading import Reason, Refusal


def divisions(sentence: Sentence) -> list[Choice]:
    """Days that are stressed add nothing to a daily schedule. To a reminder for some days of the week, they may."""
    if sentence.is_a_form:
        return list(choices(sentence))
    # The scanner has read the one in 到周六（含周六）.
    read = [token.span for token in sentence.tokens if token.part is Mark.FILLER]
    stresses = [each for each in STRESS.finditer(unquoted(sentence.plain)) if not _meets(each.span(), read)]
    if not stresses:
        return _with_and_without(sentence)
    spans, included = [each.span() for each in stresses], [each.span() for each in stresses if each["included"]]
    found = _unless_refused(_with_and_without, _rescanned(sentence, spans, Mark.FILLER))
    named = Phrase(token for token in sentence.tokens if _meets(token.span, spans))
    if found and all(_runs_on(named, each.said) for each in found):
        return [_less_clauses(each, sentence.plain, spans) for each in found]
    rounds = [each.said for each in found if each.frame.reminder and each.said.repeats]
    may_add = any(_lists_weekdays(said) or said.lacks_its_weekday for said in rounds)
    if rounds and (unread := [span for span in spans if may_add or span not in included]):
        raise Refusal(Reason.LEFT_OVER, sentence.typed_between(*unread[0]))
    return _with_and_without(_rescanned(sentence, included))


def _runs_on(days: Phrase, said: Phrase) -> bool:
    """Whether the schedule is sure to have those days, which are holidays if they are no weekdays."""
    if not said.repeats or said.has(parts.Workdays) or said.has_an_exception:
        return False
    return not days.has(parts.Weekdays) or (said.period <= DAY and not _lists_weekdays(said))


def _lists_weekdays(said: Phrase) -> bool:
    """Several to run on, unlike "every Monday", "starting Friday" and "except Sunday"."""
    plain = [part for part in said.parts if not isinstance(part, parts.Relative)]
    is_listed = any(
        following is Mark.TO or not (lead in parts.OPENS_A_BOUND or following in parts.CLOSES_A_BOUND)
        for lead, part, following in zip([None, *plain], plain, [*plain[1:], None], strict=False)
        if isinstance(part, parts.Weekdays | parts.Nth)
    )
    return said.period < 7 * DAY and is_listed and Mark.EXCEPTED not in plain


def _less_clauses(choice: Choice, text: str, stresses: list[Span]) -> Choice:
    """A reminder's text has no use for a stress that is set off from it."""
    apart = [(a, b) for a, b in stresses if choice.frame.reminder and text[:a].rstrip().endswith(tuple(",.(。"))]
    apart = [span for span in apart if not _meets(span, choice.spans)]
    frame = replace(choice.frame, cuts=tuple(cut for cut in choice.frame.cuts if not _meets(cut, apart)))  # 别忘了
    return replace(choice, spans=tuple(sorted([*choice.spans, *apart])), frame=frame)


def _with_and_without(sentence: Sentence) -> list[Choice]:
    """A title matters only if it gave the schedule some words, and is no part of the request: "a Daily Alarm"."""
    found = list(choices(sentence))
    used, framing = [span for each in found for span in each.spans], [cut for each in found for cut in each.frame.cuts]
    titles = [title for title in find_titles(sentence) if _meets(title, used) and not _meets(title, framing)]
    as_words = _unless_refused(choices, _rescanned(sentence, titles)) if titles else []
    # With no title in question, words may be in doubt for their place.
    if len(found) == 1 and not as_words and (owned := list(doubts(sentence, found[0]))):
        return [*_unless_refused(choices, _rescanned(sentence, owned)), *found]
    return [*(_with_whole_titles(each, titles) for each in found), *as_words]


def _with_whole_titles(choice: Choice, titles: list[Span]) -> Choice:
    """A time that has more of its title after it stays in the text, so its span marks only its place."""
    spans = ((a, a if any(start <= a and b < end for start, end in titles) else b) for a, b in choice.spans)
    return replace(choice, spans=tuple(spans))


def _rescanned(sentence: Sentence, spans: list[Span], *meaning: Mark) -> Sentence:
    """With the words there meaning only that, or nothing."""
    kept = [token for token in sentence.tokens if not _meets(token.span, spans)]
    tokens = [*kept, *(Token(mark, *span) for span in spans for mark in meaning)]
    return replace(sentence, rescanned=tuple(sorted(tokens, key=lambda token: token.start)))


def _unless_refused(divide: Callable[[Sentence], Iterable[Choice]], sentence: Sentence) -> list[Choice]:
    with suppress(Refusal):
        return list(divide(sentence))
    return []


def _meets(span: Span, others: Iterable[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)
