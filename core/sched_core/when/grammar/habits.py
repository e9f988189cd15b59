"""A schedule with no repetition of its own may be meant as a habit. These are the signs that make it a question."""

import re
from itertools import pairwise, takewhile

from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Clock, Mark, Token
from sched_core.when.grammar.scan.labels import fields_used
from sched_core.when.grammar.scan.scanner import Sentence
from sched_core.when.grammar.select.choice import Choice
from sched_core.when.grammar.select.english import REPEATING
from sched_core.when.grammar.select.layout import REPORTS
from sched_core.when.grammar.select.phrases import PUNCTUATION, masked

# Anywhere in the sentence.
_ALWAYS = re.compile(
    r"\b(?:always|keep) (?:remind|go off|ring)|\bfrom now on\b|going forward|(?:^|,)[以今]后.{0,12}都"
    rf"|\bcalendar as (?:an? )?(?:{REPEATING})"
)
# In the text, which the frame is no part of.
_AGAIN = re.compile(
    r"(?:\b(?:repeat(?:ing|s)?(?: it)?|recurring)|(?<!不要)重复)\W*$"
    r"|\ba re(?:curring|peating|gular (?:alarm|remind))|重复[的事]"
)
_AN_ENTRY = re.compile(" +(?:recurring|repeating|weekly) ")  # "set up a | weekly meeting"
# At the sentence's start, and right before its time.
_A_SERIES = re.compile(r"re(?:curring|peating)\b|(?:\w+ an? )?(?:regular|standing|routine) (?:reminder|alarm)\b|一到")
_USUALLY = re.compile("(?:^|[,我])(?:[以今往]后|平时|[平日经时通]常|[定长]期|这(?:阵子|段时间)|固定)$")
# These are done each day, so they count only beside a time with no day.
_A_DOSE = re.compile(
    r"\b(?:\d+|one|two|three|four)(?: [a-z]+){1,3}(?: a | per |/)day\W*$"
    r"|(?:一[天日][一两二三\d][^十百千万\d]|\d[^\d,元块]/[天日])(?:,|$)"
)
_A_ROUTINE = re.compile(r'(?<![“「《"])每日|^(?:add|create|set up) an? (?:[a-z]+ )?routine\b(?! (?!at )[a-z])')
_A_RHYTHM = re.compile(r"\b(?:every|(?:dai|night|week|month)ly)\b|每")  # in a form's title
_A_NEW_THING = re.compile(r"(?<!\bon |\bis )\ban? (?:[a-z]+ )?$|\bme (?:my|the) $")
_DAYS_NEEDED: dict[parts.Length, list[type]] = {
    parts.ONE_DAY: [],
    parts.ONE_WEEK: [parts.Weekdays],
    parts.ONE_MONTH: [parts.MonthDays],
    parts.ONE_YEAR: [parts.Months, parts.MonthDays],
}


def may_be_a_habit(sentence: Sentence, choice: Choice) -> bool:
    text, said, frame = sentence.plain, choice.said, choice.frame
    if said.repeats:
        return False
    unframed = masked(text, frame.cuts)
    wordless = masked(unframed, choice.spans)
    is_open = said.has(Clock | parts.Period) and (said.has_a_start or not said.is_dated)
    signs = (
        any(label.field == "rhythm" for label in fields_used(sentence.labels, choice.spans)),
        any(label.field == "name" and _A_RHYTHM.search(text, label.value, label.end) for label in sentence.labels),
        _ALWAYS.search(text),
        _AGAIN.search(unframed),
        not frame.lead and _AN_ENTRY.match(unframed),
        not said.has(parts.Day | parts.Offset | parts.Relative) and _A_SERIES.match(text),
        _USUALLY.search(text, 0, choice.spans[0][0]),
        frame.reminder and _has_a_first_day(choice.tokens),
        is_open and _starts_on_a_day(choice, wordless),
        is_open and _A_DOSE.search(wordless.rstrip()),
        # After 提醒我, 每日简报 only says what to do that once.
        is_open and _A_ROUTINE.search(unframed, 0, frame.head if frame.reminder else len(text)),
    )
    return any(signs)


def _has_a_first_day(tokens: tuple[Token, ...]) -> bool:
    """As 明天开始6点 has."""
    triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
    return any(
        isinstance(a.part, parts.DatePart) and b.part is Mark.ONWARDS and b.end == c.start for a, b, c in triples
    )


def _starts_on_a_day(choice: Choice, wordless: str) -> bool:
    """As the request does in "remind me at 7am starting Monday to run". After other words an event may start."""
    said, frame = choice.said, choice.frame
    if Mark.TO in said.parts or said.has(parts.Offset | parts.Shift | parts.Limit):
        return False
    starts = [a.start for a, b in pairwise(choice.tokens) if a.part is Mark.FROM and isinstance(b.part, parts.DatePart)]
    if not starts or not (frame.span or wordless.strip(PUNCTUATION)):
        return False
    opens = not wordless[: starts[0]].strip(PUNCTUATION)
    if frame.span and starts[0] < frame.span[1] and (opens or frame.head < starts[0]):
        return True
    # Right before its hour, it may start one thing: "from Friday 6pm freeze deploys", 从明天9点开始迁移.
    hours = (token.start for token in choice.tokens if isinstance(token.part, Clock) and token.start > starts[0])
    if any(not wordless[starts[0] : hour].strip() for hour in hours):
        return _has_a_first_day(choice.tokens)
    return opens or (frame.head < starts[0] and frame.lead == "to")


def rhythm_in_a_name(text: str, choice: Choice) -> Token | None:
    """In "give me a daily briefing at 7am" it may be the schedule's, which names just what such a rhythm needs."""
    said = choice.said
    own = takewhile(lambda part: part is not Mark.FROM, said.parts)  # a start is not its day
    days = [type(part) for part in own if isinstance(part, parts.DatePart | parts.Offset | parts.Shift)]
    for token in () if said.repeats or choice.frame.lead else choice.unused:
        is_new = _A_NEW_THING.search(text, 0, token.start) and not REPORTS.search(text, 0, token.start)
        is_new = is_new or (text[: token.start] in ("", "我") and text.startswith("的", token.end))  # 每月的房贷15号还
        if is_new and isinstance(token.part, parts.Interval) and _DAYS_NEEDED.get(token.part.length) == days:
            return token
    return None
