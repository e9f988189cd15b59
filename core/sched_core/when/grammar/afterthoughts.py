"""A request may end by amending itself: "… at 6am. Start next Monday.", "…, no sorry, 4pm", …，周末就不用了.

That clause is read as an edit of the rest, or else for its one time. It may be the task's, so it is mostly a question.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from sched_core.model.duration import DAY
from sched_core.model.errors import BadInput
from sched_core.model.schedule import Schedule
from sched_core.when import grammar
from sched_core.when.changing import Given, beat_of, repeats, times_of_day
from sched_core.when.grammar import parts, steps
from sched_core.when.grammar.parts import Clock, DatePart, Mark
from sched_core.when.grammar.scan.scanner import Sentence, unquoted
from sched_core.when.grammar.select import chinese, english
from sched_core.when.grammar.select.grouping import find_phrases
from sched_core.when.grammar.select.leftovers import EDGES
from sched_core.when.grammar.select.phrases import FULL_STOP, PUNCTUATION, Phrase, masked
from sched_core.when.reading import Reading, Reason, Refusal, TwoReadings
from sched_core.when.times import fire_times, next_time

# Dictation has no commas, so an apology is a break too.
_BREAK = re.compile(rf"(?:[,;!?。] ?|{FULL_STOP} | --? )+|(?<!no)(?<!'m) (?={english.SORRY}\b)")
_MOST_CLAUSES = 3
# With no other words than these, a clause can only speak of the request: "this is for Friday", 设成每天的.
_NO_TASK = re.compile(
    rf"(?:[{re.escape(PUNCTUATION)}]|(?:{english.SORRY}|{english.EMPTY})\b|{chinese.SORRY}|{chinese.EMPTY})++"
)
_DENIES = re.compile(r"\b(?:no|not|never|off|skip|without)\b(?! more than)|n't|[不别免没]")
_ADDS = re.compile(r"(?i)^and (?!do|make)|\b(?:again|also|too)\b|[再也]")
_ASKS = re.compile("remind|提醒|叫我")
_DOUBTS = (Reason.LEFT_OVER, Reason.TWO_READINGS, Reason.NO_DAY, Reason.UNREAD, Reason.INEXPRESSIBLE)
_RUNS_COMPARED = 10


def read(text: str, now: float, tz: str, given: Given) -> Reading:
    """A request for a new task."""
    sentence = Sentence.of_request(text)
    try:
        reading = steps.read_scanned(sentence, now, tz, given=given)
    except BadInput as refusal:
        is_a_doubt = any(reason.code == refusal.code for reason in _DOUBTS) and not isinstance(refusal, TwoReadings)
        for clause in _last_clauses(sentence) if is_a_doubt else ():
            if amendment := _amendment(clause, now, tz, given):
                return amendment.instead_of_a_refusal(now)
        raise
    for clause in _last_clauses(sentence):
        if clause.names_no_task and (amendment := _amendment(clause, now, tz, given)):
            return amendment.instead_of(reading)
    return reading


def _last_clauses(sentence: Sentence) -> Iterator["_Clause"]:
    """What follows each of the last few breaks, if there are time words on both sides."""
    if sentence.is_a_form or not (tokens := sentence.tokens):
        return
    words = masked(unquoted(sentence.plain), [token.span for token in tokens], "_")
    breaks = list(_BREAK.finditer(words.rstrip(PUNCTUATION)))
    for found in breaks[-_MOST_CLAUSES:]:
        if tokens[0].end <= found.start() < tokens[-1].start:
            yield _Clause(sentence, found)


class _Clause:
    def __init__(self, sentence: Sentence, found: re.Match[str]) -> None:
        self.sentence, self.start, self.is_set_off = sentence, found.end(), found[0] != " "
        self.request = sentence.typed_between(0, found.start())
        self.words = sentence.typed_between(found.end(), len(sentence.plain)).strip(EDGES)
        self.asked = Phrase(token for token in sentence.tokens if token.end <= found.start())
        self.said = Phrase(token for token in sentence.tokens if token.start >= found.end())
        self.times = find_phrases(sentence.plain, list(self.said.tokens))
        self.others = masked(sentence.plain, [time.span for time in self.times])[found.end() :].strip(PUNCTUATION)

    @property
    def names_no_task(self) -> bool:
        if not self.others:
            return self.said.parts[0] is Mark.EXCEPT  # "not today, next Monday"
        # These speak of the task after all: "it's Friday", "I need it by Monday", 周五就要了, 要明天的.
        is_the_topic = self.sentence.language == "zh" and self.said.start == self.start
        is_a_fact = is_the_topic or self.others in ("it's", "it is") or self.others.endswith("的")
        is_the_tasks = Mark.BY in self.said.parts or self.said.looks_back or (is_a_fact and not self.said.repeats)
        return _NO_TASK.fullmatch(self.others) is not None and not is_the_tasks

    def may_edit(self, old: Schedule) -> bool:
        asked, said = self.asked, self.said
        is_a_bound = said.parts[0] in parts.OPENS_A_BOUND or said.parts[-1] is Mark.EXCEPTED
        if not (self.others or is_a_bound):  # a bare time is no move
            return said.has(parts.Interval) and not (repeats(old) or said.has(Clock))
        if said.has(parts.Vague) or (Mark.TO in said.parts and said.has(Clock) and not beat_of(old)):
            return False
        if repeats(old):  # "make it 8am on Fridays" leaves the other days as they are
            return not (said.has(parts.Weekdays) and said.has(Clock)) or _ADDS.search(self.words) is not None
        # A one-off does not record its zone, nor that it was some minutes ahead: "in 10 minutes, actually 15".
        return not (asked.has(parts.Zone) or (asked.has(parts.Offset) and not asked.has(Clock) and said.has(Clock)))

    def time_to_join(self, base: Reading) -> str | None:
        """Its one time, if that adds what the request lacks. A prompt may need other words, so it must have none."""
        if len(self.times) != 1 or _DENIES.search(self.others):
            return None
        [time], asked = self.times, self.asked
        says_more = _BREAK.search(self.others) or _ASKS.search(self.others) or time.has(parts.Shift)
        is_a_remark = base.reminder and base.text and not says_more
        is_all = all(time.start <= each.start < time.end or type(each.part) is Mark for each in self.said.tokens)
        if not ((self.names_no_task or is_a_remark) and is_all) or time.has(parts.Zone):
            return None
        # Days or hours that narrow a repetition may as well be those to leave out.
        has_its_days = asked.repeats and (asked.is_whole or asked.has(DatePart) or asked.period <= DAY)
        is_a_rival = time.clashes(asked) or (has_its_days and (time.is_dated or asked.is_timed))
        is_hours = Mark.TO in time.parts and time.is_timed and not (self.names_no_task and asked.beat)
        return None if is_hours or (is_a_rival and not time.only_limits) else self.sentence.typed_between(*time.span)


@dataclass(frozen=True)
class _Amendment:
    clause: _Clause
    base: Reading  # of the request alone
    amended: Reading
    is_an_edit: bool

    def instead_of(self, reading: Reading) -> Reading:
        """The usual reading has passed over the clause, or has taken its time and left its other words as text."""
        if reading.schedule == self.base.schedule:
            raise self._question(reading)
        is_tidier = reading.schedule == self.amended.schedule and reading.text != self.base.text
        return self.amended if is_tidier and self.clause.is_set_off else reading

    def instead_of_a_refusal(self, now: float) -> Reading:
        is_an_order = self.is_an_edit and self.clause.is_set_off and not re.match(r"(?i)\w+s ", self.clause.words)
        if is_an_order and self.base.reminder and self._only_narrows(now):  # unlike "the race. Starts May 5"
            return self.amended
        text = self.base.text + self.clause.sentence.typed.removeprefix(self.clause.request)
        raise self._question(replace(self.base, text=text.strip(EDGES)))

    def _only_narrows(self, now: float) -> bool:
        """And leaves a repetition, since an end that leaves one run may be the task's deadline: 月底截止."""
        old, runs = self.base.schedule, list(islice(fire_times(self.amended.schedule, now), _RUNS_COMPARED))
        if old.cron != self.amended.schedule.cron and self.clause.said.is_dated and not self.clause.said.repeats:
            return False  # 周五就不用了 may be meant for one Friday
        if self.clause.said.parts[0] is Mark.TO and not self.clause.said.has(parts.MonthDays):
            return False  # 到4月就不用了 may end with March
        if beat := beat_of(old):  # within hours, a beat moves onto the clock
            return len(runs) > 1 and beat_of(self.amended.schedule) == beat
        return len(runs) > 1 and all(next_time(_begun(old, now), run - 1) == run for run in runs)

    def _question(self, as_text: Reading) -> BadInput:
        return Refusal(Reason.WHOSE).as_error(self.clause.words, self.clause.sentence.language, (self.amended, as_text))


