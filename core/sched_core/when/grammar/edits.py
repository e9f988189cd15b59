"""The wording of an edit: "also Saturday", "an hour later", 把8点改到9点.

A wording counts only if all its other words are times. Anything else is read as a sentence, whose text is the task's.
"""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from sched_core.model.duration import DAY
from sched_core.model.errors import BadInput
from sched_core.model.language import language_of
from sched_core.model.schedule import Schedule
from sched_core.when.changing import Given, beat_of, day_fields, days_apart, next_day, repeats, starting, times_of_day
from sched_core.when.days import FESTIVALS, Festival, LunarDate, parse_days
from sched_core.when.grammar import parts, steps
from sched_core.when.grammar.resolve.changes import NIGHT_MOVE
from sched_core.when.grammar.resolve.clocks import bind_periods, is_within
from sched_core.when.grammar.resolve.context import Context, month_start
from sched_core.when.grammar.resolve.runs import Run, moved, runs_of, with_runs
from sched_core.when.grammar.scan.english.words import TOMORROW
from sched_core.when.grammar.scan.scanner import Sentence
from sched_core.when.grammar.select import chinese, english
from sched_core.when.grammar.select.grouping import GLUE
from sched_core.when.grammar.select.phrases import Phrase, masked
from sched_core.when.lunar import YEARS
from sched_core.when.reading import Note, Reading, Reason, Refusal, TwoReadings
from sched_core.when.wall import wall_time

_Change = Callable[..., Schedule | None]
_FEW_DAYS = 3
_NEW_AND_FULL_MOON = (1, 15)  # the days that are kept each lunar month
_RUNS = parts.DatePart | parts.TimePart | parts.Interval | parts.Offset | parts.Either
_LINKS = (parts.Mark.EVERY, parts.Mark.TO, parts.Mark.FILLER)
_VERDICT = " (?:works(?: better| best)?|(?:is|would be) (?:better|best|fine|good))|(?:比较|更)(?:好|合适)|就[好行]"
_COURTESY = re.compile(
    rf"(?:(?:please|{english.SORRY}|ok|can you|can we|let's|i'd like it to),? |(?:no|too (?:early|late)), "
    r"|(?:oops,? )?wrong (?:day|date|time), |(?:yes,? )?but (?=only|just|.* only$)"
    rf"|(?:太[早晚]了|(?:时间|日期)?(?:{chinese.SORRY})),?是?|请|帮我|麻烦|还是|[以今]后都?)*"
    rf"(.*?)(?:,? (?:please|instead|though|from now on)|{_VERDICT}|[吧了])*[.!?。]*",
    re.DOTALL,
)


def read(text: str, now: float, tz: str, given: Given) -> Reading:
    sentence = Sentence.of(text)
    context = _context(sentence, now, tz, given)
    reading = _changed(sentence, context) or _with_text(sentence, now, tz, given)
    if not (given.old and given.old.at and (new := reading.schedule).cron):
        return reading
    day, first = context.day_of(given.old.at), next_day(new, now)
    if rule := _lunar_round(first if abs(first - day).days == 1 else day, _Times(text), context):  # as for 晚上12点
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


def _lunar_round(day: date, times: "_Times", context: Context) -> Festival | LunarDate | None:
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
    edit = _Edit(sentence.typed_between(*_bare(sentence)), replace(context.given.old, tz=context.zone.key), context)
    try:
        for change, times in _fitting(sentence):
            if schedule := change(edit, *times):
                return Reading(schedule, notes=tuple(edit.context.notes))
    except Refusal as refusal:
        raise refusal.as_error(sentence.typed, sentence.language) from None
    return None


def _with_text(sentence: Sentence, now: float, tz: str, given: Given) -> Reading:
    text, reading = sentence.typed, steps.read_scanned(sentence, now, tz, given=given)
    is_just_new_text = reading.schedule == given.old and not reading.reminder
    if is_just_new_text and _Times(reading.text.rstrip("吧。.")).ends_in_a_time and not _Times(text).repeats:
        raise Refusal(Reason.NO_SUCH_CHANGE).as_error(text, sentence.language)  # the new time would become its text
    return reading


