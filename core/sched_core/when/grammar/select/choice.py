"""Which phrases are the schedule. Only a phrase's place in the sentence counts, and what the schedule still lacks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from sched_core.model.duration import HOUR
from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Clock, DatePart, Day, Lasting, Mark, MonthDays, Offset, Relative, Token
from sched_core.when.grammar.scan.scanner import Sentence
from sched_core.when.grammar.select import english
from sched_core.when.grammar.select.denials import check_is_a_request
from sched_core.when.grammar.select.form import candidates, settled_fields
from sched_core.when.grammar.select.frame import Frame, read_frame
from sched_core.when.grammar.select.grouping import before_its_round, find_phrases, parted
from sched_core.when.grammar.select.joining import Joiner
from sched_core.when.grammar.select.layout import GOVERNS, Layout, Place
from sched_core.when.grammar.select.phrases import BLANK, POSSESSIVE, Phrase, Span, joined
from sched_core.when.reading import Reason, Refusal

# After these a time sets nothing: it is asked about, a condition, a destination or the name of a thing that exists.
_SETS_NOTHING = re.compile(
    r"^(?:whats?|which|where|who|how|is|are|did|(?:do|have|am) i)\b|^ *(?:if (?!possible)|如果)[^,]*$"
    r"|\b(?:my|the|all|any|have an) (?:\S+ ){0,2}(?:alarm|reminder)s? (?:set )?(?:for|from) $|\b(?:my|all) alarms $"
    r"|\b(?:before|after) (?:my|the) $"
    rf"|^(?:{english.UNDOES}) an? (?:alarm|reminder)|^(?:cancel|delete|remove) (?:my|the) (?:alarm|reminder)\b"
    r"|(?:\bto |[到至成])$"
)
# The event at | is only stated. It is not past, and nothing is to be done about it first: "cancel the call on |".
_JUST_STATED = re.compile(
    r"(?!.*(?:\b(?:to|for|was|were|had|[a-z]+ed)\b.*\||[没未]))"
    r"(?:(?:the|my|our|i have|i've got) [a-z' ]+|[a-z]+ +|我们?有?|.*是)?\|"
)
_ITS_VERB = re.compile(r"\w*[^\W我再在请]|.*?(\w\w).*,\1")  # with no pause, or named again
_NEW_CLAUSE = (",", ", ", ". ", "。", " so ", "所以")


@dataclass(frozen=True)
class Choice:
    """The sentence, divided. Whatever is neither in `spans` nor cut by the frame is the text."""

    tokens: tuple[Token, ...]
    spans: tuple[Span, ...]  # of the schedule's words
    frame: Frame
    unused: tuple[Token, ...]  # the time words that stay in the text
    nag: float | None = None
    repeats: bool | None = None  # None: as its tokens say

    @cached_property
    def said(self) -> Phrase:
        """All of the schedule's words."""
        return Phrase(self.tokens)


def choices(sentence: Sentence) -> Iterator[Choice]:
    """One choice, or several if the sentence can be divided in several ways."""
    tokens = candidates(sentence)
    phrases = find_phrases(sentence.plain, tokens)
    if fields := settled_fields(sentence, tokens, phrases):
        schedules = [(fields, read_frame(sentence, phrases))]
    else:
        schedules = [(chosen, each.frame) for each in _choosers(sentence, phrases) for chosen in each.schedules()]
    # What one reading uses, another may leave in the text: the speaker is asked.
    used = [phrase for chosen, _ in schedules for phrase in chosen]
    unused = tuple(token for token in tokens if not any(p.start <= token.start < p.end for p in used))
    for chosen, frame in schedules:
        spans = sorted(phrase.span for phrase in chosen if not isinstance(phrase, _Shared))
        ordered = fields or [joined(chosen)]  # a form's phrases are in the order that they are to be read in
        yield Choice(tuple(token for phrase in ordered for token in phrase.tokens), tuple(spans), frame, unused)


