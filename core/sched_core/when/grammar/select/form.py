"""In a form the labels say which times are the schedule's."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from sched_core.model.duration import DAY
from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Token
from sched_core.when.grammar.scan.labels import Label, fields_used
from sched_core.when.grammar.scan.scanner import Sentence
from sched_core.when.grammar.select.grouping import find_phrases
from sched_core.when.grammar.select.phrases import Phrase, Span, joined, masked

_WORDS = re.compile(r"\w(?:.*\w)?")
_SAYS_SO = {parts.Mark.EXCEPT, parts.Mark.EXCEPTED, parts.Mark.ONWARDS, parts.Mark.UNTIL}  # that it is a bound
_A_CODE = re.compile(r"[\d: ]+|[a-z]{2,4}")  # a time in quotation marks, or an unknown zone


def candidates(sentence: Sentence) -> list[Token]:
    """The tokens that may be the schedule's. Those of a title or a task are so only if they add what it lacks."""
    tokens = list(sentence.tokens)
    if not sentence.is_a_form:
        return tokens
    given = joined(_given(sentence, tokens))
    own = [(0, sentence.labels[0].start)] if given.repeats and given.is_whole else []
    for label in (label for label in sentence.labels if not label.is_the_schedules):
        own += [
            phrase.span for phrase in _phrases(sentence, label, tokens) if not _adds(sentence, phrase, label, given)
        ]
    return [token for token in tokens if not any(start <= token.start < end for start, end in own)]


def _adds(sentence: Sentence, phrase: Phrase, label: Label, given: Phrase) -> bool:
    """Whether a time outside the schedule's fields may still be the schedule's."""
    if phrase.tokens[0] in given.tokens:
        return True
    is_the_task = label == sentence.labels[0] and not _names_its_task(sentence)  # "Todo: call the bank tomorrow"
    if label.field == "other" and not (is_the_task and not _is_all(sentence, label, phrase)):
        return False
    if phrase.only_limits:
        return label.field == "text"
    if phrase.repeats:
        return not given.repeats and (label.field == "text" or phrase.has(parts.DatePart))
    return not (given.is_whole or phrase.clashes(given))


def _names_its_task(sentence: Sentence) -> bool:
    return any(label.field in ("name", "text") for label in sentence.labels)


def settled_fields(sentence: Sentence, tokens: list[Token], phrases: list[Phrase]) -> list[Phrase]:
    """The phrases of the schedule's fields, unless there are others to weigh or they contradict each other.

    A bound comes last, or it would take in the field after it.
    """
    if not sentence.is_a_form:
        return []
    given = _given(sentence, tokens)
    starts = {token.start for token in joined(given).tokens}
    has_rivals = any(token.start not in starts for token in joined(phrases).tokens)
    has_rivals |= any(a.clashes(b) for a, b in combinations((p for p in given if not p.only_limits), 2))
    is_settled = any(phrase.names_a_time for phrase in given) and not has_rivals
    return sorted(given, key=lambda phrase: phrase.only_limits) if is_settled else []


def doubtful_fields(sentence: Sentence, schedule: Phrase, spans: Sequence[Span]) -> Iterator[Span]:
    """What went unread in the schedule's fields, and the unknown fields that could be the schedule's."""
    used, text = fields_used(sentence.labels, spans), masked(sentence.plain, spans)
    tokens = [token for token in sentence.tokens if text[token.start] != " "]
    for label in sentence.labels:
        own = [token for token in tokens if label.start <= token.start < label.end]
        # Its bullet may be a dash.
        unread = Phrase(token for token in own if token.start >= label.value or token.part is not parts.Mark.TO)
        if label in used:
            # With no field of its own, the task may follow the time.
            rest = _WORDS.search(text, label.value, label.end)
            if rest and (label.is_stated or _names_its_task(sentence) or _A_CODE.fullmatch(rest[0])):
                yield rest.span()
        elif label.is_the_schedules or (label.field == "other" and _may_matter(sentence, label, unread, schedule)):
            yield label.start, label.end


def states_a_rule(sentence: Sentence) -> bool:
    """Whether some field is a repetition or a bound, and all time words. A date may just be some event's."""
    for label in sentence.labels:
        times = [token.span for token in sentence.tokens if label.value < token.end <= label.end]
        rest = masked(sentence.plain, times)[label.value : label.end]
        if label.field != "time" and times and not any(map(str.isalnum, rest)):
            return True
    return False


def _may_matter(sentence: Sentence, label: Label, unread: Phrase, schedule: Phrase) -> bool:
    is_a_half = sentence.plain[label.value : label.end].strip() in ("am", "pm")
    if is_a_half or (re.search("(?:date|日期)$", label.name) and not schedule.is_dated):
        return True
    match unread.parts if _is_all(sentence, label, unread) else None:
        case [parts.Lasting(length)]:
            return schedule.repeats and schedule.period < length.rough_seconds
        case [parts.Clock()] if sentence.is_a_form and not schedule.is_timed:
            return True
    phrases = find_phrases(sentence.plain, list(unread.tokens)) if sentence.is_a_form else []
    names = [phrase for phrase in phrases if phrase.has(parts.Interval) and phrase.is_noun(sentence.plain)]
    return any(not (phrase.looks_back or phrase.describes(sentence.plain) or phrase in names) for phrase in phrases)


def _given(sentence: Sentence, tokens: list[Token]) -> list[Phrase]:
    """By the schedule's fields, and by an unknown one if it alone has what they lack: "Due date: Friday"."""
    fields = [(label, phrases) for label in sentence.labels if (phrases := _phrases(sentence, label, tokens))]
    known = [p for label, own in fields if label.is_the_schedules and label.opens_with(*own[0].span) for p in own]
    unknown = [own[0] for label, own in fields if label.field == "other" and _is_all(sentence, label, own[0])]
    fillers = [phrase for phrase in unknown if _fills(phrase, joined(known))]
    return known + [p for p in fillers if not any(p.clashes(other) for other in fillers)]


def _fills(phrase: Phrase, given: Phrase) -> bool:
    """Hours or days that only narrow a repetition may as well be left out of it: "Quiet hours: 23:00-07:00"."""
    if phrase.only_limits:
        return phrase.has(parts.Shift) or not _SAYS_SO.isdisjoint(phrase.parts)
    if phrase.repeats and not (phrase.beat or phrase.has(parts.DatePart | parts.Clock)):
        return False  # "Billing: monthly"
    needs_days = given.period > DAY and not (given.has(parts.DatePart) or phrase.has(parts.Months))
    lacks_days = phrase.is_dated and (needs_days or not given.is_dated or (phrase.repeats and given.has_a_start))
    lacks_hour = phrase.has(parts.Clock) and not given.is_timed
    return (lacks_days or lacks_hour) and not (phrase.looks_back or phrase.clashes(given))


def _is_all(sentence: Sentence, label: Label, phrase: Phrase) -> bool:
    """Of the field's value."""
    return phrase.start >= label.value and not _WORDS.search(
        masked(sentence.plain, [phrase.span]), label.value, label.end
    )


def _phrases(sentence: Sentence, label: Label, tokens: list[Token]) -> list[Phrase]:
    return find_phrases(sentence.plain, [token for token in tokens if label.start <= token.start < label.end])