def amendment_in(text: str, *, is_the_new_time: bool) -> Literal["runs", "bound"] | None:
    """What the words amend, if they add runs, take some away for good or bound them.

    If they are known to be the new time, a range or a list counts too: "10am to 4pm" moves nothing from 10 to 4.
    """
    for change, (times, *_) in _fitting(Sentence.of(text)):
        kinds, marks = [*map(type, times.parts)], {*times.parts}
        is_one_run = times.has(parts.Clock) and times.has(parts.DatePart) and not times.repeats
        match change:
            case _Edit.add:
                return None if times.has(parts.Lasting | parts.Shift) else "runs"  # "add 10 minutes" is no run
            case _Edit.remove:
                is_for_a_while = times.has(parts.Lasting) or (times.lists_hours and parts.Mark.EVERY not in marks)
                is_lasting = (times.repeats and not is_for_a_while) or text.lower().startswith("except")
                return "runs" if is_lasting and times.has(parts.DatePart) and not times.is_one_day else None
            case _Edit.start | _Edit.end:
                return "bound" if times.is_dated and not (is_one_run or text.startswith("end of")) else None
            case _Edit.put if marks & {parts.Mark.EXCEPT, parts.Mark.EXCEPTED}:
                return "runs" if times.has(parts.DatePart) and not times.is_one_day else None
            case _Edit.put if parts.Mark.UNTIL in marks:
                return "bound"
            case _Edit.put if parts.Mark.TO in marks or max(kinds.count(parts.Clock), kinds.count(parts.Weekdays)) > 1:
                return "runs" if is_the_new_time and not is_one_run else None
            case _Edit.put if times.parts[0] is parts.Mark.FROM and not is_one_run:
                return "bound" if times.is_dated or is_the_new_time else None
    return None


def _bare(sentence: Sentence) -> tuple[int, int]:
    found = _COURTESY.fullmatch(sentence.plain)
    assert found  # it matches any words
    return found.span(1)


def _fitting(sentence: Sentence) -> Iterator[tuple[_Change, list["_Times"]]]:
    bare = _bare(sentence)
    for wording, change in _WORDINGS:
        if found := re.compile(wording).fullmatch(sentence.plain, *bare):
            spans = (found.span(group) for group, words in enumerate(found.groups(), 1) if words)
            times = [_Times(sentence.typed_between(*span)) for span in spans]
            if all(each.is_whole for each in times):
                yield change, times


class _Times(Phrase):
    """The words of an edit that stand where its wording has a time."""

    def __init__(self, words: str) -> None:
        self.words = f"at {words}" if words.isdecimal() else words
        sentence = Sentence.of(self.words)
        super().__init__(sentence.tokens)
        others = masked(sentence.plain, [(token.start, token.end) for token in self.tokens])
        self.is_whole = bool(self.tokens) and all(map(GLUE.fullmatch, others.split()))
        is_coming = any(part.coming for part in self.parts if isinstance(part, parts.Weekdays))
        self.is_one_day = is_coming or self.has(parts.Day | parts.Relative | parts.Offset)
        self.ends_in_a_time = self.is_timed and self.end == len(sentence.plain)
        days, periods = (len({p for p in self.parts if isinstance(p, kind)}) for kind in (parts.Weekdays, parts.Period))
        self.lists_hours = min(days, periods) > 1  # "Friday morning and Saturday evening"
        self.has_comma = "," in sentence.plain
        self.is_plain = all(isinstance(part, _RUNS) or part in _LINKS for part in self.parts)  # with no bound or zone

    def is_just(self, kind: type) -> bool:
        return [type(part) for part in self.parts] == [kind]

    def after(self, english: str, chinese: str) -> str:
        return f"{chinese}{self.words}" if language_of(self.words) == "zh" else f"{english} {self.words}"


