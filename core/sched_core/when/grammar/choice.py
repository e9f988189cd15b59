"""Which phrases are the schedule, and what is left as the task's text."""

import re
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

from sched_core.model.duration import DAY
from sched_core.when.grammar.parts import (
    Clock, Count, DatePart, Day, Frame, Interval, Lasting, Limit, Mark, Minutes, MonthDays, Nth, Offset, Period,
    Relative, Shift, TimePart, Token, Trust, Vague, Weekdays, Zone,
)
from sched_core.when.grammar.phrases import Phrase, find_phrases, is_closed, is_possessive
from sched_core.when.grammar.refusal import Reason, Refusal
from sched_core.when.grammar.scanner import Sentence, scan

_PUNCTUATION = " ,.;:!?。、()~-"
_BLANK = re.compile(rf"(?:[{_PUNCTUATION}在于到就要]|大约|大概|\b(?:at|on|the|about|once|just)\b)*", re.ASCII)
_CLAUSE_ENDS = re.compile(r"[ )]*(?:$|[,.;!?。])")
# After these, a time describes something: "a table for 7pm", "the report is due Friday", 改到周五.
_DESCRIBES = re.compile(
    r"(?:\b(?:for|about|of|to|is|are|was|be|due|it's|starts?|begins?|ends?|closes|opens|expires?|leaves|arrives|lands"
    r"|than|the|my|our|your|an?) |[到至成为是订约的]|关于)$"
)
_LOOKS_AHEAD = re.compile(r"\b(?:forecast|weather|calendar|agenda|schedule|events|meetings|plan|meals) $")
_SETS_A_TIME = re.compile("(?:^|[,。;在于我要得])$")
_BOUNDS = (Mark.FROM, Mark.ONWARDS, Mark.UNTIL, Mark.EXCEPT, Mark.EXCEPTED, Mark.TO)


@dataclass(frozen=True)
class Choice:
    tokens: tuple[Token, ...]
    spans: tuple[tuple[int, int], ...]  # of the schedule's phrases
    frames: tuple[Token, ...]  # those that frame this request, not words inside the task


def choose(sentence: Sentence) -> Choice:
    tokens = list(scan(sentence))
    frames = [token for token in tokens if isinstance(token.part, Frame)]
    return _Chooser(sentence, find_phrases(sentence.plain, tokens), frames).choose()


