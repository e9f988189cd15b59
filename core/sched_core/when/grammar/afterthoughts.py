"""A request may end by amending itself: "… at 6am. Start next Monday.", "…, no sorry, 4pm", …，周末就不用了.

That clause is read as an edit of the rest, or else for its one time. It may be the task's, so it is mostly a question.
"""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from sched_core.model.errors import BadInput
from sched_core.when import grammar
from sched_core.when.changing import Given, repeats, times_of_day
from sched_core.when.grammar import parts, steps
from sched_core.when.grammar.scan.scanner import OPAQUE, Sentence
from sched_core.when.grammar.select import chinese, english
from sched_core.when.grammar.select.grouping import find_phrases
from sched_core.when.grammar.select.leftovers import EDGES
from sched_core.when.grammar.select.phrases import FULL_STOP, PUNCTUATION, Phrase, masked
from sched_core.when.reading import Reading, Reason, Refusal, TwoReadings
from sched_core.when.times import fire_times

# Dictation has no commas, so an apology is a break too.
_BREAK = re.compile(rf"(?:[,;!?。] ?|{FULL_STOP} | --? )+|(?<!no)(?<!'m) (?={english.SORRY}\b)")
_MOST_CLAUSES = 3
# With no other words than these, a clause can only speak of the request: "this is for Friday", 设成每天的.
_NO_TASK = re.compile(
    rf"(?:[{re.escape(PUNCTUATION)}]|(?:{english.SORRY}|{english.EMPTY})\b|{chinese.SORRY}|{chinese.EMPTY})++"
)
_DENIES = re.compile(r"\b(?:no|not|never|off|skip|without)\b(?! more than)|n't|[不别免没]")
_ADDS = re.compile(r"\b(?:again|also|too)\b|[再也]")  # so they move no one-off
_DOUBTS = ("left_over", "two_readings", "no_day", "unread", "inexpressible")


def read(text: str, now: float, tz: str, given: Given) -> Reading:
    """A request for a new task."""
    sentence = Sentence.of_request(text)
    outcome = steps.outcome(sentence, now, tz, given)
    if isinstance(outcome, Reading) or (outcome.code in _DOUBTS and not isinstance(outcome, TwoReadings)):
        for found in _breaks(sentence):
            if reading := _Afterthought(sentence, found, now, tz, given).settle(outcome):
                return reading
    if isinstance(outcome, BadInput):
        raise outcome
    return outcome


def _breaks(sentence: Sentence) -> list[re.Match[str]]:
    """Those before the last few clauses, if there are time words on both sides."""
    if sentence.is_a_form or not (tokens := sentence.tokens):
        return []
    spans = [found.span() for found in OPAQUE.finditer(sentence.plain)] + [(t.start, t.end) for t in tokens]
    breaks = list(_BREAK.finditer(masked(sentence.plain, spans, "_").rstrip(PUNCTUATION)))
    return [found for found in breaks[-_MOST_CLAUSES:] if tokens[0].end <= found.start() < tokens[-1].start]


