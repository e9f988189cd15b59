"""From a sentence to a schedule: the steps in order."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

from sched_core.model.duration import DAY, HOUR, MINUTE
from sched_core.model.errors import BadInput, quoted
from sched_core.model.language import language_of
from sched_core.model.schedule import Schedule
from sched_core.when.changing import NOTHING_GIVEN, Given, beat_of, repeats
from sched_core.when.grammar.one_off import is_one_off, one_off_schedule
from sched_core.when.grammar.parts import (
    Clock,
    DatePart,
    Day,
    Either,
    Hours,
    Lasting,
    Length,
    Mark,
    Nth,
    Offset,
    Period,
    Relative,
    Shift,
    TimePart,
    Token,
    Workdays,
    WorkingDay,
    Year,
    Zone,
)
from sched_core.when.grammar.readings import repetitions, spelt_out, with_doubts_as_text
from sched_core.when.grammar.resolve.changes import changed
from sched_core.when.grammar.resolve.clocks import MORNING_FROM, settle
from sched_core.when.grammar.resolve.clocks import readings as halves
from sched_core.when.grammar.resolve.context import Context, zone_meant
from sched_core.when.grammar.resolve.lists import check_wording
from sched_core.when.grammar.resolve.once import BareDay, morning_is_over
from sched_core.when.grammar.resolve.plan import Plan
from sched_core.when.grammar.resolve.planning import make_plan
from sched_core.when.grammar.resolve.repeating import repeating_schedule
from sched_core.when.grammar.scan.scanner import Sentence
from sched_core.when.grammar.select import chinese, english
from sched_core.when.grammar.select.choice import Choice, choices
from sched_core.when.grammar.select.form import states_a_rule
from sched_core.when.grammar.select.grouping import find_phrases
from sched_core.when.grammar.select.leftovers import EDGES, check_leftovers, closing_remark
from sched_core.when.grammar.select.phrases import BLANK, Phrase, Span, joined, masked
from sched_core.when.grammar.select.task_text import task_text
from sched_core.when.reading import Note, Reading, Reason, Refusal, Unsure, said_in
from sched_core.when.times import next_time
from sched_core.when.wall import wall_time

_UNDER_WAY = 3 * HOUR  # a part of the day, after its usual hour
_SOON = 3 * HOUR
_WAKING = re.compile(
    r"\b(?:a?w[ao]k(?:en?|ing)|alarms?|(?:get|be) (?:me )?(?:up|out of bed))\b"
    "|起床|(?:点半?|我)起来|叫醒|闹[钟铃]|晨跑|早起"
)
_LATE = re.compile(
    r"\b(?:dinner|supper|to bed|to go to sleep|bedtime|(?<!every )(?<!last )night)\b|晚[饭餐宴会]|睡[觉前]"
)
_AHEAD_OF = re.compile(r"\b(?:before|ahead of) (?:[a-z']+ ){2,4}$")
_BOOKED = re.compile(r" *[a-z]+ an?(?: [a-z]+){1,2} for §+\W*")
_FORBIDS = re.compile(r"(?:\b(?:not?|never|avoid)|n't)\b(?! forget)|[不别勿禁](?!要?忘)")
_EVERYONE = re.compile(r"every(?:one|body)|the (?:team|group)|@all\b|大家|所有人|全员|@全体")
_SPEAKER = re.compile(r"\b(?:me|myself) and @| and (?:me|myself)\b")
_MEANS = re.compile(rf"\b{english.MEANS}\b|{chinese.MEANS}")
_PRIVATE = re.compile(r"privately|\bdm\b|私[聊信下]")


def read(
    text: str,
    now: float,
    tz: str,
    *,
    allow_past: bool = False,
    bare_day: BareDay = "usual",
    given: Given = NOTHING_GIVEN,
) -> Reading:
    """Raises BadInput in the language of the text: Unsure, if it can list the ways to take it."""
    sentence = Sentence.of(text) if given.old else Sentence.of_request(text)
    return read_scanned(sentence, now, tz, allow_past=allow_past, bare_day=bare_day, given=given)


def read_scanned(
    sentence: Sentence, now: float, tz: str, *, allow_past: bool = False, bare_day: BareDay = "usual", given: Given
) -> Reading:
    reader = _Reader(sentence, now, tz, allow_past, bare_day, given)
    if given.old or not (stated := sentence.as_stated()):
        return reader.read()
    return _with_statements(reader, stated)


def _with_statements(reader: "_Reader", stated: Sentence) -> Reading:
    """The date in "at 3pm book the room, the date is May 5" may be the schedule's or the task's."""
    clauses = [stated.typed_between(label.start, label.end).strip(EDGES) for label in stated.labels]
    outcome, as_stated = reader.outcome(), replace(reader, sentence=stated).outcome()
    plain = _readings_in(outcome) or tuple(reader.offers())
    is_an_offer = isinstance(as_stated, Unsure) and not as_stated.readings[1:]  # to leave a stated field unread
    # There is no task but the clause in "at 5pm, set the interval to 2 hours".
    as_fields = [it for it in _readings_in(as_stated) if it.text or not any(p.text for p in plain)]
    as_text = [each for each in plain if all(clause in each.text for clause in clauses)]
    if is_an_offer or not as_fields:
        if isinstance(outcome, BadInput):
            raise outcome
        if as_text and outcome.text.strip(EDGES) not in clauses and states_a_rule(stated):
            raise Refusal(Reason.LEFT_OVER).as_error(" … ".join(clauses), stated.language, (outcome,))
        return outcome
    readings = tuple({each.schedule: each for each in (*as_fields, *as_text)}.values())
    if readings[1:]:
        raise Refusal(Reason.WHOSE).as_error(" … ".join(clauses), stated.language, readings)
    return readings[0]


def _readings_in(outcome: Reading | BadInput) -> tuple[Reading, ...]:
    """The one reading, or those that would be asked about."""
    if isinstance(outcome, Reading):
        return (outcome,)
    return outcome.readings if isinstance(outcome, Unsure) else ()


def length_in(text: str) -> Length | None:
    """Of words such as "3 days", which unlike "in 3 days" may mean the whole stretch."""
    sentence = Sentence.of(text)
    match sentence.tokens:
        case [Token(Lasting(length), start, end)] if BLANK.fullmatch(masked(sentence.plain, [(start, end)])):
            return length
    return None


def hours_in(text: str) -> list[int] | None:
    """The seconds of the day at which words such as "9am to 5pm" open and close, if they leave no doubt.

    One end may lack its am or pm if the nearest reading is in the other half of the day: "10pm to 8", not "8pm to 9".
    """
    lead = "从" if language_of(text) == "zh" else "from "
    sentence = Sentence.of(lead + text.removeprefix(lead))
    said = joined(find_phrases(sentence.plain, list(sentence.tokens)))
    with suppress(Refusal):
        plan = make_plan(said.tokens)
        clauses = *plan.groups, plan.whole, plan.start, plan.until, plan.excluded
        match [part for clause in clauses for part in clause.parts]:
            case [Hours(Clock(assumed=False) as opens, Clock(assumed=False) as closes)]:
                times = settle([opens, closes], waking=False, chinese=sentence.language == "zh")
                certain = [len(halves(clock)) == 1 for clock in (opens, closes)]
                crosses = len({time // (12 * HOUR) % 2 for time in times}) > 1
                if said.span == (0, len(sentence.plain)) and (all(certain) or (any(certain) and crosses)):
                    return times
    return None


def comes_round(text: str) -> bool:
    """As "Monday" and "9am" do. "Tomorrow" never does."""
    said = Phrase(Sentence.of(text).tokens)
    return said.has(DatePart | TimePart) and not said.has(Day | Relative | Offset | WorkingDay | Year)


def opening_zone(text: str) -> str | None:
    first = next(iter(Sentence.of(text.lstrip(" (")).tokens), None)
    return first.part.name if first and first.start == 0 and isinstance(first.part, Zone) else None


def _deadline_marks(text: str, said: Phrase) -> list[Token]:
    """Beside the only clock time, "before" and 前 mean "by", but not in "remind me not to eat before 10"."""
    marks = [token for token in said.tokens if token.part is Mark.BY]
    is_one_time = sum(isinstance(part, Clock) for part in said.parts) == 1 and not said.has(Shift | Offset)
    for earlier, later in pairwise(said.tokens) if is_one_time and not _FORBIDS.search(text) else ():
        if isinstance(later.part, Clock) and text[earlier.start : later.start] == "before ":
            marks.append(earlier)
        elif isinstance(earlier.part, Clock) and text[earlier.end : later.end].lstrip("之以") == "前":
            marks.append(later)
    return marks


def _starts_with_the_day(said: Phrase, schedule: Schedule, context: Context) -> bool:
    """As "tomorrow, every hour" does, which few want of a reminder."""
    first = next_time(schedule, context.now) if said.beat and said.has(DatePart) and not said.has(TimePart) else None
    return first is not None and context.shows(first, 0)


@dataclass(frozen=True)
class _Reader:
    sentence: Sentence
    now: float
    tz: str
    allow_past: bool
    bare_day: BareDay
    given: Given

    @property
    def wall(self) -> datetime:
        return wall_time(self.now, ZoneInfo(self.tz))

    def read(self) -> Reading:
        found: list[Choice] = []
        try:
            month = self.wall.month
            found = [each for choice in choices(self.sentence) for each in repetitions(self.sentence, choice, month)]
            if self.given.old and repeats(self.given.old):  # an edit keeps a repetition unless it clearly ends it
                found = [choice for choice in found if choice.repeats is not False] or found
            if len(found) == 1:
                return self.reading(found[0])
            readings = self.distinct(found)
            if len(readings) == 1 and all(next(self.every_reading(choice, 0), None) for choice in found):
                return readings[0]  # they come to the same
            if len(readings) < 2:
                check_leftovers(self.sentence, found[-1])  # that says more than a question with no answers
            raise Refusal(Reason.TWO_READINGS)
        except Refusal as refusal:
            raise self.error(refusal, found) from None

    def outcome(self) -> Reading | BadInput:
        try:
            return self.read()
        except BadInput as error:
            return error

    def offers(self) -> Iterator[Reading]:
        """With any doubtful clauses taken as text."""
        with suppress(Refusal):
            for choice in choices(self.sentence):
                yield self.reading(choice, is_offered=True)

    def reading(self, choice: Choice, *, is_offered: bool = False) -> Reading:
        schedule, notes = self._schedule(choice)
        check_leftovers(self.sentence, choice, clauses=not is_offered)
        if not (is_offered or self.given.old) and (remark := closing_remark(self.sentence, choice)):
            notes += (said_in(self.sentence.language, Note.ONLY_TEXT.value, detail=quoted(remark)),)
        start, end = choice.frame.span or (0, 0)
        request = self.sentence.plain[start:end]
        means = choice.frame.cuts and _MEANS.search(masked(self.sentence.plain, choice.spans, "§"), start)
        if means and any(first <= means.start() < last for first, last in choice.frame.cuts):
            words = quoted(self.sentence.typed_between(*means.span()))
            notes += (said_in(self.sentence.language, Note.MEANS.value, detail=words),)
        everyone = _EVERYONE.search(request) is not None
        mentions = [span for span in self.sentence.mentions if start <= span[0] < end and not everyone]
        return Reading(
            schedule,
            task_text(self.sentence, choice),
            choice.frame.reminder or choice.nag is not None,
            notes,
            requested=bool(choice.frame.span or choice.frame.cuts),
            everyone=everyone,
            names=tuple(self._name(*span, choice) for span in mentions),
            speaker_too=bool(mentions and _SPEAKER.search(request)),
            private=_PRIVATE.search(request) is not None,
            nag=choice.nag,
        )

    def error(self, refusal: Refusal, found: list[Choice]) -> BadInput:
        """With the readings to choose from, or else with the one that leaves the doubtful words in the text."""
        language, spans = self.sentence.language, [span for choice in found for span in choice.spans]
        understood = " … ".join(self._typed(spans)) or self.sentence.typed
        if len(readings := self.distinct(found)) > 1:
            return refusal.as_error(understood, language, readings)
        for choice, doubts in () if self.given.old else with_doubts_as_text(self.sentence, found, refusal.reason):
            with suppress(Refusal):
                reading, words = self.reading(choice, is_offered=True), self._typed(doubts)
                has_a_task = len(reading.text.strip(EDGES)) > len("".join(words))
                if has_a_task and all(each in reading.text for each in words):
                    return Refusal(Reason.LEFT_OVER).as_error(" … ".join(words), language, (reading,))
        return refusal.as_error(understood, language)

    def _typed(self, spans: list[Span]) -> list[str]:
        ends = dict(sorted(spans))
        outermost = [(start, end) for start, end in ends.items() if not any(a < start < b for a, b in ends.items())]
        return [self.sentence.typed_between(*span).strip(EDGES) for span in outermost]

    def distinct(self, found: list[Choice]) -> tuple[Reading, ...]:
        """Of two that come to the same, the later takes more words from the text. But not a zone, or an agent's day."""
        readings: dict[Schedule, Reading] = {}
        for choice in found:
            for reading in self.every_reading(choice):
                is_needed = choice.said.has(Zone) or (Day(0) in choice.said.parts and not reading.reminder)
                if reading.schedule not in readings or not is_needed:
                    readings[reading.schedule] = reading
        return tuple(readings.values())

    def every_reading(self, choice: Choice, depth: int = 2) -> Iterator[Reading]:
        try:
            yield self.reading(choice)
        except Refusal as refusal:
            for tokens in spelt_out(choice.tokens, refusal.reason, self.wall.year) if depth else ():
                yield from self.every_reading(replace(choice, tokens=tokens), depth - 1)

    def _schedule(self, choice: Choice) -> tuple[Schedule, tuple[str, ...]]:
        if any(isinstance(token.part, Either) for token in choice.tokens):
            raise Refusal(Reason.TWO_READINGS)
        deadlines = _deadline_marks(self.sentence.plain, choice.said)
        if deadlines and (choice.said.beat or (self.given.old and beat_of(self.given.old))):
            raise Refusal(Reason.UNREAD)  # it may be the beat's end
        tokens = [token for token in choice.tokens if token not in deadlines]
        tokens = self._of_the_task(tokens, self.given.old) if self.given.old else tokens
        plan = make_plan(tokens)
        check_wording(self.sentence.plain, tokens, plan)
        goes_on = plan.until.has(DatePart) and not plan.groups[0].has(DatePart) and plan.groups[0].has(Clock)
        if (choice.repeats or goes_on) and not plan.repeats:  # "a repeating alarm for 6am", "at 6am until Friday"
            plan.whole.parts.append(Mark.EVERY)
        named, home = plan.whole.one(Zone), self.given.home or self.tz
        today = wall_time(self.now, ZoneInfo(home if named else self.tz)).date()
        zone = zone_meant(named, home, today.year) if named else self.tz
        waking = bool(_WAKING.search(self.sentence.plain)) and not _LATE.search(self.sentence.plain)
        context = Context(self.now, today, ZoneInfo(zone), self.sentence.language, waking)
        context.given = self.given
        self._check_half(plan, choice, context)
        self._check_soon(plan, choice, context)
        if zone != self.tz:
            context.note(Note.ZONE, zone)
        if Phrase(tokens).has(Day) and today != wall_time(self.now, ZoneInfo(home)).date():
            context.note(Note.OTHER_DAY, today.isoformat())
        if deadlines:
            context.note(Note.DEADLINE)
        if self._is_an_events(choice):
            context.note(Note.EVENT)
        for start, end in self.sentence.misspelt:
            if any(token.start <= start < token.end for token in tokens):
                context.note(Note.SPELLING, self.sentence.plain[start:end])
        words = " ".join(self.sentence.plain[start:end] for start, end in choice.spans)
        if kept := changed(plan, context):
            schedule = kept
        elif choice.repeats is False or is_one_off(plan, words):
            schedule = one_off_schedule(plan, context, self.tz, self.bare_day)
            listed = any(b.listed or (a.start == b.start and type(a.part) is type(b.part)) for a, b in pairwise(tokens))
            if schedule.at is None and len(context.usual_times) < 2 and not listed:
                raise Refusal(Reason.TWO_READINGS)  # only "and" or a comma makes a list
        else:
            schedule = repeating_schedule(plan, context)
            if choice.frame.reminder and _starts_with_the_day(choice.said, schedule, context):
                context.note(Note.ALL_DAY)
        if schedule.at is not None and not self.allow_past:
            self._check_ahead(schedule.at, Phrase(tokens), context)
        return schedule, tuple(context.notes)

    def _is_an_events(self, choice: Choice) -> bool:
        """As the time is in "pack before my flight at 6pm" and "remind me to book a table for 7pm"."""
        text, said = self.sentence.plain, choice.said
        if said.has(Shift) or not said.has(Clock):
            return False
        is_a_deed = (choice.frame.lead == "to" or not choice.frame.span) and not said.repeats
        if is_a_deed and _BOOKED.fullmatch(masked(masked(text, choice.frame.cuts), choice.spans, "§")):
            return True
        return any(isinstance(token.part, Clock) and _AHEAD_OF.search(text, 0, token.start) for token in said.tokens)

    def _of_the_task(self, tokens: list[Token], old: Schedule) -> list[Token]:
        """In an edit, "the same time" is the task's own, and so are the working days that are counted."""
        tokens = [token for token in tokens if not (isinstance(token.part, Offset) and token.part.is_same)]
        counts = any(isinstance(token.part, Nth) and token.part.weekday is None for token in tokens)
        if old.workdays and counts and not Phrase(tokens).has(Workdays):
            tokens.append(replace(tokens[-1], part=Workdays(old.workdays)))
        return tokens

    def _check_ahead(self, at: float, said: Phrase, context: Context) -> None:
        """Said at 20:30, "in the evening" is neither past nor tomorrow's. But "in the morning" is always the next."""
        is_assumed = not (said.is_timed or said.has(Shift) or self.given.old)
        if at <= self.now:
            raise Refusal(Reason.NO_HOUR if is_assumed and context.day_of(at) == context.today else Reason.PAST)
        is_next_morning = Period.MORNING in said.parts and "上午" not in self.sentence.plain
        if is_assumed and not (said.is_dated or is_next_morning) and at > self.now + DAY - _UNDER_WAY:
            raise Refusal(Reason.NO_HOUR)

    def _check_half(self, plan: Plan, choice: Choice, context: Context) -> None:
        """The text decides no time, but "dinner" or "the 8pm show" is reason to ask whether 7 is the morning."""
        group, clocks = plan.groups[0], plan.groups[0].all(Clock)
        if len(clocks) != 1 or len(halves(clocks[0])) == 1:
            return
        if clocks[0].hour < (6 if clocks[0].digital else MORNING_FROM):
            if plan.repeats and choice.frame.reminder and not context.waking:  # 每天3:30 is at night only for a job
                raise Refusal(Reason.WHICH_HALF)
            return
        if Day(0) in group.parts and morning_is_over(clocks[0], context, self.now):
            return
        wall = self.wall
        morning, evening = halves(clocks[0])
        is_either = clocks[0].hour < MORNING_FROM or not clocks[0].digital
        evening_is_next = is_either and morning <= wall.hour * HOUR + wall.minute * MINUTE < evening
        others = [token.part for token in choice.unused if isinstance(token.part, Clock) and token.part.half == "pm"]
        leads_up = any(0 < (other.hour + 12) * HOUR + other.minute * MINUTE - evening <= 2 * HOUR for other in others)
        is_evening = plan.repeats and any(token.part is Period.BEFORE_MIDNIGHT for token in choice.unused)
        is_late = leads_up or is_evening or _LATE.search(self.sentence.plain)
        if is_late and (plan.repeats or group.has(DatePart) or not evening_is_next):
            raise Refusal(Reason.WHICH_HALF)

    def _check_soon(self, plan: Plan, choice: Choice, context: Context) -> None:
        """By the 24-hour clock 8:15 is in the morning, but "remind me at 8:15" may well be said at 20:00."""
        match plan.groups[0].parts if choice.frame.reminder and not (plan.repeats or context.waking) else None:
            case [Clock(hour, minute, half=None, period=None, literal=False, digital=True)] if not self.given.old:
                late = context.instant(context.today, (hour + 12) * HOUR + minute * MINUTE)
                if MORNING_FROM <= hour <= 12 and 0 < (late - self.now) % DAY < _SOON:
                    raise Refusal(Reason.WHICH_HALF)

    def _name(self, start: int, end: int, choice: Choice) -> str:
        """In Chinese a name may run on into the time."""
        end = min([end, *(at for at, _ in choice.spans if at > start)])
        return self.sentence.typed_between(start + 1, end)
