"""A day after "before" or "after" may itself be meant or not, so it is spelt out each way."""

import re
from dataclasses import replace
from itertools import takewhile

from sched_core.when.grammar import parts
from sched_core.when.grammar.cues import before_mark
from sched_core.when.grammar.parts import DatePart, Day, Mark, Shift, Token
from sched_core.when.grammar.readings import BOUNDS, OF_ONE_RUN
from sched_core.when.grammar.resolve.lists import A_DAY
from sched_core.when.grammar.select.choice import Choice
from sched_core.when.grammar.select.phrases import BLANK, Phrase, masked

_CYCLES = parts.ONE_WEEK, parts.ONE_MONTH, parts.ONE_YEAR
_OF_EACH_CYCLE = (*map(parts.Interval, _CYCLES), Mark.EVERY)  # 每月10号前
_SIDE = re.compile("(?P<before>before|[之以]?前)|after|[之以]?后")


def deadlines(text: str, choice: Choice) -> list[Choice]:
    return _as_due(text, choice) or _as_a_bound(text, choice) or [choice]


def _as_due(text: str, choice: Choice) -> list[Choice]:
    """What is due "before Friday" may be for Thursday, or for Friday itself."""
    mark = before_mark(text, choice.said, DatePart)
    rest = [token for token in choice.tokens if token is not mark]
    days = [token.part for token in rest if isinstance(token.part, A_DAY | Day)]
    is_one_day = len(days) == 1 and all(isinstance(t.part, OF_ONE_RUN) or t.part in _OF_EACH_CYCLE for t in rest)
    if not (mark and is_one_day) or days[0] in (Day(0), Day(1)) or choice.said.weekdays[1:] or choice.repeats:
        return []
    meanings = Shift(parts.ONE_DAY, -1), Mark.BY
    return [replace(choice, tokens=(replace(mark, part=meaning), *rest)) for meaning in meanings]


def _as_a_bound(text: str, choice: Choice) -> list[Choice]:
    """The date in 3月20号之前每天 ends the repetition, and that in "after March 20, every day" starts it."""
    marks = [token for token in choice.tokens if token.part in (Mark.BEFORE, Mark.BEHIND)]
    if len(marks) != 1 or not (side := _SIDE.fullmatch(text, *marks[0].span)):
        return []
    bound = _with_its_date(choice.tokens, marks[0])
    date = [token for token in bound.tokens if isinstance(token.part, DatePart)]
    rest = Phrase(token for token in choice.tokens if token not in bound.tokens)
    is_one_day = sum(isinstance(token.part, A_DAY | Day) for token in date) == 1 and not bound.repeats
    if not (is_one_day and rest.names_its_rounds) or rest.has(Shift) or bound.describes(text):
        return []
    # Beside some text it may pick out what to work on: "list the tickets opened before March 20", 20号前到期的.
    opens = BLANK.fullmatch(masked(text, (*choice.spans, *choice.frame.cuts)), 0, max(bound.start, rest.start))
    if not opens or (marks[0].part is Mark.BEHIND and rest.start < bound.start):
        return []
    mark, sign = (Mark.UNTIL, -1) if side["before"] else (Mark.FROM, 1)
    ways = ([replace(marks[0], part=part) for part in way] for way in ((mark, Shift(parts.ONE_DAY, sign)), (mark,)))
    return [replace(choice, tokens=(*rest.tokens, *way, *date)) for way in ways]


def _with_its_date(tokens: tuple[Token, ...], mark: Token) -> Phrase:
    """The words from "before" to the end of its date, or from the start of the date, or its 从, to 之前."""
    at = tokens.index(mark)
    if mark.part is Mark.BEFORE:
        return Phrase((mark, *takewhile(lambda token: isinstance(token.part, DatePart), tokens[at + 1 :])))
    date = takewhile(lambda token: isinstance(token.part, DatePart) or token.part in BOUNDS, reversed(tokens[:at]))
    return Phrase((*reversed([*date]), mark))