class _Chooser:
    def __init__(self, sentence: Sentence, phrases: list[Phrase], frames: list[Token]) -> None:
        self.sentence, self.text, self.frames = sentence, sentence.plain, frames
        self.phrases = [phrase for phrase in phrases if phrase.tokens[0].trust is not Trust.NUMBER]
        self.reminders = [frame for frame in frames if isinstance(frame.part, Frame) and frame.part.reminder]
        blanked = list(self.text)
        for frame in frames:
            blanked[frame.start : frame.end] = " " * (frame.end - frame.start)
        self.unframed = "".join(blanked)

    def choose(self) -> Choice:
        anchor = self._anchor()
        chosen = self._around(anchor) if anchor else self._unanchored()
        schedule = reduce(add, chosen)
        kept = [[token for token in phrase.tokens if not _is_text(token, phrase, schedule)] for phrase in chosen]
        spans = tuple((min(t.start for t in tokens), max(t.end for t in tokens)) for tokens in kept if tokens)
        if not spans:
            raise Refusal(Reason.NO_TIME)
        return Choice(tuple(token for tokens in kept for token in tokens), spans, self._framing(spans))

    def _blank(self, start: int, end: int) -> bool:
        """Whether only framing and punctuation stand here."""
        return start >= end or _BLANK.fullmatch(self.unframed, start, end) is not None

    def _anchor(self) -> Phrase | None:
        """The phrase beside the reminder wording, or else the one that opens the sentence."""
        phrases = [phrase for phrase in self.phrases if not is_possessive(self.text, phrase.end)]
        for reminder in self.reminders[:1]:
            for phrase in phrases:
                ahead = phrase.end <= reminder.start and self._blank(phrase.end, reminder.start)
                if ahead or (phrase.start >= reminder.end and self._blank(reminder.end, phrase.start)):
                    return None if not ahead and self._describes_a_noun(phrase) else phrase
        first = next((phrase for phrase in phrases[:1] if self._blank(0, phrase.start)), None)
        others = any(phrase.is_dated and not self._is_descriptive(phrase) for phrase in phrases[1:])
        return None if first and others and self._is_noun(first) else first

    def _around(self, anchor: Phrase) -> list[Phrase]:
        complete = anchor.is_dated and (anchor.is_timed or anchor.has(Period))
        earlier = [phrase for phrase in self.phrases if phrase.end <= anchor.start]
        chosen = [*(p for p in earlier if not complete or _only_limits(p)), anchor]
        if not anchor.is_timed and not anchor.is_dated and not anchor.has(Period):
            # "10 minutes before" needs whichever time the sentence holds, even one that describes a thing.
            return self._without_rivals([*chosen, *(p for p in self.phrases if p.start >= anchor.end)])
        schedule = reduce(add, self._without_rivals(chosen))
        for phrase in self.phrases:
            if phrase.start >= anchor.end and self._continues(schedule, phrase):
                chosen.append(phrase)
                schedule += phrase
        return chosen

    def _unanchored(self) -> list[Phrase]:
        chosen = [phrase for phrase in self.phrases if not self._is_descriptive(phrase)]
        timed = [phrase for phrase in self.phrases if phrase.is_timed and phrase.tokens[0].trust is Trust.FIRM]
        if not chosen and len(timed) == 1 and (self._ends_clause(timed[0]) or self.text.startswith("的", timed[0].end)):
            chosen = timed if self.reminders or self._ends_clause(timed[0]) else []
        if not any(phrase.is_timed or phrase.is_dated or phrase.has(Period | Vague) for phrase in chosen):
            raise Refusal(Reason.NO_TIME)
        if any(phrase.is_timed for phrase in chosen):
            chosen = [phrase for phrase in chosen if not self._is_aside(phrase)]
        return self._without_rivals(chosen)

    def _without_rivals(self, phrases: list[Phrase]) -> list[Phrase]:
        times = [phrase for phrase in phrases if not _only_limits(phrase)]
        if sum(phrase.has(Clock) for phrase in times) > 1 or sum(phrase.has(DatePart) for phrase in times) > 1:
            words = " … ".join(self.sentence.typed_between(phrase.start, phrase.end) for phrase in times)
            raise Refusal(Reason.TWO_READINGS, words)
        return phrases

    def _continues(self, schedule: Phrase, phrase: Phrase) -> bool:
        """Whether a later phrase adds what the schedule still lacks."""
        adjoins = self._blank(schedule.end, phrase.start)
        if is_possessive(self.text, phrase.end) or (not adjoins and self._is_descriptive(phrase)):
            return False
        set_off = bool(re.search("[,;.。(] ?$", self.text[max(0, phrase.start - 2) : phrase.start]))
        at_edge = adjoins or self._ends_clause(phrase)
        if _only_limits(phrase):
            if phrase.has(Shift):
                return self._ends_clause(phrase) and (set_off or adjoins)
            from_something = phrase.parts[0] is Mark.FROM and self.text.startswith(("from", "从"), phrase.start)
            if from_something and not set_off and not adjoins and not (schedule.beat and Mark.TO in phrase.parts):
                return False
            return at_edge and (schedule.repeats or phrase.has(Zone))
        if not schedule.is_timed:
            return _refines(schedule, phrase) and (at_edge or phrase.is_timed)
        if schedule.beat:
            narrows = phrase.has(Minutes) or (phrase.repeats and not phrase.beat) or Mark.TO in phrase.parts
            return at_edge and narrows
        if phrase.is_timed or schedule.has(Offset) or not at_edge:
            return False
        if schedule.is_dated:
            return schedule.repeats and not schedule.has(DatePart) and _picks_days(schedule, phrase)
        # Chinese puts the day first, so in 8点提醒我明天带伞 the day belongs to the task.
        day_may_follow = self.sentence.language == "en" or self._ends_clause(phrase)
        past = any(isinstance(part, Day | Relative) and part.ahead < 0 for part in phrase.parts)
        return phrase.repeats or (day_may_follow and not past and not phrase.has(Offset | Vague))

    def _ends_clause(self, phrase: Phrase) -> bool:
        return _CLAUSE_ENDS.match(self.unframed, phrase.end) is not None

    def _is_noun(self, phrase: Phrase) -> bool:
        nouns = all(token.trust is Trust.NOUN for token in phrase.tokens)
        return nouns and phrase.tokens[0].end == phrase.end and not is_closed(self.text, phrase.end)

    def _describes_a_noun(self, phrase: Phrase) -> bool:
        """As in "remind me about the 3pm meeting"."""
        return self.text.endswith(("the ", "about "), 0, phrase.start) and not is_closed(self.text, phrase.end)

    def _is_descriptive(self, phrase: Phrase) -> bool:
        """Whether a phrase that stands among the task's words is about the task."""
        before = self.text[max(0, phrase.start - 12) : phrase.start]
        first = phrase.tokens[0]
        if is_possessive(self.text, phrase.end) or (phrase.has(Lasting) and _LOOKS_AHEAD.search(before)):
            return True
        if _DESCRIBES.search(before) and not self.text.startswith(("every", "each", "每"), first.start):
            return True
        if not self.text[first.start].isascii() or not self.text[phrase.end - 1].isascii():
            lone_noun = len(phrase.tokens) == 1 and first.trust is Trust.NOUN
            weak = lone_noun or not (phrase.is_timed or _only_limits(phrase))
            return weak and not _SETS_A_TIME.search(before) and (lone_noun or not self._ends_clause(phrase))
        return self._is_noun(phrase) and not self.text.startswith("on ", first.start)

    def _is_aside(self, phrase: Phrase) -> bool:
        """A vague or backward-looking phrase in the middle of the task: "check logs from last week for errors"."""
        past = any(isinstance(part, Day | Relative) and part.ahead < 0 for part in phrase.parts)
        return not phrase.is_timed and not self._ends_clause(phrase) and (past or phrase.has(Count | Lasting))

    def _framing(self, spans: tuple[tuple[int, int], ...]) -> tuple[Token, ...]:
        """Frames that open or close the sentence, and reminder wording that touches the schedule."""
        untimed = list(self.unframed)
        for start, end in spans:
            untimed[start:end] = " " * (end - start)
        rest = "".join(untimed)
        opening = _BLANK.match(rest)
        opens_until, closes_from = opening.end() if opening else 0, len(rest.rstrip(_PUNCTUATION))
        frames = []
        for frame in self.frames:
            assert isinstance(frame.part, Frame)
            closes = frame.start >= closes_from
            touches = any(self._blank(*sorted_gap) for sorted_gap in (_gap(frame, span) for span in spans))
            opens = frame.end <= opens_until and not frame.part.closing
            starts_clause = self.unframed[: frame.start].rstrip().endswith((",", ".", "。"))
            if opens or closes or (frame.part.reminder and (touches or starts_clause)):
                frames.append(frame)
            elif frame.part.reminder and frame.end - frame.start > 2 and self.text[frame.end - 1] in "我e":
                frames.append(replace(frame, part=replace(frame.part, kept=True)))
        return tuple(frames)