def _choosers(sentence: Sentence, phrases: list[Phrase]) -> list["_Chooser"]:
    """Between some text and the request, two times may be a list, or an event's and then the request's own."""
    whole = _framed(sentence, phrases)
    if any(map(_is_on_another_day, phrases)):
        return [_Chooser(sentence, [*_less_an_events_hour(whole)], whole.frame)]
    has_a_lead_time = joined(phrases).has(parts.Shift)  # which is then the request's own
    for at, phrase in enumerate(phrases):
        for days, rest in before_its_round(sentence.plain, phrase):
            if not whole.may_join(days, rest):
                return [_framed(sentence, [*phrases[:at], days, rest, *phrases[at + 1 :]])]
        follows_words = whole.wordless[: phrase.start].rstrip(" 在")[-1:].isalnum()
        is_between = follows_words and whole.start < phrase.end <= whole.frame.head
        halves = parted(sentence, phrase) if is_between and not has_a_lead_time else []
        if halves and (halves[1].leads_up_to(halves[0]) or not (halves[0].repeats and halves[0].is_timed)):
            apart = _framed(sentence, [*phrases[:at], *halves, *phrases[at + 1 :]])
            mixes_days = halves[0].is_dated and halves[1].has(Day) and not halves[0].has(Day)  # as no list does
            return [apart] if mixes_days else [apart, whole]
    return [whole]


def _framed(sentence: Sentence, phrases: list[Phrase]) -> "_Chooser":
    return _Chooser(sentence, phrases, read_frame(sentence, phrases))


def _is_on_another_day(phrase: Phrase) -> bool:
    """As "the day before at 6pm" and "that morning" are, which take only their day from an event."""
    has_its_hour = phrase.has(Clock | parts.Period) or any(map(parts.names_a_day, phrase.parts))
    is_one_day = not (phrase.has(DatePart) or phrase.repeats or phrase.has_a_start)
    return has_its_hour and is_one_day and any(map(parts.shifts_days, phrase.parts))


def _less_an_events_hour(layout: Layout) -> Iterator[Phrase]:
    """The event is told before the request, or is its text: "remind me the night before about Friday's 9am exam"."""
    own, head = next(filter(_is_on_another_day, layout.phrases)), layout.frame.head
    is_the_requests = layout.places[own] is Place.ASKED or own in layout.clauses
    may_follow = is_the_requests and layout.frame.reminder and layout.frame.lead != "to"
    for phrase in layout.phrases:
        opens_the_text = layout.sentence.language == "zh" and layout.wordless[phrase.end :][:1].isalnum()
        is_its_text = phrase.start > head and (layout.places[phrase] is not Place.ASKED or opens_the_text)
        is_stated = layout.told and phrase.end <= min(own.start, head)
        if phrase.is_dated and (is_stated or (is_its_text and may_follow)):
            hours = [token for token in phrase.tokens if isinstance(token.part, parts.TimePart | parts.Zone)]
            phrase = Phrase(replace(t, part=parts.OfEvent(t.part)) if t in hours else t for t in phrase.tokens)
        yield phrase


class _Shared(Phrase):
    """Words of an event's time, or of a prompt's zone, that hold for the schedule too, and stay in the text."""


def _as_a_shift(token: Token) -> Token:
    return replace(token, part=parts.Shift(token.part.length, 1)) if isinstance(token.part, Offset) else token


def _as_an_offset(token: Token) -> Token:
    return replace(token, part=Offset(token.part.length)) if isinstance(token.part, Lasting) else token


