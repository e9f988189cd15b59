"""Time words that may be part of a title or an amount, as far as their spelling shows."""

import re
from collections.abc import Iterator

from sched_core.when.grammar.parts import Clock, DatePart, Day, Interval, Mark, Period, Token, Trust, Weekdays
from sched_core.when.grammar.scan.english.clocks import PERIODS
from sched_core.when.grammar.scan.scanner import Sentence

_CAPITALISED = r"[A-Z][A-Za-z'’]+"
_TITLE = re.compile(rf"\b(?!me |us )[a-z]+ ({_CAPITALISED}(?: {_CAPITALISED})+)")
_ENDS_IN_A_WORD = re.compile(r"\b(?!(?:me|us|in|the|an?|and) $)[a-z]+ $")
_AN_HONORIFIC = re.compile(r"(?<!the )(?<!my )\b(?:Dr|Mrs?|Ms)\.? $")  # "Dr. Sun"
_OF_THE_TASK = re.compile(r"(?![我你们请提叫])[\u4e00-\u9fff]|(?<=ly) [a-z]")


def find_titles(sentence: Sentence) -> Iterator[tuple[int, int]]:
    times = [token for token in sentence.tokens if token.trust is not Trust.NUMBER and type(token.part) is not Mark]
    for found in _TITLE.finditer(sentence.typed):
        start, end = map(sentence.position_of, found.span(1))
        if _is_a_title(sentence, start, end, [token for token in times if token.start < end and start < token.end]):
            yield start, end
    is_a_word = _is_a_loan if sentence.language == "zh" else _is_also_a_word
    yield from (token.span for token in times if is_a_word(sentence, token, times))


def _is_a_title(sentence: Sentence, start: int, end: int, inside: list[Token]) -> bool:
    """It has a capital that no time needs, and a word that is no time: "Saturday Night Live", "USA Today"."""
    spelt = (token for token in inside if not re.search(r"\d", sentence.plain[token.start : token.end]))
    if not any(isinstance(token.part, Clock | Period | Day | Interval) for token in spelt):
        return False
    first = inside[0]
    if first.start < start and not isinstance(first.part, Clock):
        return False  # "on Friday Night Bob is out"
    word_follows = inside[-1].end < end and sentence.plain[inside[-1].end] != "'"
    return word_follows or (start < first.start and (isinstance(first.part, Interval) or first.part == Day(0)))


def _is_also_a_word(sentence: Sentence, token: Token, times: list[Token]) -> bool:
    """As in "study for SAT", "put on sun cream", "about parents evening" and "set the heating at 20"."""
    before, after = sentence.plain[: token.start], sentence.plain[token.end :]
    typed, others = sentence.typed_between(*token.span), [each for each in times if each is not token]
    typed_before = sentence.typed[: sentence.origins[token.start]]
    if isinstance(token.part, Weekdays) and typed.istitle() and _AN_HONORIFIC.search(typed_before):
        return not re.match(r" (?:at )?\d", after)
    if not _ENDS_IN_A_WORD.search(before) or any(each.end == token.start - 1 for each in sentence.tokens):
        return False
    if typed in ("SAT", "SUN") and not sentence.typed.isupper():
        return not (any(isinstance(each.part, Weekdays) for each in others) or re.match(r" \d", after))
    if any(0 <= each.start - token.end <= 1 for each in others):
        return False
    if re.fullmatch("(?:on )?s(?:un|at)", typed):
        return re.match(" (?!to )[a-z]", after) is not None
    is_a_verse = re.fullmatch(r"\d\d?:\d[1-46-9]", typed) and re.search(f" {_CAPITALISED} $", typed_before)
    has_just_a_day = all(isinstance(each.part, DatePart) or each.part is Period.EVENING for each in others)
    is_a_setting = re.fullmatch("at (?:1[3-9]|2[0-4])", typed) and re.search(r"\b(?:the \w+|it) $", before)
    is_an_event = typed in PERIODS and not after and re.search(r"\babout \w+ $", before)
    return has_just_a_day and bool(is_a_setting or is_an_event or is_a_verse or re.match(r"at \d+-[A-Z]", typed))


def _is_a_loan(sentence: Sentence, token: Token, times: list[Token]) -> bool:
    """Among Chinese words, an English rhythm is mostly a report or a meeting: 交weekly, daily站会."""
    is_english = isinstance(token.part, Interval) and sentence.plain.endswith("ly", 0, token.end)
    if not is_english or re.match("的?(?:提醒|闹|叫)", sentence.plain[token.end :]):
        return False
    beside = (at for at in (token.start - 1, token.end) if at >= 0 and not any(t.start <= at < t.end for t in times))
    return any(_OF_THE_TASK.match(sentence.plain, at) for at in beside)
