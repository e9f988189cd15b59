"""Which phrases are the schedule. Only a phrase's place in the sentence counts, and what the schedule still lacks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from sched_core.model.duration import DAY, HOUR
from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Clock, DatePart, Day, Lasting, Mark, MonthDays, Offset, Relative, Token
from sched_core.when.grammar.scan.scanner import Sentence
from sched_core.when.grammar.select import chinese, english
from sched_core.when.grammar.select.form import candidates, settled_fields
from sched_core.when.grammar.select.frame import Frame, read_frame
from sched_core.when.grammar.select.grouping import find_phrases, parted
from sched_core.when.grammar.select.layout import EVERY, GOVERNS, Layout, Place
from sched_core.when.grammar.select.phrases import BLANK, POSSESSIVE, PUNCTUATION, Phrase, Span, joined
from sched_core.when.reading import Reason, Refusal

# After these a time sets nothing: it is asked about, a condition, a destination or the name of a thing that exists.
_SETS_NOTHING = re.compile(
    r"^(?:what|which|where|who|how|is|are|did|(?:do|have|am) i)\b|^ *(?:if |如果)[^,]*$|(?:\bto |[到至成])$"
    r"|\b(?:my|the|all|any|have an) (?:\S+ ){0,2}(?:alarm|reminder)s? (?:set )?(?:for|from) $|\b(?:my|all) alarms $"
    rf"|\b(?:before|after) (?:my|the) $|^(?:{english.UNDOES}) an? (?:alarm|reminder)"
)
# Right before a frame, or as the whole text, these call the request off or only ask about it.
_NO_REQUEST = re.compile(
    r"(?:(?:n't|\b(?:dont|not?|never|stop)|^(?:did|do(?= [a-z])|have))(?: i| we| you)?"
    r"|不[要用必]?|(?<![分特个区告])别|有没有) *\||^[ 我|]*(?:了[ |吗么?]*$|[有是](?:什么|几点))"
    # To do only the half that sets a new one would leave the old one ringing.
    rf"|(?:{chinese.UNDOES}|^ *(?:{english.UNDOES}) )[^|]*(?:闹|提醒|备忘|日程(?!的)|alarm|reminder)[^|]*\|"
    rf"|(?:闹.|提醒|备忘录).{{0,2}}(?:{chinese.UNDOES}|去掉|不要了)[^|]*\||\|[ ,]*然后.*删"
)
_EXISTS = re.compile(r"\b(?:this|that|repeat(?: the| my)?) alarm")  # whose time only the speaker knows
_NEW_CLAUSE = (",", ", ", ". ", "。", " so ", "所以")
_RUNS_ON = re.compile(r"(?:\bin (?:...)?|[^ -~]...)$")  # up to a zone's first three characters
_SETS = re.compile("zone[ :=]|tz|时区")  # a setting: "run it with TZ=UTC"
# A bound that may be the work's: "jobs running | for 2 hours", "contracts | ending May 1", "and retry | up to 3 times".
_OF_THE_WORK = re.compile(
    r"[^su' ]s (?:(?:not |still )?(?:[a-z]+(?:ed|ing)|idle|open) \|for |\|ending)|(?:remaining|left) \|until "
    r"| and [a-z]+ \|(?:up to|at most) "
)
_DOSES = 6 * HOUR  # from this beat on, "after meals" says how and not when
# What follows these has a time of its own.
_TELLS = re.compile(
    r" (?:i|we|he|she|they)'| (?:before|when) |\b(?:ask|tell)(?! (?:me|us|for|about)\b)(?: \S+){1,2} to [a-z]|告诉|通知"
)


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
    whole = _Chooser(sentence, phrases, read_frame(sentence, phrases))
    has_a_lead_time = joined(phrases).has(parts.Shift)  # which is then the request's own
    for at, phrase in enumerate(phrases):
        follows_words = whole.wordless[: phrase.start].rstrip(" 在")[-1:].isalnum()
        is_between = follows_words and whole.start < phrase.end <= whole.frame.head
        halves = parted(sentence, phrase) if is_between and not has_a_lead_time else []
        if halves and (halves[1].leads_up_to(halves[0]) or not (halves[0].repeats and halves[0].is_timed)):
            phrases = [*phrases[:at], *halves, *phrases[at + 1 :]]
            apart = _Chooser(sentence, phrases, read_frame(sentence, phrases))
            mixes_days = halves[0].is_dated and halves[1].has(Day) and not halves[0].has(Day)  # as no list does
            return [apart] if mixes_days else [apart, whole]
    return [whole]


class _Shared(Phrase):
    """Words of an event's time, or of a prompt's zone, that hold for the schedule too, and stay in the text."""


def _as_a_shift(token: Token) -> Token:
    return replace(token, part=parts.Shift(token.part.length, 1)) if isinstance(token.part, Offset) else token


def _as_an_offset(token: Token) -> Token:
    return replace(token, part=Offset(token.part.length)) if isinstance(token.part, Lasting) else token


class _Chooser(Layout):
    def schedules(self) -> Iterator[list[Phrase]]:
        """The best-placed times lead. If they cannot share one schedule, each leads a reading of its own."""
        may_deny = self.frame.span or not any(p.is_timed or p.repeats for p in self.phrases)
        if may_deny and _NO_REQUEST.search(f"{self.wordless[: self.start]}|{self.wordless[self.start :]}"):
            raise Refusal(Reason.NO_REQUEST)
        if _EXISTS.search(self.text[: self.end]) and not any(p.is_timed or p.has(Lasting) for p in self.phrases):
            raise Refusal(Reason.NO_TIME)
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
        if self.frame.lead == "to":
            own = (p for p in self.phrases if first.end <= self.frame.head < p.start < self.end)
            return [p for p in own if p.clashes(first)]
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
            if self.frame.span and self.places[phrase] is Place.ASKED and isinstance(part := phrase.parts[0], Lasting):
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
        if is_prepared or (phrase.is_noun(self.unframed) and (to_do or not phrase.has(DatePart))):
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
            joins = self._limits(schedule, phrase) if phrase.only_limits else self._completes(schedule, phrase, place)
            if self._may_count_from(phrase, schedule):
                yield from (chosen, [_Shared(phrase.tokens), *(Phrase(map(_as_a_shift, p.tokens)) for p in chosen)])
                return
            if joins is not False:
                (chosen if joins and not self.is_aside(phrase, schedule) else doubtful).append(phrase)
            elif shared := self._shared(phrase, schedule):
                doubtful.append(_Shared(shared))
        schedule = joined(chosen)
        kept = [[token for token in p.tokens if not self._is_text(token, p, schedule)] for p in chosen]
        if not (chosen := [Phrase(tokens) for tokens in kept if tokens]):
            raise Refusal(Reason.NO_TIME)
        yield chosen
        if doubtful:
            yield chosen + doubtful

    def _may_count_from(self, event: Phrase, schedule: Phrase) -> bool:
        """Unlike "in 2 hours", "2 hours later" may count from the event before it, and so may 3天后 from its day."""
        is_a_day = event.has(Day | parts.Weekdays | MonthDays) and Day(0) not in event.parts and not event.repeats
        days_later = "later|after|后" if is_a_day and not schedule.is_timed else None
        later = "later|(?:了|.的).*后" if event.has(Clock) else days_later
        is_later = later and re.search(later, self.text[event.end : schedule.end])
        return bool(is_later) and event in self.stated and schedule.has(Offset)

    def _shared(self, event: Phrase, schedule: Phrase) -> list[Token]:
        """The event's day, week, month or repetition, if the schedule names none: 下周五面试，周四提醒我."""
        if schedule.repeats or schedule.has(Day | Offset | Relative | parts.Months):
            return []
        is_just_before = schedule.leads_up_to(event)
        if event.end >= schedule.start and (event.repeats or not is_just_before):
            return []
        is_event = not event.looks_back and (event in self.stated or event.has(Clock))
        if not (is_event and (schedule.is_dated or schedule.has(Clock | parts.Period))):
            return []
        wider = Relative | parts.Months if schedule.has(MonthDays) else Relative
        kinds = parts.Interval | (wider if schedule.is_dated else DatePart)
        shared = [token for token in event.tokens if isinstance(token.part, kinds) or token.part is Mark.EVERY]
        if shared and is_just_before and not schedule.has(parts.Period):  # 明晚8点聚餐，7点提醒我
            shared += [token for token in event.tokens if token.part in (parts.Period.AFTERNOON, parts.Period.EVENING)]
        return shared

    def _completes(self, schedule: Phrase, phrase: Phrase, place: Place) -> bool | None:
        """Whether the phrase joins a schedule that stands in that place. None: it may or may not."""
        own, earlier = self.places[phrase], phrase.end <= schedule.start
        closes, is_clause = phrase in self.closing, phrase in self.clauses
        if phrase.is_a_subject(self.text, schedule):
            if schedule.repeats:  # "daily at 7, Sunday is off"
                raise Refusal(Reason.LEFT_OVER, self.sentence.typed_between(phrase.start, len(self.text)))
            return False if schedule.is_dated else None
        if schedule.clashes(phrase) or phrase.looks_back:  # unless the frame says the same: "a daily reminder"
            return self.start <= phrase.start < self.end and all(part in schedule.parts for part in phrase.parts)
        may_end_a_name = phrase.is_a_bare_word(self.text) or (self.sentence.language == "zh" and not is_clause)
        if own is Place.FREE and may_end_a_name and not earlier and all(p in schedule.parts for p in phrase.parts):
            return False  # "on Tuesday, shop for Taco Tuesday"
        is_other_half = schedule.has(Clock) and not phrase.is_dated and schedule.contradicts(phrase)
        if is_other_half and self.is_aside(phrase, schedule):
            return False  # "at 8pm, charge it so I can mow in the morning"
        if own >= Place.TIED:
            return self._unties(schedule, phrase, place)
        schedule, phrase = schedule.less_bounds_of(phrase), phrase.less_bounds_of(schedule)
        if schedule.repeats and len(phrase.tokens) == 1 and phrase.has(parts.Interval) and not phrase.beat:
            return earlier or closes  # "every Monday at 9 weekly sync"
        # Chinese puts the day first, so in 8点提醒我明天带伞 the day belongs to the task.
        is_english = self.sentence.language == "en"
        follows_on = own is Place.ASKED and (is_english or not schedule.is_timed or phrase.beat)
        nags = phrase.beat and self.sentence.nagging  # "at 8 take it, every 5 minutes until I confirm"
        is_a_complaint = phrase in self.stated and self.text[phrase.start : phrase.end] == "天天"
        if is_a_complaint and self.wordless[self.end :].strip(PUNCTUATION):
            return None  # 孩子天天咳嗽，3点提醒我挂号
        if earlier and self._may_be_its_eve(phrase, schedule):
            return None
        if earlier or follows_on or nags:
            return True
        if own is Place.NOUN:  # 3点提醒我中秋礼盒下单, "tomorrow at 2pm quarterly review"
            may_name = phrase.has(parts.CalendarDay) or (phrase.has(parts.Interval) and schedule.has(Day))
            return None if schedule.is_timed and not schedule.repeats and may_name else True
        if schedule.repeats and phrase.has(DatePart | Offset) and not phrase.repeats:  # "monthly, pay it on the 5th"
            # These may narrow it: "every hour to stretch on Sunday", "remind me daily to take pills this week".
            is_daily = self.frame.reminder and schedule.period < 2 * DAY
            is_a_span = is_daily and (
                Mark.TO in phrase.parts or not phrase.has(Day | MonthDays | parts.Weekdays | Offset)
            )
            may_narrow = None if closes and (schedule.beat or is_a_span) else False
            return is_clause or (schedule.period > DAY and not phrase.has(Day | Relative | Offset)) or may_narrow
        if place is Place.ASKED and schedule.has(parts.Weekdays | MonthDays) and phrase.has(Relative | parts.Months):
            may_date = schedule.has(MonthDays) and (is_english or closes)
            return is_clause or (None if may_date else False)  # "on Friday, book the trip next week"
        if not schedule.is_timed:  # "remind me on Friday to send it at 4pm"
            said = self.wordless[schedule.end : phrase.start].strip()
            is_an_event = self.frame.leads_to_an_event(schedule)
            if is_an_event and phrase.contradicts(schedule) and self.text.endswith("pm", 0, phrase.end):
                return False
            is_an_event |= self.text.startswith(("那场", "那趟", "那班"), phrase.end)
            is_told = (
                (is_an_event or _TELLS.search(said))
                and not (schedule.repeats or is_clause)
                and (is_english or not closes)
            )
            # In 周五提醒我写每周总结 the repetition may be part of a name.
            is_a_name = phrase.repeats and own is Place.FREE and not (is_english or closes or phrase.is_timed)
            is_told = is_told and (phrase.repeats or phrase.has(Clock))
            if is_a_name or is_told or (phrase.has(Clock) and phrase.contradicts(schedule)):
                return None
            return phrase.is_timed or phrase.repeats or closes
        if phrase.repeats and schedule.has(Day | Relative | Offset):  # "tomorrow at 8 plan what to do every day"
            return is_clause
        is_a_date = schedule.has(parts.Months) and schedule.has(MonthDays) and not schedule.has(Mark | parts.Interval)
        if closes and is_a_date and any(isinstance(part, parts.Interval) and part.length.days for part in phrase.parts):
            return is_clause or None  # "on May 5 at 9 start to water it daily"
        days_ahead = any(part.length.rough_seconds >= DAY for part in phrase.parts if isinstance(part, Offset))
        is_the_deeds = self.frame.reminder and len(self.wordless[: phrase.start].split()) <= 3
        if closes and days_ahead and is_the_deeds and not (schedule.is_dated or phrase.is_timed):
            return None  # "remind me at 9am to call in two weeks"
        is_vague = phrase.has(parts.Vague) and (schedule.repeats or not phrase.repeats)
        is_settled = schedule.has(Offset) and not (schedule.has(Clock) and {*map(type, phrase.parts)} == {parts.Period})
        if is_settled or phrase.has(Offset) or is_vague or (phrase.beat and Mark.TO not in schedule.parts):
            return False
        if phrase.has(DatePart) and not schedule.is_dated and not is_clause:
            return phrase.repeats or (None if is_english or closes else False)  # "at 8pm remind me to plan tomorrow"
        some_days = phrase.has(parts.Weekdays) and parts.Weekdays(parts.WORKING_WEEK) not in phrase.parts
        is_bare = not (is_clause or self.text.startswith(EVERY, phrase.start) or phrase.is_timed)
        is_each_morning = Mark.EVERY in schedule.parts and not (schedule.has(DatePart) or self.frame.reminder)
        if closes and some_days and is_bare and (is_each_morning or parts.Interval(parts.ONE_DAY) in schedule.parts):
            return None  # they may as well be the days to leave out: "every day at 9 standup ignore weekends"
        return closes and (not schedule.beat or phrase.repeats or Mark.TO in phrase.parts)

    def _may_be_its_eve(self, day: Phrase, schedule: Phrase) -> bool:
        """With no comma, the day may still be an event's: "early start tomorrow remind me at 10pm to go to bed"."""
        if schedule.is_dated or schedule.has(parts.Shift) or not schedule.is_in_the_evening:
            return False
        has_both = all(words.strip(PUNCTUATION) for words in (self.wordless[: self.start], self.wordless[self.end :]))
        is_parted = day.end <= self.frame.head and (self.sentence.language == "en" or day.end < schedule.start)
        is_a_day = day.has(Day | parts.Weekdays | MonthDays) and not (day.repeats or Day(0) in day.parts)
        return has_both and is_parted and is_a_day

    def _unties(self, schedule: Phrase, phrase: Phrase, place: Place) -> bool | None:
        """A tied phrase is the text's, unless the schedule is not sure of its own place, or lacks its clock time."""
        if schedule.has(parts.Shift):  # "10 minutes before" needs the event's time
            return phrase.has(DatePart) or not phrase.is_noun(self.unframed)
        if phrase.is_noun(self.unframed):  # "my Monday class at 3pm"
            is_its_day = phrase.has(parts.Weekdays) and self.text.endswith(("my ", "our "), 0, phrase.start)
            is_its_day |= self.frame.lead in ("about", "of") and "'" in self.text[phrase.end : schedule.start][:1]
            opens = phrase.start == 0 and self.text.startswith("'s ", phrase.end)  # "Friday's demo at 3pm"
            may_be = (opens or self.frame.lead in ("about", "of", "for")) and phrase.has(parts.Weekdays)
            if schedule.is_dated or not (is_its_day or (may_be and phrase.end <= schedule.start)):
                return False
            return True if is_its_day and self.frame.lead not in ("to", "") else None
        if (
            schedule.repeats
            and phrase.is_dated
            and Mark.TO in phrase.parts
            and self.text.endswith("for ", 0, phrase.start)
        ):
            return None  # "feed the cat for May 3 to May 6" bounds it, unlike "find flights for May 3 to May 6"
        lacking = not schedule.is_dated if phrase.is_dated and not phrase.is_timed else not schedule.is_timed
        if schedule.period > DAY and schedule.repeats and phrase.has(MonthDays | parts.Weekdays):
            if phrase.has(parts.Weekdays) and not schedule.has(DatePart):
                return None  # "a weekly reminder to take it out by Thursday"
            lacking = lacking or phrase.has(MonthDays)
        if not lacking or (schedule.has(parts.Period) and schedule.is_dated and place is Place.ASKED):
            return False
        if phrase.end <= schedule.start:  # "prepare for tomorrow's exam at 8pm"
            is_owned = self.text[phrase.end] == "'" or self.text.endswith("the ", 0, phrase.start)
            is_owned |= phrase.start > self.end and self.text[phrase.end] == "的" and "," in self.text[: schedule.start]
            return None if is_owned and self.frame.lead in ("to", "") else True
        if self.places[phrase] is Place.REPORTED and place < Place.TIED:  # unless only a rhythm was asked for
            return None if phrase.is_timed and schedule.repeats and not schedule.has(DatePart) else False
        if place is Place.ASKED:
            return None if phrase.is_timed and not (self.frame.span or schedule.repeats) else False
        return True if phrase.is_timed and not self.frame.lead else None

    def _limits(self, schedule: Phrase, phrase: Phrase) -> bool | None:
        """The same for a bound, which is the text's in "arrive 10 minutes early" and "mail from today"."""
        own, is_shift = self.places[phrase], phrase.has(parts.Shift)
        if phrase in self.stated and schedule.is_whole and not (schedule.repeats or phrase.has(parts.Limit)):
            return False  # "it is open till 10, remind me tomorrow at 8"
        starts = self.text.startswith("from", phrase.start) or Mark.ONWARDS in phrase.parts
        has_begun = starts and phrase in self.stated and re.search("了| been ", self.wordless[: self.start])
        if has_begun and not phrase.has(Day | Relative | Offset | Clock):
            return None  # the day may be past: 我从5号开始吃药了，每天8点提醒我
        is_days = any(not part.length.seconds for part in phrase.parts if isinstance(part, parts.Shift))
        if own is Place.ASKED and is_days and schedule.repeats and phrase.start > self.frame.head > 0:
            return phrase in self.closing or self.sentence.language == "en" or None  # 每周五提醒我提前一天备课
        if own is Place.ASKED or (own >= Place.TIED and not (is_shift and not schedule.repeats)):
            return own is Place.ASKED
        lastings = [part for part in phrase.parts if isinstance(part, Lasting)]
        if phrase.end <= schedule.start:  # "keep backups for 30 days every night" is no bound
            outlasts = any(each.length.rough_seconds > schedule.period for each in lastings)
            is_nightly = not schedule.is_dated and any(each.period for each in lastings)
            may_repeat = schedule.repeats or is_nightly or Mark.FROM in schedule.parts
            is_long = self.frame.reminder and outlasts and may_repeat
            may_bound = None if is_long or self.text.startswith(("for the next", "for next"), phrase.start) else False
            return not (lastings and self.wordless[: phrase.start].strip()) or may_bound
        clocks = [other.start for other in self.phrases if other.has(Clock)]
        if is_shift and not schedule.repeats and min(clocks, default=0) > phrase.end and phrase not in self.closing:
            return None  # "remind me tomorrow to leave 30 minutes before my flight at 3pm"
        apart = phrase in self.clauses or BLANK.fullmatch(self.unframed, schedule.end, phrase.start) is not None
        ends_the_deed = phrase.has(Clock) and schedule.has(Clock) and not (schedule.beat or phrase.is_dated)
        if phrase not in self.closing or ends_the_deed:  # "daily at 8, study until 10"
            return False
        if is_shift and not apart:  # it may move an event's time: "the game is at 7, remind me to leave an hour before"
            return None if self.wordless[: schedule.start].strip() else False
        if not apart and self.text.startswith(("from", "从"), phrase.start):
            is_ahead = any(isinstance(part, Day | Relative) and part.ahead > 0 for part in phrase.parts)
            is_a_date = is_ahead or (phrase.has(parts.Months) and phrase.has(MonthDays))
            may_bound = None if is_a_date and self.frame.reminder and schedule.repeats else False
            return (schedule.beat > 0 and Mark.TO in phrase.parts) or phrase.parts[-1] is Mark.ENDS or may_bound
        may_be_the_works = _OF_THE_WORK.search(f"{self.text[: phrase.start]}|{self.text[phrase.start :]}")
        if may_be_the_works and schedule.repeats and not (apart or self.frame.reminder):
            return None
        match phrase.parts if schedule.repeats and not (apart or schedule.beat) else None:
            case [_, Clock(), Mark.TO, Clock()] if not self.frame.reminder:
                return None  # "every Monday find free slots between 2 and 5"
            case [Lasting(length)] if length.rough_seconds > schedule.period and not self.frame.reminder:
                return None  # "every day at 8 mute the channel for 3 days"
            case [parts.Count()] if self.text.startswith(("times", "twice"), phrase.end - 5):
                return None  # "daily, do squats 20 times"
        may_be_a_course = any(apart or not (each.period or each.length.months) for each in lastings)
        if may_be_a_course and self.frame.reminder and not schedule.repeats:
            # 明天9点提醒我吃药，连续5天 may say how long the deed takes.
            return False if self._is_text(phrase.tokens[0], phrase, schedule) else None
        typed = self.sentence.typed[: self.sentence.origins[phrase.start] + 3]
        if phrase.has(parts.Zone) and not apart and (_RUNS_ON.search(typed) or _SETS.search(self.text, *phrase.span)):
            return None  # it may be the task's: "list my meetings in Pacific time", 告诉我纽约时间
        return schedule.repeats or is_shift or phrase.has(parts.Zone)

    def _is_a_course(self, token: Token, length: parts.Length, phrase: Phrase, schedule: Phrase) -> bool:
        """Whether some days make one time a course of runs. After the text, they may be the event's."""
        if length.months and token.trust is not parts.Trust.FIRM:
            return False  # "renew the gym, 12 months"
        is_first = BLANK.fullmatch(self.wordless, 0, max(token.start, self.frame.head)) is not None
        is_first |= self.text.startswith("wake") and token.end <= self.end  # "wake me" is frame and text alike
        comes_first = is_first and phrase.has(Clock) and self.frame.lead in ("to", "")
        is_a_prompt = not (self.frame.reminder or BLANK.fullmatch(self.wordless))
        if comes_first and is_a_prompt and schedule.is_dated and not schedule.has_a_start:
            # It may as well be the deed's: "tomorrow at 6pm for 2 days, turn on my auto-reply".
            raise Refusal(Reason.LEFT_OVER, self.sentence.typed_between(token.start, token.end))
        if comes_first or (self.frame.lead == "to" and self.frame.head < token.start < self.end):
            return True
        if schedule.has(parts.Weekdays) and Mark.FROM not in phrase.parts:
            return length.rough_seconds > 7 * DAY
        return phrase in self.clauses or Mark.FROM in schedule.parts or not schedule.is_dated

    def _is_text(self, token: Token, phrase: Phrase, schedule: Phrase) -> bool:
        """Whether it is a word at the phrase's edge that such a schedule has no use for, as in 9点开始写."""
        match token.part if token in (phrase.tokens[0], phrase.tokens[-1]) else None:
            case Lasting(length, period) if not schedule.repeats:
                may_run = length.rough_seconds > DAY and (period or schedule.has(Clock | parts.Period))
                return not (may_run and self._is_a_course(token, length, phrase, schedule))
            case Lasting(length):
                one_run = length.rough_seconds <= schedule.period  # "every Sunday, meal prep for 5 days"
                if one_run and length.rough_seconds > DAY and token != phrase.tokens[0]:
                    raise Refusal(Reason.TWO_READINGS)
                return one_run
            case parts.Count() | Mark.ENDS:
                return not schedule.repeats and token.part != parts.Count(1)
            case Mark.ONWARDS:
                after_a_date = Mark.FROM in phrase.parts or isinstance(phrase.parts[-2], DatePart)
                dated = phrase.has(Day | Relative | MonthDays) and not phrase.repeats
                return not (schedule.repeats and (schedule.beat or after_a_date or dated))
            case Mark.FILLER if token.trust is parts.Trust.NOUN:
                word_follows = self.unframed[token.end : token.end + 2].strip()[:1].isalnum()
                return word_follows and not isinstance(phrase.parts[-2], DatePart)
            case parts.Period() if (
                token.trust is parts.Trust.NOUN
                and not self.frame.reminder
                and re.search(r"\d ?[ap]m $", self.text[: token.start])
            ):
                return Phrase([token]).is_noun(self.text)  # "7am morning briefing"
            case Relative(unit, 0) if len(phrase.tokens) == 1 and schedule.repeats and phrase not in self.closing:
                # It would leave one run: 本周总结每周五发.
                is_one_round = parts.UNITS[unit].rough_seconds <= schedule.period
                return is_one_round and self.wordless[token.end : token.end + 2].strip()[:1].isalpha()
            case parts.Vague.EVENT:
                return schedule.is_timed and not 0 < schedule.beat < _DOSES
        return False