class _Chooser(Joiner):
    def schedules(self) -> Iterator[list[Phrase]]:
        """The best-placed times lead. If they cannot share one schedule, each leads a reading of its own."""
        check_is_a_request(self)
        able = [phrase for phrase in self.phrases if self._may_lead(phrase)]
        times = [p for p in able if p.names_a_time] or [p for p in able if p.is_timed or p.is_dated] or [self._timer()]
        first = min(times, key=self.places.__getitem__)
        place = self.places[first]
        is_adjective = first.describes(self.text) or (self.frame.span and first.is_noun(self.text))
        is_alone = not any(p.is_dated or p.is_timed for p in self.phrases if p != first and not p.describes(self.text))
        if is_alone and is_adjective and first.parts == [parts.Interval(parts.ONE_WEEK)]:
            raise Refusal(Reason.NO_DAY)  # "a weekly reminder"
        best = [first] if place is Place.ASKED else [phrase for phrase in times if self.places[phrase] is place]
        best = [phrase for phrase in best if phrase.clashes(first) or not self.is_aside(phrase, first)]
        if first.beat:  # a later date may be the text's: "look every hour for seats on July 4"
            best = [p for p in best if p.repeats or p.clashes(first) or not p.has(DatePart)]
        field = best + (self._sequels(first) if place is Place.ASKED else self._challengers(first, best, times))
        rivals = [phrase for phrase in field if any(phrase.clashes(other) for other in field)]
        for rival in rivals or [first]:
            yield from self._completed([p for p in field if p is rival or (p in best and p not in rivals)], place)

    def _sequels(self, first: Phrase) -> list[Phrase]:
        """A time before "remind me" is no better than one in its place. With no frame, half a one may be an event's."""
        if self.text[self.frame.head : first.start] == "提醒" and not first.is_timed:  # it may say whom: 提醒周末班学员
            return [p for p in self.phrases if p.is_whole and p.clashes(first) and self.places[p] is Place.FREE]
        if self.text.endswith("号", 0, first.end) and len(first.tokens) == 1:  # it may number a thing: 15号球衣明天带
            days = (p for p in self.phrases if p.has(Day) and self.places[p] is Place.FREE)
            if rivals := [p for p in days if re.fullmatch(r"\w{1,3}", self.wordless[first.end : p.start])]:
                return rivals
        if self.frame.lead == "to" or self.wordless[self.frame.head : first.start].strip():  # "add taco Tuesday to"
            own = [p for p in self.phrases if first.end <= self.frame.head < p.start]
            # After some text it may be an event's: "meeting at 4pm remind me to print it at 3:30pm".
            last = self.closing if self.wordless[: first.start].rstrip()[-1:].isalnum() else ()
            asked = (p for p in own if p.start < self.end or (p in last and self.places[p] is Place.FREE))
            return [p for p in asked if p.clashes(first)]
        if self.frame.span or first.repeats or first.is_whole:
            return []
        later = (p for p in self.phrases if p.start in self.edges or self.text.endswith(_NEW_CLAUSE, 0, p.start))
        whole = (p for p in later if p.is_whole and not p.repeats and self.places[p] is Place.FREE)
        return [p for p in whole if p not in self.closing]

    def _challengers(self, first: Phrase, best: list[Phrase], times: list[Phrase]) -> list[Phrase]:
        """Against a time among the text, a deadline is as good; so, with no frame, is one after a preposition."""
        exists = not self.frame.span and self.text.startswith(("的闹钟", "的提醒", " alarm", " reminder"), first.end)
        if exists or (not first.repeats and any(_SETS_NOTHING.search(self.unframed, 0, p.start) for p in best)):
            raise Refusal(Reason.NO_TIME)
        able = [p for p in times if not (p in best or first.repeats or p.describes(self.text))]
        return [
            p for p in able if p.parts[0] is Mark.BY or (not self.end and GOVERNS.search(self.unframed, 0, p.start))
        ]

    def _timer(self) -> Phrase:
        """With no other time, "a timer for 10 minutes" is that far ahead."""
        for phrase in (p for p in self.phrases if re.match("for (?!the )", self.text[p.start :])):
            is_named = re.search(r"timer [a-z]+ed$", self.text[: self.end]) and phrase in self.closing
            is_asked = self.places[phrase] is Place.ASKED or is_named
            if self.frame.span and is_asked and isinstance(part := phrase.parts[0], Lasting):
                if self.text.endswith("remind me ", 0, phrase.start) and not part.length.seconds:
                    break  # "remind me for 5 days" means on each of them
                self.phrases = [other for other in self.phrases if other is not phrase]
                timer = Phrase(map(_as_an_offset, phrase.tokens))
                self.places[timer] = self.place(timer)
                return timer
        raise Refusal(Reason.NO_TIME)

    def _may_lead(self, phrase: Phrase) -> bool:
        """A time that is tied to the text is the schedule only for want of another, and then not always."""
        if self.text.endswith(("my ", "我的"), 0, phrase.start) and {*map(type, phrase.parts)} == {parts.Period}:
            return False  # "my morning alarm" has a time already
        rounds = [p for p in self.phrases if p.repeats and p.is_whole]
        if rounds and (phrase.looks_back or (phrase.is_a_stretch and rounds[0].end < phrase.start)):
            return False  # 建一个每周一8点的周报，分析本周数据
        if not all(self.may_join(phrase, other) for other in self.phrases):
            return False
        others = (p for p in self.phrases if (p.repeats or p.is_whole) and self.places[p] < Place.TIED)
        is_an_event = phrase.is_a_stretch or phrase in self.stated
        if is_an_event and any(self.is_aside(phrase, other) and not phrase.clashes(other) for other in others):
            return False
        if self.places[phrase] < Place.TIED:
            return phrase.parts != [Day(0)] or self.places[phrase] is Place.ASKED or phrase in self.closing
        # "Remind me to study for Friday's test" and, with no request, 订周五的票 are to be done beforehand.
        between, request = self.wordless[self.end : phrase.start].strip(" ,我的在"), self.text[self.start : self.end]
        to_do = self.frame.lead == "to" or " to " in between or (between and re.search("我(?!的[日行])", request))
        is_loose = re.search("什么|[哪吗问]", self.wordless) or (between and not (phrase.repeats or phrase.is_timed))
        owns = POSSESSIVE.match(self.text, phrase.end) or "'s " in self.text[phrase.start : phrase.end]
        is_prepared = owns and ((to_do and self.end < phrase.start) if request else is_loose)
        if is_prepared or (self.starts_a_name(phrase) and (to_do or not phrase.has(DatePart))):
            return False
        return phrase.is_timed or not (phrase.looks_back or phrase.parts[-1] == Day(0) or phrase.has(parts.Vague))

    def _completed(self, chosen: list[Phrase], place: Place) -> Iterator[list[Phrase]]:
        """The other phrases join if they add what is lacking. Where that is in doubt, there are two readings."""
        doubtful: list[Phrase] = []
        for phrase in sorted((p for p in self.phrases if p not in chosen), key=self.places.__getitem__):
            schedule = joined(chosen)
            if remark := self.remark_on_a_zone(phrase, schedule):
                doubtful.append(remark if self.frame.reminder else _Shared(phrase.tokens))
                continue
            joins = self.may_join(phrase, schedule) and (
                self.limits(schedule, phrase) if phrase.only_limits else self.completes(schedule, phrase, place)
            )
            if self._may_count_from(phrase, schedule):
                yield from (chosen, [_Shared(phrase.tokens), *(Phrase(map(_as_a_shift, p.tokens)) for p in chosen)])
                return
            if joins is not False:
                (chosen if joins and not self.is_aside(phrase, schedule) else doubtful).append(phrase)
            elif shared := self._shared(phrase, schedule):
                (chosen if self._is_just_before(schedule, phrase) else doubtful).append(_Shared(shared))
            elif hour := self._closing_hour(phrase, schedule):
                doubtful.append(Phrase(hour))
        schedule = joined(chosen)
        kept = [type(p)(token for token in p.tokens if not self.is_text(token, p, schedule)) for p in chosen]
        if not (chosen := [phrase for phrase in kept if phrase.tokens]):
            raise Refusal(Reason.NO_TIME)
        yield chosen
        if doubtful:
            yield chosen + doubtful

    def _is_just_before(self, schedule: Phrase, event: Phrase) -> bool:
        """With no task of its own, the hour in 明天下午3点开会，2点半提醒我 is on the event's day."""
        has_no_task = self.frame.reminder and BLANK.fullmatch(self.wordless, self.frame.head)
        is_an_hour = schedule.has(Clock) and not schedule.is_dated and event.end <= schedule.start
        is_sure = event.has(Clock) and len(event.times) == 1 and not (event.repeats or event.has(parts.Zone))
        is_stated = _JUST_STATED.match(f"{self.wordless[: event.start]}|{self.text[event.end :]}")
        return bool(has_no_task and is_an_hour and is_sure and is_stated and schedule.leads_up_to(event))

    def _closing_hour(self, phrase: Phrase, schedule: Phrase) -> list[Token]:
        """It may go with either day in "remind me tomorrow to book a table for Saturday at 7pm"."""
        is_open = schedule.is_dated and not (schedule.is_timed or schedule.has(parts.Period))
        if is_open and self.frame.lead == "to" and self.places[phrase] is Place.TIED and phrase in self.closing:
            match phrase.parts:
                case [Mark.BY, Clock()] if phrase.tokens[1].trust is parts.Trust.FIRM:  # "to send it by 5pm"
                    return list(phrase.tokens)
                case [_, *_, Clock()] if phrase.is_dated and self.text.startswith("at ", phrase.tokens[-1].start):
                    return [phrase.tokens[-1]]
        return []

    def _may_count_from(self, event: Phrase, schedule: Phrase) -> bool:
        """Unlike "in 2 hours", "2 hours later" may count from the event before it, and so may 3天后 from its day."""
        if not schedule.has(Offset):
            return False
        is_a_day = event.has(Day | parts.Weekdays | MonthDays) and Day(0) not in event.parts and not event.repeats
        days_later = "later|after|后" if is_a_day and not schedule.is_timed else None
        later = "later|(?:了|.的).*后" if event.has(Clock) else days_later
        is_later = event in self.stated and later and re.search(later, self.text[event.end : schedule.end])
        # So may a length that runs on from the event's verb: 22点上线，上线半小时后.
        runs_on = event.has(Clock) and _ITS_VERB.fullmatch(self.text, event.end, schedule.start)
        return bool(is_later or (runs_on and self.text.endswith("后", 0, schedule.end)))

    def _shared(self, event: Phrase, schedule: Phrase) -> list[Token]:
        """The event's day, week, month or repetition, if the schedule names none: 下周五面试，周四提醒我."""
        if schedule.lacks_its_weekday and len(event.weekdays) == 1 and not event.looks_back:
            return [token for token in event.tokens if isinstance(token.part, parts.Weekdays)]  # "weekly, it is Friday"
        if schedule.repeats or schedule.has(Day | Offset | Relative | parts.Months):
            return []
        if schedule.parts == [parts.Period.MORNING] and event.parts[:2] == [Day(0), parts.Period.EVENING]:
            return []  # "I am out tonight, remind me in the morning"
        before = schedule.leads_up_to(event) if schedule.has(Clock) and event.has(Clock) else []
        is_its_reason = before and not event.repeats and "," in self.text[schedule.end : event.start]
        if event.end >= schedule.start and not is_its_reason:
            return []
        is_event = not event.looks_back and (event in self.stated or event.has(Clock))
        if not (is_event and (schedule.is_dated or schedule.has(Clock | parts.Period))):
            return []
        wider = Relative | parts.Months if schedule.has(MonthDays) else Relative
        kinds = parts.Interval | (wider if schedule.is_dated else DatePart)
        shared = [token for token in event.tokens if isinstance(token.part, kinds) or token.part is Mark.EVERY]
        if shared and len(before) == 1 and len(schedule.times) > 1:  # it takes the event's half: 明晚8点聚餐，7点提醒我
            half = parts.Period.AFTERNOON if before[0] >= 12 * HOUR else parts.Period.MORNING
            shared.append(replace(shared[-1], part=half, listed=False, added=False))
        return shared
