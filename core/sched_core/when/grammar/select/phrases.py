"""A phrase is a run of time words. This is what one says, and how it sits among the other words."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from types import UnionType

from sched_core.model.duration import DAY, HOUR
from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Clock, DatePart, Day, Interval, Mark, Offset, Relative, Token, Trust, Weekdays
from sched_core.when.grammar.resolve.clocks import EARLIEST_RISE, bind_periods, readings
from sched_core.when.reading import Refusal

Span = tuple[int, int]

PUNCTUATION = " ,.;:!?。、()[]【】~-"
FULL_STOP = r"(?:(?<!\b[dm]r)(?<!\bmrs)|(?<=the dr))\."  # and not that of "Dr. Lee"
# What says nothing by itself.
BLANK = re.compile(rf"(?:[{re.escape(PUNCTUATION)}在于到就要]|大约|大概|\b(?:at|on|the|about|once|just)\b)*", re.ASCII)
# What may follow a number that is an hour, or a noun that is a time.
_CLOSING_WORDS = "to|and|that|about|for|with|if|so|at|on|in|from|please|thanks?|would|remind|i|we|re"
OPENS_A_CLAUSE = re.compile(r" (?:they|s?he|it(?:'?s)?|his|her) ")
CLOSED = re.compile(rf" *$| ?[,.;:!?。、)-](?!\d)|[^ -~]| (?:{_CLOSING_WORDS})\b|{OPENS_A_CLAUSE.pattern}")
_A_TRAIN = re.compile(r"the \d+:\d\d(?: ?[ap]m)?$")  # "the 7:45 | to Leeds"
POSSESSIVE = re.compile("'s?(?![a-z])|的(?!时候|吧?(?:$|[,。]))")  # 六点的 at the end describes no noun of the text
COPULA = re.compile("是(?![不否])| (?:is|are) ")
DETERMINER = re.compile(r"(?:\b(?:the|an?|my|our|your|his|her|their|last|past|next|than) |(?<!when it)'s |过去|最?近)$")


class Phrase:
    def __init__(self, tokens: Iterable[Token]) -> None:
        self.tokens = tuple(tokens)
        self.parts = [token.part for token in self.tokens]
        self.start = min((token.start for token in self.tokens), default=0)
        self.end = max((token.end for token in self.tokens), default=0)
        self.span = self.start, self.end
        self.looks_back = any(isinstance(part, Day | Relative) and part.ahead < 0 for part in self.parts)
        # The seconds between runs, if it repeats within a day; else 0.
        self.beat = max((part.length.seconds for part in self.parts if isinstance(part, Interval)), default=0)
        self.weekdays = [day for part in self.parts if isinstance(part, Weekdays) for day in part.values]
        self.repeats = len(self.weekdays) > 1 or Mark.EVERY in self.parts or self.has(Interval | parts.Workdays)
        soon = any(isinstance(part, Offset) and part.length.seconds for part in self.parts)
        self.is_timed = soon or self.has(Clock) or self.beat > 0  # it settles the time of day
        self.is_dated = self.has(DatePart | Offset | parts.Either) or self.repeats
        # Whether it lacks neither its days nor its time of day.
        self.is_whole = self.is_timed and (self.has(DatePart | Offset) or (self.repeats and self.period <= DAY))
        self.has_a_start = Mark.FROM in self.parts or Mark.ONWARDS in self.parts
        self.has_an_exception = Mark.EXCEPT in self.parts or Mark.EXCEPTED in self.parts
        self.is_a_stretch = all(isinstance(part, Relative | parts.Months) for part in self.parts)
        # Whether it only bounds a schedule that is given elsewhere.
        self.only_limits = all(isinstance(part, parts.Limit) or part is Mark.FILLER for part in self.parts)
        first = next((part for part in self.parts if not isinstance(part, parts.Lasting | parts.Count)), None)
        if first and (first in (*parts.OPENS_A_BOUND, Mark.TO) or self.parts[-1] in parts.CLOSES_A_BOUND):
            self.only_limits = not self.has(Interval) and (self.parts[0] is Mark.EXCEPT or Mark.EVERY not in self.parts)
        named = self.is_timed or self.is_dated or self.has(parts.Period | parts.Vague)
        self.names_a_time = self.has(parts.Shift) or (named and not self.only_limits)

    def has(self, kind: type | UnionType) -> bool:
        return any(isinstance(part, kind) for part in self.parts)

    @property
    def unbounded(self) -> list[parts.Part]:
        """Its parts before the first bound."""
        return list(takewhile(lambda part: part not in parts.OPENS_A_BOUND, self.parts))

    @cached_property
    def times(self) -> list[int]:
        """The seconds of the day that its one clock time, or part of the day, can mean."""
        with suppress(Refusal):
            match [token.part for token in bind_periods(list(self.tokens)) if isinstance(token.part, Clock)]:
                case [clock]:
                    return readings(clock)
        return []

    @property
    def period(self) -> float:
        """Roughly the seconds between runs, if it repeats."""
        own = self.unbounded
        weekdays = {day for part in own if isinstance(part, Weekdays) for day in part.values}
        lengths = [part.length.rough_seconds for part in self.parts if isinstance(part, Interval)]
        cycle = min(lengths, default=7 * DAY if weekdays and Mark.TO not in own else DAY)
        return cycle / len(weekdays) if weekdays and cycle > DAY else cycle

    @property
    def lacks_its_weekday(self) -> bool:
        own = takewhile(lambda part: part is not Mark.UNTIL, self.parts)
        return self.period % (7 * DAY) == 0 and not any(isinstance(part, DatePart) for part in own)

    @property
    def names_its_rounds(self) -> bool:
        """Whether it repeats and says on which days, as a bare "weekly" does not."""
        return self.repeats and (self.period <= DAY or self.has(DatePart))

    @property
    def is_a_topic(self) -> bool:
        """Whether it only names days that work may be about: "yesterday", "from this week", "by Friday", 6月."""
        mark = self.parts[0] if self.parts[0] in (Mark.FROM, Mark.BY) else None
        days = self.parts[1:] if mark else self.parts
        kinds = Day | Relative | parts.Months | parts.Year | Offset
        has_a_weekday = mark is Mark.BY or (self.has(Relative) and self.repeats)  # as "this weekend" has
        are_days = all(isinstance(day, kinds | Weekdays if has_a_weekday else kinds) for day in days)
        return bool(days) and are_days and not self.is_timed

    def less_bounds_of(self, other: "Phrase") -> "Phrase":
        """If that one repeats, the date in "at 7 starting May 5" only bounds it, and leaves room for its days."""
        if not other.repeats or self.only_limits or (Mark.TO in self.parts and self.has(Weekdays) and not self.beat):
            return self
        own, is_a_bound = [], False
        for token in self.tokens:
            is_a_date = isinstance(token.part, DatePart | Offset)
            is_a_bound = token.part in (*parts.OPENS_A_BOUND, Mark.TO) or (is_a_bound and is_a_date)
            if not (is_a_bound and is_a_date):
                own.append(token)
        return Phrase(own)

    def clashes(self, other: "Phrase") -> bool:
        """Whether each names the time of day, or each the day, so that no schedule can hold both."""
        one, another = self.less_bounds_of(other), other.less_bounds_of(self)
        kinds = one._settles() & another._settles() if self.parts != other.parts else set()
        return bool(kinds) and not (kinds == {"rhythm"} and (self.beat > 0) != (other.beat > 0))

    def contradicts(self, other: "Phrase") -> bool:
        """Whether its hour is a strange one for the other's part of the day: "in the morning" and "at 2"."""
        clocks = [part for part in self.parts if isinstance(part, Clock)]
        hours = {clock.hour % 12 + 12 for clock in clocks if clock.half != "am"}
        hours |= {clock.hour % 12 for clock in clocks if clock.half != "pm" and clock.hour <= 12}
        periods = [part for part in other.parts if isinstance(part, parts.Period)]
        if parts.Period.MORNING in periods:
            hours -= {*range(EARLIEST_RISE)}
        elif parts.Period.EVENING in periods and min(hours, default=0) < EARLIEST_RISE:
            return False  # the night goes on past midnight
        return any(hours.isdisjoint(period.hours) for period in periods)

    def leads_up_to(self, event: "Phrase") -> list[int]:
        """Its times of day that are just before the event's, as 7 is on the evening of a film at 8."""
        return [own for own in self.times if any(0 < other - own <= 2 * HOUR for other in event.times)]

    def _settles(self) -> set[str]:
        spans = sum(isinstance(part, Relative | parts.Year | parts.Months) for part in self.parts)
        days = sum(isinstance(part, DatePart | Offset | parts.Either) for part in self.parts) - spans
        half = any(isinstance(part, Clock) and part.half for part in self.parts) and not self.repeats
        found = {
            "clock": self.has(Clock) or (self.has(Offset) and self.is_timed),
            "period": self.has(parts.Period) and not half,
            "day": days,
            "span": spans or self.has(Day),
            "month": self.has(parts.Months) or (self.has(Weekdays) and not self.repeats and not spans),
            "rhythm": self.has(Interval),
        }
        return {kind for kind, settled in found.items() if settled}

    def describes(self, text: str) -> bool:
        """Whether it describes a noun, as in "Monday's notes", 周五的会 and "the 3pm meeting"."""
        determined = DETERMINER.search(text, max(0, self.start - 8), self.start)
        is_closed = CLOSED.match(text, self.end) and not _A_TRAIN.search(text, max(0, self.start - 4), self.end)
        is_thing = determined and (self.tokens[0].trust is not Trust.FIRM or not is_closed)
        return bool(is_thing or POSSESSIVE.match(text, self.end) or re.search(r"'s \d", text[self.start : self.end]))

    def is_a_subject(self, text: str, time: "Phrase") -> bool:
        """Whether it follows that time only as the day of which a new clause speaks: "at 9pm, Mondays are busy"."""
        is_a_day = self.has(DatePart) and not (self.is_timed or self.only_limits)
        is_singular = text.startswith(" is ", self.end) and not (time.repeats or self.repeats)
        ends_a_list = isinstance(time.parts[-1], Weekdays) and self.has(Weekdays) and not is_singular
        follows = (time.is_timed or is_singular) and text[time.end : self.start].strip() in (",", "-")
        return is_a_day and follows and not ends_a_list and COPULA.match(text, self.end) is not None

    def is_a_bare_word(self, text: str) -> bool:
        """As "Sunday" is, and "on Sunday" is not."""
        led = text.startswith(("on ", "in ", "during ", "每"), self.start)
        return self.tokens[0].trust is Trust.NOUN and self.tokens[0].end == self.end and not led

    def is_noun(self, text: str) -> bool:
        """Whether it is one word that may start a name, as in "Sunday dinner" and 一点水."""
        first = self.tokens[0]
        if not self.is_a_bare_word(text):
            return False
        if isinstance(first.part, Clock) and not text[first.start].isascii():
            is_asked_for = first.part.hour > 1 and text.startswith("  ", self.end)  # 两点提醒我, unlike 早一点提醒我
            return first.part.hour <= 3 and not is_asked_for and not text.endswith(tuple("在要得我"), 0, first.start)
        if text.startswith("at ", first.start):  # "look at 3 files"
            return re.match(r" [a-z]+[^s ']s\b", text[self.end :]) is not None
        is_a_subject = self.start == 0 and text.startswith(" is ", self.end)  # "Friday is payday"
        return text[self.end : self.end + 1].isalpha() or not (is_a_subject or CLOSED.match(text, self.end))


def joined(phrases: Iterable[Phrase]) -> Phrase:
    return Phrase(token for phrase in sorted(phrases, key=lambda phrase: phrase.start) for token in phrase.tokens)


def within(tokens: Iterable[Token], start: int, end: int) -> Phrase:
    return Phrase(token for token in tokens if start <= token.start < end)


def masked(text: str, spans: Iterable[Span], mask: str = " ") -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = mask * (end - start)
    return "".join(characters)