class _Afterthought:
    """The words after a break."""

    def __init__(self, sentence: Sentence, found: re.Match[str], now: float, tz: str, given: Given) -> None:
        self.language, self.now, self.tz, self.given = sentence.language, now, tz, given
        self.request, self.is_set_off = sentence.typed_between(0, found.start()), found[0] != " "
        self.said = Phrase(token for token in sentence.tokens if token.end <= found.start())
        self.words = sentence.typed_between(found.end(), len(sentence.plain)).strip(EDGES)
        self.typed = sentence.typed[len(self.request) :]
        self.tokens = [token for token in sentence.tokens if token.start >= found.end()]
        phrases = find_phrases(sentence.plain, self.tokens)
        self.times = {phrase: sentence.typed_between(*phrase.span) for phrase in phrases}
        self.others = masked(sentence.plain, [phrase.span for phrase in phrases])[found.end() :].strip(PUNCTUATION)
        self.is_bare = not self.others and self.tokens[0].part not in parts.OPENS_A_BOUND
        is_a_fact = self.others in ("it's", "it is")  # "it's Friday" may only say what day it is
        says_not = not self.others and self.tokens[0].part is parts.Mark.EXCEPT
        self.names_no_task = says_not or (bool(_NO_TASK.fullmatch(self.others)) and not is_a_fact)

    def settle(self, outcome: Reading | BadInput) -> Reading | None:
        """Raises the question, if there is one. None: the words amend nothing, or were read well already."""
        is_the_tasks = isinstance(outcome, Reading) and not self.names_no_task
        if is_the_tasks or not (base := self._base()) or (isinstance(outcome, Reading) and outcome.text == base.text):
            return None
        edited = self._as_an_edit(base)
        if not (amended := edited or self._with_its_time(base)) or amended.schedule == base.schedule:
            return None
        if amended.schedule.at and _ADDS.search(self.others):
            return None
        if isinstance(outcome, BadInput):
            if edited and self._is_plain(base, edited):
                return edited
            outcome = replace(base, text=(base.text + self.typed).strip(EDGES))
        elif outcome.schedule != base.schedule:  # its time was read, but its other words were left in the text
            return amended if outcome.schedule == amended.schedule and self.is_set_off else None
        raise Refusal(Reason.WHOSE).as_error(self.words, self.language, (amended, outcome))

    def _base(self) -> Reading | None:
        """The request, if it is whole without these words."""
        with suppress(BadInput):
            base = read(self.request, self.now, self.tz, self.given)
            is_whole = base.reminder or (base.text and not re.search("remind|提醒|叫我", self.others))
            return base if is_whole else None
        return None

    def _as_an_edit(self, base: Reading) -> Reading | None:
        """A bare time is no move, but it may be the repetition that the request lacks."""
        old, said = base.schedule, Phrase(self.tokens)
        is_a_rhythm = said.has(parts.Interval) and not (repeats(old) or said.has(parts.Clock))
        if said.has(parts.Vague) or (self.is_bare and not is_a_rhythm):
            return None
        if old.every and old.start is None:
            old = replace(old, start=self.now + old.every.total_seconds)
        with suppress(BadInput):
            if new := grammar.edits.read_change(self.words, self.now, old.tz, replace(self.given, old=old)):
                notes = base.notes if repeats(old) and times_of_day(new.schedule) == times_of_day(old) else ()
                return replace(base, schedule=new.schedule, notes=tuple(dict.fromkeys(notes + new.notes)))
        return None

    def _with_its_time(self, base: Reading) -> Reading | None:
        """If that adds what the request lacks. A prompt may need the clause's other words, so it must have none."""
        if len(self.times) != 1 or _DENIES.search(self.others):
            return None
        [(time, words)] = self.times.items()
        is_a_remark = base.reminder and base.text and not (_BREAK.search(self.others) or time.has(parts.Shift))
        is_all = all(time.start <= token.start < time.end or type(token.part) is parts.Mark for token in self.tokens)
        # Days or hours that narrow a repetition may as well be those to leave out.
        is_hours = parts.Mark.TO in time.parts and time.is_timed and not self.names_no_task
        narrows = is_hours or (self.said.repeats and self.said.is_whole and not time.only_limits)
        is_a_rival = time.has(parts.Zone) or (time.clashes(self.said) and not time.only_limits)
        if not ((self.names_no_task or is_a_remark) and is_all) or narrows or is_a_rival:
            return None
        with suppress(BadInput):
            reading = steps.read(f"{self.request}, {words}", self.now, self.tz, given=self.given)
            return reading if reading.text == base.text else None
        return None

    def _is_plain(self, base: Reading, edited: Reading) -> bool:
        """A reminder's repetition is changed with no question, if it still repeats: 月底截止 may be a deadline."""
        goes_on = repeats(base.schedule) and len([*islice(fire_times(edited.schedule, self.now), 2)]) > 1
        return base.reminder and goes_on and self.is_set_off
