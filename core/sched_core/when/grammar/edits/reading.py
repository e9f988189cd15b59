"""The first wording that fits an edit is taken. If none does, it is a sentence, whose text is the task's."""

import re
from dataclasses import replace
from datetime import date
from typing import Literal
from zoneinfo import ZoneInfo

from sched_core.model.schedule import Schedule
from sched_core.when.changing import Given, day_fields, next_day, repeats
from sched_core.when.days import FESTIVALS, Festival, LunarDate
from sched_core.when.grammar import parts, steps
from sched_core.when.grammar.edits.edit import Edit, Times
from sched_core.when.grammar.edits.wordings import bare_span, fitting, is_of_the_change
from sched_core.when.grammar.resolve.context import Context
from sched_core.when.grammar.scan.english.words import SUBJECT
from sched_core.when.grammar.scan.scanner import OPAQUE, Sentence
from sched_core.when.grammar.select.layout import EVERY
from sched_core.when.grammar.select.leftovers import EDGES
from sched_core.when.grammar.select.phrases import Phrase, masked, within
from sched_core.when.lunar import YEARS
from sched_core.when.reading import Reading, Reason, Refusal
from sched_core.when.wall import wall_time

_ONCE_MORE = re.compile("再(?:提醒|叫)我?一[次遍]|remind me (?:again|once more)")
_INSTEAD = re.compile(r"(?i),? instead(?:,? please)?[.!]*$")  # it speaks of the edit, and is no part of the new text
# Words that lead up to the new time, deny, compare or point back at the task: "ease off to", "less often", "do it".
_A_REMARK = re.compile(
    r"(?:\b(?:to|with|about|now|often|it)|n't \w+|[低少短高长慢]到|频繁|这个时间)$|^[不别没]|[,，]改| to to "
)
_NO_TASK = re.compile(
    r"^(?:the|my|our) [a-z ]+ (?:is|are|was|has been) [a-z ]*§+\.?$|^§+ (?:for (?!each|every)|so |as |since )"
    r"|^§+ (?:is|does|wo)n'?t |^§+ is |^[^§,]+[定订]在§+[了。]*$|§(?:才|就[够行好可])"
)
_A_REASON = re.compile(
    rf",? (?:because|since(?= {SUBJECT})) (?!.* also )[^,;.]+\.?$|,?因为[^,;。改加]+。?$|^因为[^,;。]+,(?:所以)?"
)
_THIS_ONCE = re.compile(r"\b(?:once|th(?:is|at)|next|only|just)\b|[这那下本]一?[次回]|暂时")
_NEW_AND_FULL_MOON = (1, 15)  # the days that are kept each lunar month


def read(text: str, now: float, tz: str, given: Given) -> Reading:
    sentence = Sentence.of(text)
    context = _context(sentence, now, tz, given)
    reading = _changed(sentence, context) or _with_text(Sentence.of(_INSTEAD.sub("", text)), now, tz, given)
    if not (given.old and given.old.at and (new := reading.schedule).cron):
        return reading
    day, first = context.day_of(given.old.at), next_day(new, now)
    if rule := _lunar_round(first if abs(first - day).days == 1 else day, Times(text), context):  # as for 晚上12点
        daily = tuple(f"{each.removesuffix(day_fields(each))}* * *" for each in new.cron)
        lunar = replace(reading, schedule=replace(new, cron=daily, days=(str(rule),)))
        raise Refusal(Reason.WHICH_CALENDAR).as_error(text, sentence.language, (reading, lunar))
    return reading


def read_change(text: str, now: float, tz: str, given: Given) -> Reading | None:
    """Only if no word of it is left over as text."""
    sentence = Sentence.of(text)
    return _changed(sentence, _context(sentence, now, tz, given))


def _context(sentence: Sentence, now: float, tz: str, given: Given) -> Context:
    zone = ZoneInfo(tz)
    return Context(now, wall_time(now, zone).date(), zone, sentence.language, given=given)


def _lunar_round(day: date, times: Times, context: Context) -> Festival | LunarDate | None:
    """A one-off does not record its calendar, so a day that starts to repeat may have been given by the lunar one."""
    lengths = [part.length for part in times.parts if isinstance(part, parts.Interval)]
    if lengths not in ([parts.ONE_YEAR], [parts.ONE_MONTH]) or times.has(parts.DatePart) or day.year not in YEARS:
        return None
    if re.search("[公阳]历", times.words):
        return None
    lunar = LunarDate.of(day) if context.language == "zh" else None
    if lengths == [parts.ONE_MONTH]:
        return LunarDate(None, lunar.day) if lunar and lunar.day in _NEW_AND_FULL_MOON else None
    return next((each for each in map(Festival, FESTIVALS) if each.holds(day, None)), lunar)


def _changed(sentence: Sentence, context: Context) -> Reading | None:
    assert context.given.old
    sentence = _less_its_reason(sentence, context.given.old)
    edit = Edit(sentence.typed_between(*bare_span(sentence)), replace(context.given.old, tz=context.zone.key), context)
    try:
        for change, times in fitting(sentence):
            is_proposed = change is Edit.put and edit.words != sentence.typed  # "how about 15 minutes"
            if schedule := edit.make(*times) if is_proposed else change(edit, *times):
                return Reading(schedule, notes=tuple(edit.context.notes))
    except Refusal as refusal:
        raise refusal.as_error(sentence.typed, sentence.language) from None
    return None