def _gap(frame: Token, span: tuple[int, int]) -> tuple[int, int]:
    return (span[1], frame.start) if span[1] <= frame.start else (frame.end, span[0])


def _only_limits(phrase: Phrase) -> bool:
    """Whether it only bounds a schedule that is given elsewhere."""
    parts = phrase.parts
    if phrase.has(Interval) and not isinstance(parts[0], Mark | Limit):
        return False
    if parts[0] in _BOUNDS or parts[-1] in (Mark.ONWARDS, Mark.EXCEPTED):
        return not phrase.has(Interval) and Mark.EVERY not in parts
    return all(isinstance(part, Limit) or part is Mark.FILLER for part in parts) or (
        isinstance(parts[0], Count | Lasting) and not phrase.repeats
    )


def _refines(schedule: Phrase, phrase: Phrase) -> bool:
    """Whether the phrase narrows a schedule that has no time of day yet, rather than naming another."""
    if phrase.has(Offset) or (schedule.has(Period) and phrase.has(Period | DatePart) and schedule.is_dated):
        return False
    if not phrase.has(DatePart):
        return phrase.has(TimePart | Vague) or phrase.beat > 0 or (phrase.repeats and not schedule.is_dated)
    if schedule.has(Day | Weekdays | MonthDays | Nth | Offset) or schedule.has(Period):
        return False
    return _picks_days(schedule, phrase)


def _picks_days(schedule: Phrase, phrase: Phrase) -> bool:
    if phrase.has(Day | Relative):
        return False
    daily = any(isinstance(part, Interval) and part.length.rough_seconds == DAY for part in schedule.parts)
    return phrase.has(Weekdays) and phrase.repeats if daily else phrase.has(Weekdays | MonthDays | Nth)


def _is_text(token: Token, phrase: Phrase, schedule: Phrase) -> bool:
    """Words at a phrase's edge that turn out to be the task's: "meditate for 20 minutes", 9点开始写."""
    if token not in (phrase.tokens[0], phrase.tokens[-1]):
        return False
    match token.part:
        case Lasting(length):
            daily = length.days > 1 and schedule.has(Clock) and not schedule.has(DatePart)
            return not (schedule.repeats or daily) or length.rough_seconds <= (schedule.beat or DAY)
        case Count():
            return not schedule.repeats and token.part.runs > 1
        case Mark.ONWARDS:
            dated = len(phrase.tokens) > 1 and phrase.has(Day | Relative | MonthDays) and not phrase.repeats
            return not schedule.repeats or not (schedule.beat or dated or token.end < schedule.end or _ends_on_a_date(phrase))
        case Vague.EVENT:
            return schedule.has(Clock)
    return False


def _ends_on_a_date(phrase: Phrase) -> bool:
    return Mark.FROM in phrase.parts or isinstance(phrase.parts[-2], DatePart)