@dataclass(frozen=True)
class _Edit:
    """Each change is given the times in its wording. It returns None if they show that another wording is meant."""

    words: str
    old: Schedule
    context: Context

    def put(self, times: _Times) -> Schedule:
        if self.old.at and times.has(parts.WorkingDay | parts.Offset) and "later" in times.words.lower():
            return self._read(times.words, now=max(self.old.at, self.context.now))
        new = self._read_day(times)
        nearer = None if times.is_dated else self._across_midnight(new, NIGHT_MOVE)
        if other := self._on_those_days_alone(times, new) or self._by_the_moon(times) or nearer:
            readings = Reading(other), Reading(new)
            raise Refusal(Reason.TWO_READINGS).as_error(times.words, self.context.language, readings)
        return new

    def make(self, times: _Times) -> Schedule:
        """After "make it", a length is an interval's new one."""
        if times.is_just(parts.Lasting) and (self.old.every or beat_of(self.old)):
            return self._read(times.after("every", "每"))
        return self.put(times)

    def only(self, times: _Times) -> Schedule:
        if repeats(self.old) and times.is_one_day and times.has(parts.Clock):
            raise Refusal(Reason.ONE_RUN)
        return self._read(times.words)

    def put_off(self, times: _Times, sign: int = 1) -> Schedule:
        """The new time must lie on the side that the verb names."""
        if repeats(self.old) and times.has(parts.DatePart | parts.Offset):
            raise Refusal(Reason.ONE_RUN)
        new, due = self._read(times.words), self.old.at
        if due and new.at and new.at <= due and sign > 0 and not times.has(parts.Day | parts.Relative | parts.Months):
            new = self._read(times.words, now=due) if times.is_dated else new  # the Monday after it
        elif due and sign < 0 and times.has(parts.Weekdays) and not times.has(parts.Relative):
            new = self._read(times.words, now=max(due - 7 * DAY, self.context.now))
        elif due and new.at and new.at > due and sign < 0 and times.is_just(parts.MonthDays):
            new = self._read(times.words, replace(self.old, at=self.context.moved(due, parts.ONE_MONTH, -1)))
        if due and new.at and (new.at - due) * sign < 0 and not times.is_dated:  # it was kept to its night
            at = self.context.moved(new.at, parts.ONE_DAY, sign)
            is_that_day = at > self.context.now and self.context.day_of(at) == self.context.day_of(due)
            new = replace(new, at=at) if is_that_day else new
        step = new.at - due if due and new.at else self._step_to(new)
        if step * sign < 0 or (due and new.at == due):
            raise Refusal(Reason.NO_SUCH_CHANGE)
        return self._across_midnight(new, DAY) or new

    def bring_forward(self, times: _Times) -> Schedule:
        return self.put_off(times, -1)

    def start(self, times: _Times) -> Schedule | None:
        if not times.is_plain or times.repeats:
            return None
        return self._read_day(_Times(times.after("from", "从")) if self._may_bound(times) else times)

    def end(self, times: _Times) -> Schedule | None:
        is_one = times.is_plain and not times.repeats and parts.Mark.TO not in times.parts
        return self._read_day(_Times(times.after("until", "直到"))) if is_one and self._may_bound(times) else None

    def later(self, times: _Times, sign: int = 1) -> Schedule | None:
        match times.parts:
            case [parts.Lasting(length)]:
                if repeats(self.old):
                    self.context.note(Note.EVERY_RUN)
                new, start = moved(self.old, length, sign, self.context), self.context.given.start
                return starting(new, start) if start and new.every else new
        return None

    def longer(self, times: _Times) -> Schedule | None:
        """On a repetition, "3 more days" may move its end, or put its runs off."""
        if repeats(self.old) and times.is_just(parts.Lasting):
            raise Refusal(Reason.NO_SUCH_CHANGE)
        return self.later(times)

    def earlier(self, times: _Times) -> Schedule | None:
        return self.later(times, -1)

    def add(self, times: _Times) -> Schedule:
        runs, new = runs_of(self.old), self._part(times)
        if not times.is_plain or runs_of(new) <= runs:
            raise Refusal(Reason.NO_SUCH_CHANGE)
        return self._joined(runs, new)

    def remove(self, times: _Times) -> Schedule:
        """Whatever reads as a sentence is one: 工作日，周三除外 removes Wednesday alone."""
        if times.parts[0] is parts.Mark.TO and times.has(parts.Weekdays):
            raise Refusal(Reason.TWO_READINGS)  # 到周五就不用了 is an end, on or before that day
        if times.lists_hours or (times.has(parts.Lasting) and times.has(parts.Weekdays)):
            raise Refusal(Reason.ONE_RUN)
        if not times.is_plain:
            return self._read(self.words)
        if times.has_comma or not isinstance(times.parts[-1], parts.TimePart):
            with suppress(BadInput, Refusal):
                return self._read(self.words)
        if repeats(self.old) and times.is_one_day:
            raise Refusal(Reason.ONE_RUN)
        is_by_date = self.old.every or not times.has(parts.Weekdays | parts.Nth)
        if repeats(self.old) and is_by_date and not times.has(parts.TimePart):
            return self._read(times.after("except", "除了"))
        return with_runs(self.old, runs_of(self.old) - self._runs_at(times), self.context)

    def skip(self, times: _Times) -> Schedule:
        if times.repeats or times.has(parts.Vague):
            return self.remove(times)
        raise Refusal(Reason.ONE_RUN)

    def swap(self, before: _Times, after: _Times) -> Schedule:
        if repeats(self.old) and before.is_one_day:
            raise Refusal(Reason.ONE_RUN)
        days = [type(part) for part in (*before.parts, *after.parts) if isinstance(part, parts.DatePart)]
        if self.old.at and days == [parts.Weekdays, parts.Weekdays] and before.is_dated and not after.is_one_day:
            earliest = self.context.instant(self.context.day_of(self.old.at) - timedelta(3))
            return self._read(after.words, now=max(earliest, self.context.now))  # the one that is nearest
        if self.old.every or self.old.at is not None or before.has(parts.Interval | parts.Lasting):
            return self.make(after)
        if not (before.is_plain and after.is_plain):
            raise Refusal(Reason.NO_SUCH_CHANGE)
        named = self._runs_at(before)
        new = self._part(after, with_runs(self.old, named, self.context))
        return self._joined(rest, new) if (rest := runs_of(self.old) - named) else new

    def swap_back(self, after: _Times, before: _Times) -> Schedule:
        return self.swap(before, after)

    def swap_hours(self, before: _Times, after: _Times) -> Schedule | None:
        """With no verb, two days may be a range, and so may the hours of a beat."""
        if beat_of(self.old) or not all(each.has(parts.Clock) and not each.is_dated for each in (before, after)):
            return None
        is_its_time = {*times_of_day(self._read(before.words))} <= {*times_of_day(self.old)}
        if is_its_time and len(times_of_day(self.old)) > 1:
            raise Refusal(Reason.NO_SUCH_CHANGE)  # they may be one time's change, or the two new times
        return self.swap(before, after) if is_its_time else None

    def correct(self, before: _Times, after: _Times) -> Schedule | None:
        """In a repetition, "not Saturday, Sunday" may leave out both."""
        return self.swap_hours(before, after) if repeats(self.old) else self.swap(before, after)

    def just_then(self, time: _Times, day: _Times) -> Schedule:
        return self.only(_Times(f"{time.words} {day.words}"))

    def both(self, time: _Times, days: _Times) -> Schedule | None:
        """After a mere time, "but" leaves nothing out: "9am but weekdays"."""
        is_a_time = not (time.repeats or time.has(parts.DatePart))
        return self.put(_Times(f"{time.words} {days.words}")) if is_a_time and days.is_plain else None

    def refuse(self, *_: _Times) -> None:
        raise Refusal(Reason.ONE_RUN)

    def _step_to(self, new: Schedule) -> float:
        """From the one time of day to the other, the shorter way round the clock."""
        before, after = times_of_day(self.old), times_of_day(new)
        return math.remainder(after[0] - before[0], DAY) if len(before) == len(after) == 1 else 0

    def _across_midnight(self, new: Schedule, longest: float) -> Schedule | None:
        """From Fridays at 11pm, 1am may be on Saturdays. None if that would be the same."""
        step = self._step_to(new) if repeats(self.old) and repeats(new) and new.tz == self.old.tz else 0
        if not 0 < abs(step) <= longest or 0 <= times_of_day(self.old)[0] + step < DAY or days_apart(self.old) == 1:
            return None
        with suppress(Refusal):  # its days cannot be moved
            other = moved(self.old, parts.Length(seconds=abs(step)), 1 if step > 0 else -1, self.context)
            return other if (other.start != new.start if other.every else runs_of(other) != runs_of(new)) else None
        return None

    def _may_bound(self, times: _Times) -> bool:
        """A day bounds any repetition, and a clock time only a beat."""
        return repeats(self.old) and (times.is_dated or beat_of(self.old) > 0)

    def _read(self, words: str, old: Schedule | None = None, now: float | None = None) -> Schedule:
        context, given = self.context, replace(self.context.given, old=old or self.context.given.old)
        reading = steps.read(words, now or context.now, context.zone.key, given=given)
        if reading.text:
            raise Refusal(Reason.NO_SUCH_CHANGE)
        context.notes += [note for note in reading.notes if note not in context.notes]
        return reading.schedule

    def _read_day(self, times: _Times) -> Schedule:
        """In place of a bound in a later month, "until the 20th" may be in that month, or the coming one."""
        context, found = self.context, []
        match times.parts:
            case [parts.Mark.FROM | parts.Mark.UNTIL as side, parts.MonthDays((number,))] if number > 0:
                bound = self.old.start if side is parts.Mark.FROM else self.old.until
                first = month_start(context.day_of(bound or context.now))
                is_in_it = first > context.today and (first + timedelta(number - 1)).month == first.month
                for now in (context.instant(first), context.now) if is_in_it else ():
                    with suppress(BadInput):  # it may leave no run
                        found.append(Reading(self._read(times.words, now=now)))
        if len(set(found)) > 1:
            raise Refusal(Reason.TWO_READINGS).as_error(times.words, context.language, tuple(found))
        return found[0].schedule if found else self._read(times.words)

    def _part(self, times: _Times, old: Schedule | None = None) -> Schedule:
        """The runs that are added or removed. Their own readings are no answers to offer for the whole edit."""
        try:
            return self._read(times.words, old)
        except TwoReadings as both:
            alike = [each.schedule for each in both.readings if repeats(each.schedule) == repeats(self.old)]
            if len(alike) != 1:
                raise Refusal(Reason.TWO_READINGS) from None
            return alike[0]

    def _runs_at(self, times: _Times) -> set[Run]:
        named = replace(self, context=replace(self.context, notes=[]))._part(times)  # the old time needs no note
        if repeats(self.old) and not repeats(named):
            raise Refusal(Reason.ONE_RUN)
        asked, old = runs_of(named), runs_of(self.old)
        runs = asked & old
        if repeats(named) and not times.has(parts.Clock):  # "the morning" is all of its runs
            days, usual = {days for days, _ in asked}, Phrase(bind_periods(list(times.tokens))).parts
            for clock in (part for part in usual if isinstance(part, parts.Clock)):
                runs |= {(day, time) for day, time in old if day in days and is_within(int(time), clock)}
        if not runs:
            raise Refusal(Reason.NOT_A_RUN, times.words)
        return runs

    def _joined(self, runs: set[Run], new: Schedule) -> Schedule:
        """`days` and `workdays` narrow every run alike, so old and new must agree on them."""
        is_alike = (new.days, new.tz) == (self.old.days, self.old.tz) and new.workdays in (None, self.old.workdays)
        if not is_alike:
            raise Refusal(Reason.NO_SUCH_CHANGE)
        return with_runs(self.old, runs | runs_of(new), self.context)

    def _on_those_days_alone(self, times: _Times, new: Schedule) -> Schedule | None:
        """On a task for Monday and Thursday, "Thursday at 7pm" may leave Monday as it is."""
        is_casual = self.context.given.is_casual and isinstance(times.parts[0], parts.Clock)  # "9 on Fridays"
        is_a_plural = is_casual and re.search("(?i)days$", times.words) and not re.search("(?i)every|each", times.words)
        says_every = parts.Mark.EVERY in times.parts and not is_a_plural
        names_both = times.has(parts.Weekdays) and times.has(parts.Clock) and not says_every
        if not (names_both and all(each.cron and repeats(each) and not beat_of(each) for each in (self.old, new))):
            return None
        runs, named = runs_of(self.old), {days for days, _ in runs_of(new)}
        all_days, all_times = ({run[side] for run in runs} for side in (0, 1))
        is_listed = len(all_days) <= _FEW_DAYS or len(runs) < len(all_days) * len(all_times)
        if not ((is_listed or is_casual) and named < all_days and new.days == self.old.days) or runs_of(new) <= runs:
            return None
        return self._joined({run for run in runs if run[0] not in named}, new)

    def _by_the_moon(self, times: _Times) -> Schedule | None:
        """On a task for 农历八月十五, 八月十六 may be lunar too."""
        is_lunar = any(isinstance(parse_days(rule).base, LunarDate) for rule in self.old.days)
        names_a_date = times.has(parts.Months) and times.has(parts.MonthDays) and re.match(".{1,2}月", times.words)
        names_a_day = re.fullmatch("(?:[12]?\\d|30)[号日]", times.words)
        return self._read(f"农历{times.words}") if is_lunar and (names_a_date or names_a_day) else None