def _amendment(clause: _Clause, now: float, tz: str, given: Given) -> _Amendment | None:
    try:
        base = steps.read(clause.request, now, tz, given=given)
    except BadInput:
        return None
    if not base.reminder and (not base.text or _ASKS.search(clause.others)):
        return None  # the request is still to come
    # Joined to a one-off, a repetition starts with the run that was asked for.
    for way in (_edited, _joined) if repeats(base.schedule) else (_joined, _edited):
        with suppress(BadInput):
            new = way(base, clause, now, tz, given)
            if new and new.schedule != base.schedule and not (new.schedule.at and _ADDS.search(clause.words)):
                return _Amendment(clause, base, new, is_an_edit=way is _edited)
    return None


def _joined(base: Reading, clause: _Clause, now: float, tz: str, given: Given) -> Reading | None:
    if not (time := clause.time_to_join(base)):
        return None
    joined = steps.read(f"{clause.request}, {time}", now, tz, given=given)
    return joined if joined.text == base.text else None


def _edited(base: Reading, clause: _Clause, now: float, tz: str, given: Given) -> Reading | None:
    old = _begun(base.schedule, now)
    known = replace(given, old=old, is_casual=True)
    if not (clause.may_edit(old) and (new := grammar.edits.read_change(clause.words, now, old.tz, known))):
        return None
    if clause.asked.has(parts.Lasting) and new.schedule == replace(old, start=new.schedule.start):
        # "For two weeks" counts from the new start.
        return steps.read(clause.request, now, tz, given=replace(given, start=new.schedule.start))
    notes = base.notes if repeats(old) and times_of_day(new.schedule) == times_of_day(old) else ()
    return replace(base, schedule=new.schedule, notes=tuple(dict.fromkeys(notes + new.notes)))


def _begun(schedule: Schedule, now: float) -> Schedule:
    """As it would be stored: an interval starts one interval from now."""
    every = schedule.every
    return replace(schedule, start=now + every.total_seconds) if every and schedule.start is None else schedule
