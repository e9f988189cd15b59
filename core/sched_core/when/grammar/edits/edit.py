"""What each kind of edit does to a schedule."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta

from sched_core.model.duration import DAY, HOUR, MINUTE
from sched_core.model.errors import BadInput
from sched_core.model.language import language_of
from sched_core.model.schedule import Schedule
from sched_core.when.changing import beat_of, days_apart, is_put_off, repeats, starting, times_of_day
from sched_core.when.days import LunarDate, parse_days
from sched_core.when.grammar import parts, steps
from sched_core.when.grammar.resolve.changes import NIGHT_MOVE
from sched_core.when.grammar.resolve.clocks import bind_periods, is_within
from sched_core.when.grammar.resolve.context import Context, month_start
from sched_core.when.grammar.resolve.runs import Run, moved, runs_of, with_runs
from sched_core.when.grammar.scan.scanner import Sentence
from sched_core.when.grammar.select.grouping import GLUE
from sched_core.when.grammar.select.layout import EVERY
from sched_core.when.grammar.select.phrases import Phrase, masked
from sched_core.when.reading import Note, Reading, Reason, Refusal, TwoReadings
from sched_core.when.times import next_time

_FEW_DAYS = 3
_RUNS = parts.DatePart | parts.TimePart | parts.Interval | parts.Offset | parts.Either
_LINKS = (parts.Mark.EVERY, parts.Mark.TO, parts.Mark.FILLER)


class Times(Phrase):
    """The words of an edit that stand where its wording has a time."""

    def __init__(self, words: str) -> None:
        self.is_a_number = words.isdecimal()
        is_an_hour = self.is_a_number and not re.fullmatch(r"20[2-9]\d", words)  # and no year
        lead = "at " if is_an_hour else "周" if words in ("一三五", "二四六") else ""
        self.words = lead + words
        sentence = Sentence.of(self.words)
        super().__init__(sentence.tokens)
        others = masked(sentence.plain, [token.span for token in self.tokens])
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
class Edit:
    """Each change is given the times in its wording. It returns None if they show that another wording is meant."""

    words: str
    old: Schedule
    context: Context

    def put(self, times: Times) -> Schedule:
        if self.old.at and times.has(parts.WorkingDay | parts.Offset) and "later" in times.words.lower():
            return self._read(times.words, now=max(self.old.at, self.context.now))
        new = self._read_day(times)
        nearer = None if times.is_dated else self._across_midnight(new, NIGHT_MOVE)
        if other := self._on_those_days_alone(times, new) or self._by_the_moon(times) or nearer:
            readings = Reading(other), Reading(new)
            raise Refusal(Reason.TWO_READINGS).as_error(times.words, self.context.language, readings)
        return new

    def make(self, times: Times) -> Schedule:
        """After "make it", a length is an interval's new one."""
        if times.is_a_number and (beat_of(self.old) or re.search("interval|frequency|间隔|频率", self.words)):
            raise Refusal(Reason.NO_SUCH_CHANGE)  # it may be an hour, or the new interval
        if times.is_just(parts.Lasting) and (self.old.every or beat_of(self.old)):
            return self._read(times.after("every", "每"))
        if times.is_just(parts.Lasting) and repeats(self.old):
            raise Refusal(Reason.NO_SUCH_CHANGE)
        return self.put(times)

    def only(self, times: Times) -> Schedule:
        if repeats(self.old) and times.is_one_day and times.has(parts.Clock):
            raise Refusal(Reason.ONE_RUN)
        return self._read(times.words)

    def put_off(self, times: Times, sign: int = 1) -> Schedule:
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

    def bring_forward(self, times: Times) -> Schedule:
        return self.put_off(times, -1)

    def start(self, times: Times) -> Schedule | None:
        if not times.is_plain or times.repeats:
            return None
        return self._read_day(Times(times.after("from", "从")) if self._may_bound(times) else times)

    def end(self, times: Times) -> Schedule | None:
        is_one = times.is_plain and not times.repeats and parts.Mark.TO not in times.parts
        return self._read_day(Times(times.after("until", "直到"))) if is_one and self._may_bound(times) else None

    def lasting(self, times: Times) -> Schedule | None:
        """The length counts from now, or from the day that the task waits for."""
        match times.parts if repeats(self.old) and not self.context.given.is_casual else None:
            case [parts.Lasting()] if self.old.until and re.search("(?i)more|another|going", self.words):
                raise Refusal(Reason.NO_SUCH_CHANGE)  # it may count from the old end
            case [parts.Lasting(length, None)]:
                now = self.context.now
                waits = self.old.start if is_put_off(self.old, now) else None
                ends = self.context.moved(waits or math.ceil(now), length)
                new = replace(self.old, until=ends - 1 if waits else ends)  # a run at the very end would be one more
                if next_time(new, now) is None:
                    raise Refusal(Reason.NEVER)
                return new
        return None

    def later(self, times: Times, sign: int = 1) -> Schedule | None:
        match times.parts:
            case [parts.Lasting(length)]:
                return self._moved(length, sign)
        return None

    def longer(self, times: Times) -> Schedule | None:
        """On a repetition, "3 more days" may move its end, or put its runs off."""
        if repeats(self.old) and times.is_just(parts.Lasting):
            raise Refusal(Reason.NO_SUCH_CHANGE)
        return self.later(times)

    def extend(self, times: Times) -> Schedule | None:
        match times.parts:
            case [parts.Lasting(length)] if repeats(self.old):
                if self.old.until is None or length.seconds:
                    raise Refusal(Reason.NO_SUCH_CHANGE)
                return replace(self.old, until=self.context.moved(self.old.until, length, 1))
        return self.later(times)

    def earlier(self, times: Times) -> Schedule | None:
        return self.later(times, -1)

    def some_later(self, which: Times, times: Times, sign: int = 1) -> Schedule | None:
        """As in 周末推迟一小时, which leaves the other runs as they are."""
        # These are a new schedule with a lead time: 每周五提前10分钟, 9点提前10分钟提醒我.
        is_new = (
            which.words.lower().startswith(EVERY)
            or which.has(parts.Offset)
            or (which.has(parts.Clock) and "提醒" in self.words)
        )
        match times.parts if self.old.cron and which.is_plain and not is_new else None:
            case [parts.Lasting(length)] if length.seconds:
                if repeats(self.old) and which.is_one_day:
                    raise Refusal(Reason.ONE_RUN)
                named = self._runs_at(which)
                new = moved(with_runs(self.old, named, self.context), length, sign, self.context)
                return self._joined(runs_of(self.old) - named, new)
        return None

    def some_earlier(self, which: Times, times: Times) -> Schedule | None:
        return self.some_later(which, times, -1)

    def later_for_some(self, times: Times, which: Times, sign: int = 1) -> Schedule | None:
        """After the length, "on Monday" may be one day."""
        is_each = which.repeats or not which.is_dated
        return self.some_later(which, times, sign) if is_each else None

    def earlier_for_some(self, times: Times, which: Times) -> Schedule | None:
        return self.later_for_some(times, which, -1)

    def next_day(self) -> Schedule:
        return self._moved(parts.ONE_DAY, 1)

    def day_before(self) -> Schedule:
        return self._moved(parts.ONE_DAY, -1)

    def other_half(self) -> Schedule:
        """A bare "pm" keeps the hour."""
        half = re.findall("[ap]m", self.words.lower())[0]
        match times_of_day(self.old) if not beat_of(self.old) else None:
            case [second]:
                hour, minute = divmod(int(second) // MINUTE, 60)
                return self._read(f"{hour % 12 or 12}:{minute:02}{half}")
        raise Refusal(Reason.NO_SUCH_CHANGE)

    def add(self, times: Times) -> Schedule:
        runs, new = runs_of(self.old), self._part(times)
        if not times.is_plain or runs_of(new) <= runs:
            raise Refusal(Reason.NO_SUCH_CHANGE)
        return self._joined(runs, new)

    def remove(self, times: Times) -> Schedule:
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

    def skip(self, times: Times) -> Schedule:
        if times.repeats or times.has(parts.Vague):
            return self.remove(times)
        raise Refusal(Reason.ONE_RUN)

    def never(self, times: Times) -> Schedule:
        """The day in "don't run on Friday" may be just the coming one."""
        return self.skip(times) if times.has(parts.DatePart) else self.remove(times)

    def swap(self, before: Times, after: Times) -> Schedule:
        if repeats(self.old) and before.is_one_day:
            raise Refusal(Reason.ONE_RUN)
        days = [type(part) for part in (*before.parts, *after.parts) if isinstance(part, parts.DatePart)]
        if self.old.at and days == [parts.Weekdays, parts.Weekdays] and before.is_dated and not after.is_one_day:
            earliest = self.context.instant(self.context.day_of(self.old.at) - timedelta(3))
            return self._read(after.words, now=max(earliest, self.context.now))  # the one that is nearest
        if self.old.every or self.old.at is not None or before.has(parts.Interval | parts.Lasting):
            return self.make(after)
        return self._with_runs_swapped(before, after)

    def swap_back(self, after: Times, before: Times) -> Schedule:
        return self.swap(before, after)

    def swap_hours(self, before: Times, after: Times) -> Schedule | None:
        """With no verb, two days may be a range, and so may the hours of a beat."""
        if beat_of(self.old) or not all(each.has(parts.Clock) and not each.is_dated for each in (before, after)):
            return None
        is_its_time = {*times_of_day(self._read(before.words))} <= {*times_of_day(self.old)}
        if is_its_time and len(times_of_day(self.old)) > 1:
            raise Refusal(Reason.NO_SUCH_CHANGE)  # they may be one time's change, or the two new times
        return self.swap(before, after) if is_its_time else None

    def correct(self, before: Times, after: Times) -> Schedule | None:
        """In a repetition, "not Saturday, Sunday" may leave out both."""
        return self.swap_hours(before, after) if repeats(self.old) else self.swap(before, after)

    def correct_back(self, after: Times, before: Times) -> Schedule | None:
        """Only like replaces like: "9am, not on Sundays" leaves a day out."""
        is_alike = before.is_timed == after.is_timed and before.is_dated == after.is_dated
        is_its_time = before.has(parts.Clock) and not {*before.times}.isdisjoint(times_of_day(self.old))
        is_one = not (after.repeats or before.repeats) and (is_its_time or before.is_dated)
        return self.swap(before, after) if is_alike and is_one and not (before.is_dated and repeats(self.old)) else None

    def just_then(self, time: Times, day: Times) -> Schedule:
        return self.only(Times(f"{time.words} {day.words}"))

    def both(self, time: Times, days: Times) -> Schedule | None:
        """Between a mere time and days, "but" leaves nothing out: "9am but weekdays", "Friday but at 9am"."""
        is_a_time = not (time.repeats or time.has(parts.DatePart))
        is_a_time |= not (time.is_timed or time.repeats) and days.words.startswith("at ") and days.is_just(parts.Clock)
        return self.put(Times(f"{time.words} {days.words}")) if is_a_time and days.is_plain else None

    def refuse(self, *_: Times) -> None:
        raise Refusal(Reason.ONE_RUN)

    def _with_runs_swapped(self, before: Times, after: Times) -> Schedule:
        """The runs that `before` names give way to new ones, and the others stay."""
        if not (before.is_plain and after.is_plain):
            raise Refusal(Reason.NO_SUCH_CHANGE)
        if after.is_dated and not (before.is_dated or after.repeats):
            raise Refusal(Reason.ONE_RUN)  # "tomorrow at 9 instead of 8"
        own = {*times_of_day(self.old)}
        periods = [part for part in after.parts if isinstance(part, parts.Period) and not after.is_timed]
        if len(own) > 1 and any(time // HOUR in period.hours for time in own for period in periods):
            raise Refusal(Reason.TWO_READINGS)  # on a task for 8am and 8pm, "the morning" may be 8am or a new run
        named = self._runs_at(before)
        new = self._part(after, with_runs(self.old, named, self.context))
        rest = runs_of(self.old) - named
        swapped = self._joined(rest, new) if rest else new
        if after.weekdays and after.is_timed and not before.is_dated:  # "9 on weekends instead of 8"
            new_days = {days for days, _ in runs_of(new)}
            if new_days and (kept := {run for run in named if run[0] not in new_days}):
                readings = Reading(self._joined(rest | kept, new)), Reading(swapped)
                raise Refusal(Reason.TWO_READINGS).as_error(self.words, self.context.language, readings)
        return swapped

    def _moved(self, length: parts.Length, sign: int) -> Schedule:
        if repeats(self.old):
            self.context.note(Note.EVERY_RUN)
        new, start = moved(self.old, length, sign, self.context), self.context.given.start
        return starting(new, start) if start and new.every else new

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

    def _may_bound(self, times: Times) -> bool:
        """A day bounds any repetition, and a clock time only a beat."""
        return repeats(self.old) and (times.is_dated or beat_of(self.old) > 0)

    def _read(self, words: str, old: Schedule | None = None, now: float | None = None) -> Schedule:
        context, given = self.context, replace(self.context.given, old=old or self.context.given.old)
        reading = steps.read(words, now or context.now, context.zone.key, given=given)
        if reading.text:
            raise Refusal(Reason.NO_SUCH_CHANGE)
        context.notes += [note for note in reading.notes if note not in context.notes]
        return reading.schedule

    def _read_day(self, times: Times) -> Schedule:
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

    def _part(self, times: Times, old: Schedule | None = None) -> Schedule:
        """The runs that are added or removed. Their own readings are no answers to offer for the whole edit."""
        try:
            return self._read(times.words, old)
        except TwoReadings as both:
            alike = [each.schedule for each in both.readings if repeats(each.schedule) == repeats(self.old)]
            if len(alike) != 1:
                raise Refusal(Reason.TWO_READINGS) from None
            return alike[0]

    def _runs_at(self, times: Times) -> set[Run]:
        if len({*times_of_day(self.old)}.intersection(times.times)) > 1 and ":" not in times.words:
            raise Refusal(Reason.WHICH_HALF)  # it runs at 8am and at 8pm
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

    def _on_those_days_alone(self, times: Times, new: Schedule) -> Schedule | None:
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

    def _by_the_moon(self, times: Times) -> Schedule | None:
        """On a task for 农历八月十五, 八月十六 may be lunar too."""
        is_lunar = any(isinstance(parse_days(rule).base, LunarDate) for rule in self.old.days)
        names_a_date = times.has(parts.Months) and times.has(parts.MonthDays) and re.match(".{1,2}月", times.words)
        names_a_day = re.fullmatch("(?:[12]?\\d|30)[号日]", times.words)
        return self._read(f"农历{times.words}") if is_lunar and (names_a_date or names_a_day) else None