_IT = "(?: it| th(?:is|at)(?= to | by | back | until )| the (?:time|day|date|reminder|task|schedule))?"
_CHANGE = "(?:(?:change|move|reschedule|update)d?|(?:switch|shift)(?:ed)?|set)"
_SET = f"(?:{_CHANGE}{_IT}(?: to)? |make it )"
_LATER = f"(?:(?:postponed?|delay(?:ed)?|defer(?:red)?){_IT}|push(?:ed)?{_IT}(?: back)?)"
_EARLIER = f"(?:bring{_IT} forward|moved?{_IT} up)"
_ZH_IT = "(?:[把将]?(?:它|时间|日期|提醒|任务))?"
_ZH_CHANGE = "(?:(?:[修更]?改|换|调整?|挪|移|变)[到成为至在]|改)"
_ZH_LATER = f"{_ZH_IT}(?:[推延][迟后]|顺延|往后[推挪移调延]?)了?"
_ZH_EARLIER = f"{_ZH_IT}(?:提[前早]|往前[挪移调提]?)了?"
_EVENT = "(?:the|my|our|it)[a-z' ]{0,30}?(?<!not|n't)"
_ZH_EVENT = r"[^\d,不没]{1,6}"
_ZH_ENDS = "(?:为止|就?(?:结束|截止)|就停止?)"
_ZH_RUN = "(?:(?:提醒我?|叫我|执行|运行|跑|发)(?:一[次下])?)"
# The first that fits is taken. Each group is a time.
_WORDINGS: list[tuple[str, _Change]] = [
    (f"skip{_IT} (.+)|跳过(.+)|(.+)跳过", _Edit.skip),
    (f"(?:pause|suspend|snooze){_IT} (.+)|暂停(.+)|(.+)暂停", _Edit.refuse),
    (
        f"{_LATER}(?: by| for)? (.+)|{_SET}?(.+) later|(?:{_ZH_LATER}|晚)(.+?){_ZH_RUN}?",
        _Edit.later,
    ),
    # An event may be the subject of a move by some length. Its new time is not read: the task may run before it.
    (f"{_EVENT} (?:delayed|postponed|pushed back)(?: by)? (.+)|{_ZH_EVENT}推迟了(.+)", _Edit.later),
    (f"{_ZH_EVENT}提前了(.+)", _Edit.earlier),
    (f"{_SET}?(?:for )?((?:another|.+ more) .+)|再(?:来|加|延长?)?(.+)", _Edit.longer),
    (f"{_EARLIER}(?: by)? (.+)|{_SET}?(.+) (?:earlier|sooner)", _Edit.earlier),
    (f"(?:{_ZH_EARLIER}|早)(.+?){_ZH_RUN}?", _Edit.earlier),
    (f"{_LATER} (?:to|until|till) (.+)|{_ZH_LATER}[到至](.+)", _Edit.put_off),
    (f"{_EARLIER} to (.+)|{_ZH_EARLIER}[到至](.+)", _Edit.bring_forward),
    (f"(?:extend{_IT} (?:to|until|till|through)|(?:end|finish)(?:s|ing)?{_IT}(?: after)?|through) (.+)", _Edit.end),
    (
        f"stop{_IT}(?: after)? (.+)|(?:延长|截止|持续|一?直)?[到至](.+?){_ZH_ENDS}?|(.+?){_ZH_ENDS}",
        _Edit.end,
    ),
    (f"(?:start|begin)s?{_IT}(?: from)? (.+)|(?:{_ZH_CHANGE})?从?(.+?)(?:[再才]?开始|起)", _Edit.start),
    (
        f"(?:{_CHANGE}{_IT} (?:to|for)|make (?:it|that)|do(?: it)?|run it) (.+)|{_ZH_IT}{_ZH_CHANGE}(.+?){_ZH_RUN}?",
        _Edit.make,
    ),
    (
        f"(?:{_CHANGE}{_IT}(?: from)?|replace) (.+?) (?:to|with) (.+)|(?:[把将从]|只[有把]?)?(.+?)的?{_ZH_CHANGE}(.+)",
        _Edit.swap,
    ),
    ("(.+?),? but (?!not )(?:only |just )?(.+?)(?: only)?", _Edit.both),
    ("(.+) instead of (.+)", _Edit.swap_back),
    ("from (.+) to (.+)", _Edit.swap_hours),
    ("not (.+), (?:but )?(.+)", _Edit.correct),
    ("不是(.+?),?而?是(.+)", _Edit.swap),
    (r"(.+)太[早晚]了,(?:改[到成为]?)?((?:[早晚]上|[上中下]午)?[\d一二两三四五六七八九十]+点.*)", _Edit.swap),
    (
        r"(?:and |also |add |plus |including |include |as well as )+(.+?)(?: too| as well)?|(.+) (?:too|as well|also)",
        _Edit.add,
    ),
    (f"[再另也]?(?:[增添]?加(?:上|一?[个次])?|还有)(.+?)|(.+)也(?:要{_ZH_RUN}?|{_ZH_RUN})", _Edit.add),
    ("(?:not|no(?: more)?|remove|drop|delete|cancel|without|stop|except|but not) (.+)|(.+) off", _Edit.remove),
    (
        f"(?:去[掉除]|删[掉除]?|取消|不要|除了)(.+?)(?:的|[以之]?外)?|(.+?)的?就?(?:去掉|删[掉除]|取消|除外|不[要用]?{_ZH_RUN}?了?)",
        _Edit.remove,
    ),
    (f"(?:only|just) (.+)|(.+) only|只[在要留]?(.+?){_ZH_RUN}?", _Edit.only),
    (f"(.+) (?:just|only)(?: for| on)? ((?:this|next) .+|today|tonight|{TOMORROW})", _Edit.just_then),
    ("(.+)", _Edit.put),
]
