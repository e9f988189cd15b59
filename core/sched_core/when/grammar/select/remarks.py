"""Words that stay in the text, but may have been meant for the schedule. They get a note, where others are refused."""

import re

from sched_core.model.duration import DAY
from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Clock, Day, Lasting
from sched_core.when.grammar.scan.english.words import TIME_OF_YEAR
from sched_core.when.grammar.scan.scanner import Sentence, unquoted
from sched_core.when.grammar.select.choice import Choice
from sched_core.when.grammar.select.grouping import find_phrases
from sched_core.when.grammar.select.layout import GOVERNS
from sched_core.when.grammar.select.leftovers import EDGES, MANY, PROSE, PUNCTUATED, WORD, Leftovers, TextClause
from sched_core.when.grammar.select.phrases import BLANK, Phrase, masked

_A_TOTAL = re.compile(
    rf"(?:\b(?:for|at most|max) {MANY} [a-z]+s|(?<!are )\b{MANY} (?:(?:[a-z]+s )?left|more(?: of them)?)"
    rf"|(?:(?<=,)最多|一共|总共|(?<=,)共|还剩|还有(?=.{{1,3}}[次期节针回]))[^,]{{0,2}}?[\d两三四五六七八九十]+[^,]{{1,2}})\W*$"
)
_A_SEASON_OR_YEAR = re.compile(
    rf"\b(?:(?:all|this|in|over|during|through(?:out)?)(?: the| this)? {TIME_OF_YEAR}(?: long)?|for 20\d\d)\W*$"
)
_TIED = re.compile(r"\b(?:by|before|due|for|about|of|to) \||的\||\|之?前")
_STATES = (" is ", " be ", "是", "为")
_LOOSE = Day | parts.Relative | parts.Period | parts.Vague | parts.Interval | parts.Mark


def closing_remark(sentence: Sentence, choice: Choice) -> str:
    """A further clause whose time stays text, though it may be the schedule's: "quiet hours are 10pm to 8am"."""
    if words := _unread_end(sentence, choice) or _last_day(sentence, choice):
        return words
    if sentence.is_a_form or not choice.unused:
        return ""
    leftovers = Leftovers(sentence, choice)
    text, further = leftovers.text, [clause for clause in leftovers.clauses() if clause.end > choice.spans[0][0]][1:]
    last = next((clause for clause in reversed(further) if clause.set_off), None)
    if not last:
        return _second_entry(leftovers) or _other_days(leftovers)
    for clause in (each for each in further if each.set_off and each.start >= choice.spans[-1][1]):
        if _is_an_entry(leftovers, clause) or (clause is last and _says_when(leftovers, clause)):
            end = PUNCTUATED.search(text, clause.times.end)
            return sentence.typed_between(clause.start, end.start() if end else len(text)).strip(EDGES)
    return ""


def _is_an_entry(leftovers: Leftovers, clause: TextClause) -> bool:
    """In a day's plan each clause opens with its own hour: "9am gym, 11am dentist, then lunch"."""
    hours = [token for token in clause.times.tokens if isinstance(token.part, Clock)]
    is_an_hour = any(token.trust is not parts.Trust.NUMBER for token in hours)
    return is_an_hour and BLANK.fullmatch(leftovers.text, clause.start, clause.times.start) is not None


def _says_when(leftovers: Leftovers, clause: TextClause) -> bool:
    """Not so in "room 12", nor in "and plan next week"."""
    if leftovers.is_for_the_agent(clause):
        return False
    for token in clause.times.tokens:
        is_sure = token.trust is parts.Trust.FIRM or isinstance(token.part, parts.DatePart)
        is_work = clause.words >= PROSE and isinstance(token.part, _LOOSE)
        if (is_sure or leftovers.text.endswith(_STATES, 0, token.start)) and not is_work:
            return True
    return False


def _unread_end(sentence: Sentence, choice: Choice) -> str:
    """After a repetition with no end, "for 6 lessons" may be meant to count its runs, and "all winter" to end them."""
    said = choice.said
    if not said.repeats or said.has(parts.Limit | Lasting) or parts.Mark.UNTIL in said.parts:
        return ""
    times = [token.span for token in sentence.tokens if token.trust is not parts.Trust.NUMBER]
    text = unquoted(sentence.plain)
    found = _A_TOTAL.search(masked(text, times, "§")) or _A_SEASON_OR_YEAR.search(text)
    return sentence.typed_between(*found.span()).strip(EDGES) if found else ""


def _last_day(sentence: Sentence, choice: Choice) -> str:
    """After an hour alone, an end may be meant to repeat it: "remind me at 9pm to take them until Friday"."""
    if not choice.frame.reminder or choice.said.is_dated or not choice.said.has(Clock):
        return ""
    phrases = find_phrases(sentence.plain, list(choice.unused))
    ends = (phrase for phrase in phrases if phrase.parts[0] is parts.Mark.UNTIL and phrase.has(parts.DatePart))
    return next((sentence.typed_between(*end.span) for end in ends if BLANK.fullmatch(sentence.plain, end.end)), "")


def _other_days(leftovers: Leftovers) -> str:
    """Days that do not come round with a reminder may be meant to bound it: 每天提醒我吃药，医生说吃五天."""
    schedule = leftovers.schedule
    if not (leftovers.frame.reminder and schedule.repeats):
        return ""
    for token in leftovers.times:
        match token.part:
            case Lasting(length):
                is_other = length.rough_seconds > max(schedule.period, DAY)
            case parts.Months():
                is_other = not schedule.has(parts.Months)
            case parts.MonthDays():
                is_other = schedule.period <= 7 * DAY
            case _:
                is_other = isinstance(token.part, parts.Weekdays) and schedule.period <= DAY
        if not is_other:
            continue
        rest = leftovers.unframed[token.end :]
        is_in_a_name = token.trust is not parts.Trust.FIRM and re.match(" [a-z]", rest)
        is_in_a_name = is_in_a_name or re.fullmatch("[^ -~停]", rest)  # 工作日记
        is_tied = _TIED.search(f"{leftovers.text[: token.start]}|{leftovers.text[token.end :]}")
        if not (is_in_a_name or is_tied):
            phrases = find_phrases(leftovers.sentence.plain, list(leftovers.choice.unused))
            own = next((phrase.span for phrase in phrases if token in phrase.tokens), token.span)
            return leftovers.sentence.typed_between(*own)
    return ""


def _second_entry(leftovers: Leftovers) -> str:
    """With no punctuation, a time like the first may start another: "9am gym 5pm swim", 周一健身周三游泳."""
    kind, after = type(leftovers.schedule.parts[-1]), leftovers.schedule.end
    if kind not in (Clock, parts.Weekdays) or leftovers.frame.span:
        return ""
    for token in (each for each in leftovers.times if isinstance(each.part, kind)):
        deeds = (leftovers.unframed[after : token.start], leftovers.unframed[token.end :])
        is_tied = GOVERNS.search(leftovers.text, 0, token.start) or (
            kind is Clock and Phrase([token]).is_noun(leftovers.text)
        )
        is_between = all(0 < len(WORD.findall(deed)) <= 2 for deed in deeds)
        if is_between and not is_tied:
            return leftovers.sentence.typed_between(token.start, len(leftovers.text)).strip(EDGES)
    return ""
