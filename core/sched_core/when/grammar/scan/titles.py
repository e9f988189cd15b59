"""Time words that may be part of a title or an amount, as far as their spelling shows."""

import re
from collections.abc import Iterator

from sched_core.when.grammar.parts import Clock, Day, Interval, Mark, Period, Token, Trust, Weekdays
from sched_core.when.grammar.scan.scanner import Sentence

_CAPITALISED = r"[A-Z][A-Za-z'’]+"
_TITLE = re.compile(rf"\b(?!me |us )[a-z]+ ({_CAPITALISED}(?: {_CAPITALISED})+)")
_ALSO_A_WORD = re.compile("(?:on )?s(?:un|at)")
_AFTER_A_WORD = re.compile(r"[a-z] (?<!\bme )(?<!\bus )$")
_OF_THE_TASK = re.compile(r"(?![我你们请提叫])[\u4e00-\u9fff]")


def find_titles(sentence: Sentence) -> Iterator[tuple[int, int]]:
    times = [token for token in sentence.tokens if token.trust is not Trust.NUMBER and type(token.part) is not Mark]
    for found in _TITLE.finditer(sentence.typed):
        start, end = map(sentence.position_of, found.span(1))
        if _is_a_title(sentence, start, end, [token for token in times if token.start < end and start < token.end]):
            yield start, end
    is_a_word = _is_a_loan if sentence.language == "zh" else _is_also_a_word
    yield from ((token.start, token.end) for token in times if is_a_word(sentence, token, times))


def _is_a_title(sentence: Sentence, start: int, end: int, inside: list[Token]) -> bool:
    """It has a capital that no time needs, and a word that is no time: "Saturday Night Live", "USA Today"."""
    spelt = (token for token in inside if not re.search(r"\d", sentence.plain[token.start : token.end]))
    if not any(isinstance(token.part, Clock | Period | Day | Interval) for token in spelt):
        return False
    first = inside[0]
    if first.start < start and not isinstance(first.part, Clock):
        return False  # "on Friday Night Bob is out"
    return inside[-1].end < end or (start < first.start and (isinstance(first.part, Interval) or first.part == Day(0)))


def _is_also_a_word(sentence: Sentence, token: Token, times: list[Token]) -> bool:
    """As in "study for SAT", "put on sun cream" and "set the heating at 20"."""
    plain, typed = sentence.plain[token.start : token.end], sentence.typed_between(token.start, token.end)
    if not _AFTER_A_WORD.search(sentence.plain, 0, token.start):
        return False
    if _ALSO_A_WORD.fullmatch(plain) and typed.isupper() and not sentence.typed.isupper():
        return sum(isinstance(other.part, Weekdays) for other in times) == 1
    if any(0 <= token.start - other.end <= 1 or 0 <= other.start - token.end <= 1 for other in times):
        return False
    if _ALSO_A_WORD.fullmatch(plain):
        return re.match(" (?!to |and )[a-z]", sentence.plain[token.end :]) is not None
    return isinstance(token.part, Clock) and token.part.hour > 12 and re.fullmatch(r"at \d\d", plain) is not None


def _is_a_loan(sentence: Sentence, token: Token, times: list[Token]) -> bool:
    """Among Chinese words, an English rhythm is mostly a report or a meeting: 交weekly, daily站会."""
    if not (isinstance(token.part, Interval) and sentence.plain[token.start : token.end].endswith("ly")):
        return False
    beside = (at for at in (token.start - 1, token.end) if at >= 0 and not any(t.start <= at < t.end for t in times))
    return any(_OF_THE_TASK.match(sentence.plain, at) for at in beside)