def _less_its_reason(sentence: Sentence, old: Schedule) -> Sentence:
    """A reason that names a day may ask to move only that run: "10am because I am out on Friday"."""
    if not (reason := _A_REASON.search(sentence.plain)):
        return sentence
    span = (0, reason.start()) if reason.start() else (reason.end(), len(sentence.plain))
    change = Sentence.of(sentence.typed_between(*span))
    times = within(sentence.tokens, *reason.span())
    is_for_now = times.is_dated or times.has(parts.Limit | parts.Period) or _THIS_ONCE.search(reason[0])
    if repeats(old) and is_for_now and any(fitting(change)):
        raise Refusal(Reason.ONE_RUN).as_error(sentence.typed, sentence.language)
    return change


def _with_text(sentence: Sentence, now: float, tz: str, given: Given) -> Reading:
    text, reading = sentence.typed, steps.read_scanned(sentence, now, tz, given=given)
    start, end = bare_span(Sentence.of(reading.text))
    reading = reading if start < end else replace(reading, text="")  # a courtesy is no new text
    said = Phrase(sentence.tokens)
    is_just_new_text = reading.schedule == given.old and not reading.reminder
    is_a_time = is_just_new_text and Times(reading.text.rstrip("吧。.")).ends_in_a_time and not said.repeats
    is_one_more = _ONCE_MORE.search(sentence.plain) and said.is_timed and not (reading.text or said.repeats)
    is_one_more = is_one_more or (sentence.plain.startswith("再") and said.has(parts.Lasting))  # 再提醒3天
    may_add = is_one_more and given.old and repeats(given.old)
    if is_a_time or may_add or (not reading.reminder and is_of_the_change(reading.text)):
        raise Refusal(Reason.NO_SUCH_CHANGE).as_error(text, sentence.language)  # part of it would be text, or be lost
    if _has_a_doubtful_text(sentence, reading, given):
        raise Refusal(Reason.LEFT_OVER).as_error(reading.text, sentence.language, (reading,))
    return reading


def _has_a_doubtful_text(sentence: Sentence, reading: Reading, given: Given) -> bool:
    """No table knows each way to say "turn it off on Sundays". A real text follows its hour or a whole schedule."""
    text, said = reading.text, Phrase(sentence.tokens)
    if not text or reading.reminder or given.is_casual or OPAQUE.fullmatch(text):
        return False
    if len(text) == 1 or _is_about_the_change(sentence):
        return True
    opening = Times(sentence.typed.removesuffix(text).rstrip(EDGES))
    if opening.is_whole and opening.is_timed:
        return False
    is_whole = said.is_whole or any(sentence.plain.startswith(EVERY, token.start) for token in said.tokens)
    return _A_REMARK.search(text.lower()) is not None or bool(given.old and repeats(given.old) and not is_whole)


def _is_about_the_change(sentence: Sentence) -> bool:
    """By its grammar: "the meeting is confirmed for | 4pm", "an hour later | for both", 太吵了，| 每周 | 就够了."""
    outline = masked(sentence.plain, [token.span for token in sentence.tokens], "§")
    return _NO_TASK.search(re.sub("§ (?=§)", "§", outline)) is not None


def amendment_in(text: str, *, is_the_new_time: bool) -> Literal["runs", "bound"] | None:
    """What the words amend, if they add runs, take some away for good or bound them.

    If they are known to be the new time, a range or a list counts too: "10am to 4pm" moves nothing from 10 to 4.
    """
    for change, found in fitting(Sentence.of(text)):
        if not found:
            return None  # "the next day" only moves it
        times = found[0]
        kinds, marks = [*map(type, times.parts)], {*times.parts}
        is_one_run = times.has(parts.Clock) and times.has(parts.DatePart) and not times.repeats
        match change:
            case Edit.add:
                return None if times.has(parts.Lasting | parts.Shift) else "runs"  # "add 10 minutes" is no run
            case Edit.some_later | Edit.some_earlier if times.repeats and times.has(parts.Weekdays):
                return "runs"
            case Edit.remove:
                is_for_a_while = times.has(parts.Lasting) or (times.lists_hours and parts.Mark.EVERY not in marks)
                is_lasting = (times.repeats and not is_for_a_while) or text.lower().startswith("except")
                return "runs" if is_lasting and times.has(parts.DatePart) and not times.is_one_day else None
            case Edit.start | Edit.end:
                return "bound" if times.is_dated and not (is_one_run or text.startswith("end of")) else None
            case Edit.put if times.has_an_exception:
                return "runs" if times.has(parts.DatePart) and not times.is_one_day else None
            case Edit.put if parts.Mark.UNTIL in marks:
                return "bound"
            case Edit.put if parts.Mark.TO in marks or max(kinds.count(parts.Clock), kinds.count(parts.Weekdays)) > 1:
                return "runs" if is_the_new_time and not is_one_run else None
            case Edit.put if times.parts[0] is parts.Mark.FROM and not is_one_run:
                return "bound" if times.is_dated or is_the_new_time else None
    return None
