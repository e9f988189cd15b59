"""Words that can be meant in two ways, spelt out each way so that the speaker can be asked."""

import re
from dataclasses import replace
from itertools import pairwise, takewhile

from sched_core.model.duration import DAY
from sched_core.when.grammar import parts
from sched_core.when.grammar.habits import may_be_a_habit, rhythm_in_a_name
from sched_core.when.grammar.parts import Clock, Mark, Token
from sched_core.when.grammar.resolve.repeating import MONTHS_AHEAD
from sched_core.when.grammar.scan.compounds import AN_AMOUNT, COUNTS, OF_THE_DAY
from sched_core.when.grammar.scan.nagging import AN_ANSWER, UNTIL
from sched_core.when.grammar.scan.scanner import Sentence
from sched_core.when.grammar.select.choice import Choice
from sched_core.when.grammar.select.grouping import find_phrases
from sched_core.when.grammar.select.phrases import BLANK, CLOSED, Phrase, masked
from sched_core.when.reading import Reason, Refusal

Tokens = tuple[Token, ...]
# This asks for a whole series, and not for one of its runs.
_SETS_UP = re.compile(r"(?:please |can you )?(?:schedule|set up) an? (?:dai|week|month)ly (?!.* this )")
_HELD_BACK = re.compile(
    r"\bdo(?:n't| not) (?!stop|forget|let|drop)[a-z]+ (?:it|them|anything) $"
)  # "don't send it | until I confirm"
_NAMES_ONE = re.compile(r"\bthe $|\bon (?:[a-z'-]+ ){1,3}$")  # "on tax free weekend"
_MOVED = re.compile(r"[a-z]{3}ed (?:back |up |forward )?$")
_AWAY = re.compile(r"\b(?:away|out|off|closed|shut|on (?:vacation|holiday|leave))(?: of [a-z ]+)? $")
_THEN = re.compile(r"[,.]? (?:and )?(?:then|after that)\b")
_STARTS = re.compile("start|begin|开始|起")
_WEEK = "一二三四五六日"
_A_FURTHER_DAY = re.compile(f"[、和]?([二三四五六]|(?<!周[一二三四五])(?!{OF_THE_DAY})日)")
_NAG_SECONDS = 600.0
BOUNDS = Mark.FROM, Mark.TO, Mark.UNTIL
_BY_DATE = {parts.Interval(parts.ONE_MONTH), parts.Interval(parts.ONE_YEAR)}  # a date is their own day
OF_ONE_RUN = parts.DatePart | Clock | parts.Period | parts.Zone


def repetitions(sentence: Sentence, choice: Choice, month: int) -> list[Choice]:
    """The choice with what repeats settled: the task, only its message, or nothing. Both ways, if it is left open."""
    text = sentence.plain
    if sentence.nagging:
        start, end = sentence.nagging[0]
        if _HELD_BACK.search(text, 0, start):
            raise Refusal(Reason.LEFT_OVER, text[start:end])
        if nagged := _nagging(sentence, choice):
            return [nagged]
    is_ticked = any(label.field == "again" for label in sentence.labels)
    if (
        choice.frame.repeats
        or is_ticked
        or any(text.startswith(("重复", "循环"), token.start) for token in choice.tokens)
    ):
        return [replace(choice, repeats=True)]
    if seasons := _seasons(text, choice):
        return seasons
    for other_way in (_as_a_countdown, _as_a_move, _begun_today, _with_further_days, _with_an_amount, _as_a_start):
        if other := other_way(text, choice):
            return [other, choice]
    started = _from_its_date(text, choice, month)
    if once := _as_one_of_a_series(text, choice):
        return [once, started]
    if started is not choice:
        return [started]
    if courses := _courses(text, choice):
        return courses
    if rhythm := rhythm_in_a_name(text, choice):
        repeating = replace(choice, tokens=(rhythm, *choice.tokens))
        return [repeating] if _SETS_UP.match(text) else [choice, repeating]
    if may_be_a_habit(sentence, choice):
        return [choice, replace(choice, repeats=True)]
    of_the_time = parts.TimePart | parts.Frequency | parts.Zone
    days = [token for token in choice.tokens if not (isinstance(token.part, of_the_time) or token.part is Mark.FILLER)]
    spans = [token.span for token in choice.tokens]
    single = [isinstance(token.part, parts.Weekdays) and len(token.part.values) == 1 for token in days]
    if single == [True, True] and _may_be_of_one_week(masked(text, spans), *days):
        listed = tuple(replace(token, listed=True) if token is days[1] else token for token in choice.tokens)
        return [choice, replace(choice, tokens=listed, repeats=False)]  # "Monday and Tuesday", of each week or of one
    if coming := _on_the_coming_day(choice):
        return [coming, choice]
    if once := _for_one_round(choice, days):
        return [once, choice]
    if _is_one_stretch(choice.tokens) and masked(text, spans).strip():
        return [choice, replace(choice, repeats=False)]
    day = text[days[0].start : days[0].end] if len(days) == 1 else ""
    is_bare = day == "on weekend" or (day == "weekend" and _NAMES_ONE.search(text, 0, days[0].start))
    owns = len(days) == 2 and days[0].start == days[1].start and choice.said.is_noun(text)  # "Fridays talk"
    if is_bare or owns or (day == "周末" and len(choice.tokens) > 1):
        return [choice, replace(choice, repeats=False)]  # with no plural, it is each weekend or this one
    return [choice]


def _as_one_of_a_series(text: str, choice: Choice) -> Choice | None:
    """Beside one particular day, the rhythm in "weekly sync next Monday" may only be a part of the name."""
    said, rest = choice.said, masked(masked(text, choice.spans), choice.frame.cuts)
    days = [part for part in said.parts if isinstance(part, parts.Weekdays | parts.MonthDays) for _ in part.values]
    units = [part.unit for part in said.parts if isinstance(part, parts.Relative)]
    is_dated = said.has(parts.Months) and said.has(parts.MonthDays) and _BY_DATE.isdisjoint(said.parts)
    is_one_day = len(days) == 1 and (is_dated or units == ["week" if isinstance(days[0], parts.Weekdays) else "month"])
    is_a_range = Mark.TO in said.parts and sum(isinstance(part, Clock) for part in said.parts) < 2
    if not is_one_day or is_a_range or said.has_a_start or not {Mark.UNTIL, Mark.EVERY}.isdisjoint(said.parts):
        return None
    for token in choice.tokens:
        opens_a_name = token.trust is parts.Trust.NOUN and re.match(r" ?\w", rest[token.end :])
        names = opens_a_name or re.search(r"\w ?$", rest[: token.start])
        if names and isinstance(token.part, parts.Interval) and token.part.length.rough_seconds > DAY:
            tokens = tuple(each for each in choice.tokens if each.start != token.start)
            phrases = find_phrases(text, list(tokens))
            return replace(choice, tokens=tokens, spans=tuple(phrase.span for phrase in phrases))
    return None


def _from_its_date(text: str, choice: Choice, month: int) -> Choice:
    """A date that opens the request is the first run: "on May 5, then every 2 weeks". A later one may be an event's."""
    first = Phrase(takewhile(lambda token: isinstance(token.part, OF_ONE_RUN), choice.tokens))
    rest = Phrase(choice.tokens[len(first.tokens) :])
    match [part for part in first.parts if isinstance(part, parts.Months | parts.MonthDays)], rest.parts:
        case [parts.Months((named,)), parts.MonthDays((_,))], [parts.Interval(), *_] if not rest.has_a_start:
            is_near = (named - month) % 12 <= MONTHS_AHEAD or rest.beat or first.has(parts.Year | parts.Relative)
        case _:
            return choice
    frame = choice.frame
    asked = max(first.start, frame.head) if frame.span else rest.start
    opens = BLANK.fullmatch(masked(text, (*frame.cuts, *choice.spans)), 0, asked)
    # Run on, a rhythm may start a name, and a beat keeps to that day.
    goes_on = re.search("then|后" if rest.beat else "[^ ]", text[first.end : rest.start]) or Mark.UNTIL in rest.parts
    is_asked_for = frame.span and rest.end <= (frame.span[1] if frame.lead else frame.head) and not rest.beat
    has_its_own = rest.less_bounds_of(rest).has(parts.DatePart) or not _BY_DATE.isdisjoint(rest.parts)
    is_timed_once = (rest.beat or not rest.has(Clock)) if first.has(Clock) else rest.period > DAY
    if is_near and opens and (goes_on or is_asked_for) and is_timed_once and not has_its_own:
        return replace(choice, tokens=(replace(first.tokens[0], part=Mark.FROM), *choice.tokens))
    return choice


def _courses(text: str, choice: Choice) -> list[Choice]:
    """The length in "remind me to pay on the 15th for 3 months" may be the reminder's or the deed's."""
    said = choice.said
    if said.repeats or said.has(parts.Lasting):
        return []
    for token in choice.unused:
        if not isinstance(token.part, parts.Lasting) or token.trust is not parts.Trust.FIRM or token.part.period:
            continue
        spans = tuple(sorted((*choice.spans, token.span)))
        unused = tuple(each for each in choice.unused if each is not token)
        course = replace(choice, tokens=(*choice.tokens, token), spans=spans, unused=unused)
        rest, length = masked(text, (*spans, *choice.frame.cuts)), token.part.length
        if _falls_twice(said, length) and _is_the_schedules(text, rest, choice, token):
            return [course]
        if _may_be_the_schedules(text, rest, choice, token, length):
            return [choice, course]
    return []


def _is_the_schedules(text: str, rest: str, choice: Choice, token: Token) -> bool:
    """As a length is in "remind me on Friday for 3 weeks to pay", 今后两周的周五 and "the 1st of the next 3 months"."""
    said, frame = choice.said, choice.frame
    request_ends = frame.span[1] if frame.span and frame.lead == "to" else frame.head
    if BLANK.fullmatch(rest) or (token.end <= request_ends and BLANK.fullmatch(rest, 0, request_ends)):
        return True
    opens = BLANK.fullmatch(rest, 0, token.start)
    if opens and token.end <= said.start and not text[token.end : said.start].strip(" ,的"):
        return True
    follows_a_time = any(end == token.start - 1 for _, end in choice.spans)
    return follows_a_time and text.startswith(("of ", "in each"), token.start, token.end)


def _may_be_the_schedules(text: str, rest: str, choice: Choice, token: Token, length: parts.Length) -> bool:
    """As a length right after the time may: "remind me to feed the cat on Friday at 9 for 5 days"."""
    said, frame = choice.said, choice.frame
    if not frame.head < said.end == token.start - 1 or (frame.span and not CLOSED.match(text, token.end)):
        return False
    if frame.lead == "to":
        return _falls_twice(said, length) or (said.has(Clock) and length.days > 1)
    opens = BLANK.fullmatch(rest, 0, token.start) is not None
    return _falls_twice(said, length) and (opens or " next " in text[token.start : token.end])


def _falls_twice(said: Phrase, length: parts.Length) -> bool:
    """Whether its one day, such as "Sunday" or "the 15th", comes round in that length of time."""
    match [part for part in said.parts if isinstance(part, parts.DatePart)]:
        case [parts.Weekdays((_,))]:
            return length.rough_seconds >= 14 * DAY
        case [parts.MonthDays((_,))]:
            return length.months > 1
    return False


def _as_a_move(text: str, choice: Choice) -> Choice | None:
    """After a word in -ed, "from 1pm to 3pm" may be how long something is booked, or where it was moved to."""
    marks = [token.part for token in choice.tokens]
    if Mark.FROM not in marks or Mark.TO not in marks[marks.index(Mark.FROM) :] or Mark.EVERY in marks:
        return None
    first, last = marks.index(Mark.FROM), marks.index(Mark.TO, marks.index(Mark.FROM))
    if choice.said.has(parts.Interval) or not _MOVED.search(text, 0, choice.tokens[first].start):
        return None
    return replace(choice, tokens=(*choice.tokens[:first], *choice.tokens[last + 1 :]))


def _begun_today(text: str, choice: Choice) -> Choice | None:
    """The event in "I took one at 8am, remind me every 4 hours" may be past."""
    event = Phrase(token for token in choice.tokens if token.end <= choice.spans[0][1])
    rest = Phrase(choice.tokens[len(event.tokens) :])
    is_an_hour = event.has(Clock) and all(isinstance(part, Clock | parts.Period) for part in event.parts)
    is_a_beat = rest.beat and not rest.has(parts.DatePart | Clock)
    if not (is_an_hour and is_a_beat and "," in text[event.end : choice.frame.head]):
        return None
    return replace(choice, tokens=(replace(event.tokens[0], part=parts.Day(0)), *choice.tokens))


def _as_a_start(text: str, choice: Choice) -> Choice | None:
    """A repetition may begin where it seems to end: "I'm away until Friday, …", "next week start gym every Monday"."""
    said, (first, *rest) = choice.said, choice.tokens
    if not said.repeats or said.has_a_start or len(choice.spans) < 2:
        return None
    start = replace(first, part=Mark.FROM)
    if first.part is Mark.UNTIL and (_AWAY.search(text, 0, first.start) or _THEN.match(text, choice.spans[0][1])):
        return replace(choice, tokens=(start, *rest))
    match first.part if first.end == choice.spans[0][1] else None:
        case parts.Relative() as stretch if stretch.ahead > 0 and stretch.rough_seconds <= said.period:
            return replace(choice, tokens=(start, *choice.tokens))
    return None


def _with_further_days(text: str, choice: Choice) -> Choice | None:
    """A numeral may be one more weekday, as in 每周二四健身, or start a word, as in 每周二三方会议."""
    ends = {end for _, end in choice.spans}
    for token in choice.tokens:
        if isinstance(token.part, parts.Weekdays) and token.end in ends and text[token.end - 1] in _WEEK:
            days, end = token.part.values, token.end
            while (found := _A_FURTHER_DAY.match(text, end)) and _WEEK.index(found[1]) > days[-1]:
                days, end = (*days, _WEEK.index(found[1])), found.end()
            if end > token.end and not re.match(COUNTS, text[end:]):
                longer = replace(token, part=parts.Weekdays(days), end=end)
                tokens = tuple(longer if each is token else each for each in choice.tokens)
                spans = tuple((a, end if b == token.end else b) for a, b in choice.spans)
                return replace(choice, tokens=tokens, spans=spans)
    return None


def _with_an_amount(text: str, choice: Choice) -> Choice | None:
    """Before a measure word, the numeral in 每周三篇文章 may count something and name no weekday."""
    for every, day in pairwise(choice.tokens):
        is_weekly = every.part is Mark.EVERY and isinstance(day.part, parts.Weekdays) and len(day.part.values) == 1
        if is_weekly and any(end == day.end for _, end in choice.spans) and AN_AMOUNT.match(text, day.end - 1):
            weekly = replace(every, part=parts.Interval(parts.ONE_WEEK), end=day.end - 1)
            tokens = tuple(weekly if each is every else each for each in choice.tokens if each is not day)
            spans = tuple((start, weekly.end if end == day.end else end) for start, end in choice.spans)
            return replace(choice, tokens=tokens, spans=spans)
    return None


def _seasons(text: str, choice: Choice) -> list[Choice]:
    """The months in "daily from May to June" may be this year's or every year's. Those that start it come once."""
    said = choice.said
    is_settled = said.has_an_exception or said.has(parts.Year | parts.Relative)
    months = [token for token in choice.tokens if isinstance(token.part, parts.Months)]
    rhythms = {part.length for part in said.parts if isinstance(part, parts.Interval) and not part.length.seconds}
    if is_settled or not said.repeats or len(months) != 2 or not rhythms <= {parts.ONE_DAY, parts.ONE_WEEK}:
        return []
    first, last = (choice.tokens.index(token) for token in months)
    before, between, after = choice.tokens[:first], choice.tokens[first + 1 : last], choice.tokens[last + 1 :]
    ends_on_a_date = any(isinstance(token.part, parts.MonthDays) and not token.listed for token in after[:1])
    is_yearly = any(token.part is Mark.EVERY for token in before[-1:])
    if ends_on_a_date or is_yearly or [token.part for token in between if token.part is not Mark.ONWARDS] != [Mark.TO]:
        return []
    until = replace(between[-1], part=Mark.UNTIL), months[1]
    marks = [token for token in (*before[-1:], *between) if token.part in (Mark.FROM, Mark.ONWARDS)]
    if any(_STARTS.match(text, mark.start) for mark in marks) and not said.has(parts.Day | parts.Offset):
        bounds = replace(months[0], part=Mark.FROM), months[0], *until
        return [replace(choice, tokens=(*(token for token in before if token not in marks), *bounds, *after))]
    return [] if said.has(parts.Limit) else [replace(choice, tokens=(*choice.tokens, *until)), choice]


def _may_be_of_one_week(text: str, first: Token, second: Token) -> bool:
    match first.part, second.part:
        case parts.Weekdays((day,)), parts.Weekdays((other,)) if other == day + 1 and first.end == second.start:
            return True  # 周四周五
    return not {"and", "和"}.isdisjoint(text[first.end : second.start].split())


def _on_the_coming_day(choice: Choice) -> Choice | None:
    """With no plural and no "every" of its own, the day in "remind me hourly on Friday" may be just the coming one."""
    said = choice.said
    is_open = not (said.has(parts.Limit) or said.has_an_exception or Mark.EVERY in said.parts)
    match [token for token in choice.tokens if isinstance(token.part, parts.DatePart | parts.Interval)]:
        case [_, _] as both if said.beat and is_open and choice.frame.reminder:
            for day in both:
                if isinstance(day.part, parts.Weekdays) and len(day.part.values) == 1 and not day.part.coming:
                    coming = replace(day, part=replace(day.part, coming=True))
                    return replace(choice, tokens=tuple(coming if each is day else each for each in choice.tokens))
    return None


def _as_a_countdown(_text: str, choice: Choice) -> Choice | None:
    """A repetition that starts some days before a date may be meant to end there."""
    said = choice.said
    is_early = any(isinstance(part, parts.Shift) and part.sign < 0 and not part.length.seconds for part in said.parts)
    is_open = not said.has(parts.Lasting | parts.Count) and {Mark.UNTIL, Mark.TO, Mark.ENDS}.isdisjoint(said.parts)
    dates = [token for token in choice.tokens if isinstance(token.part, parts.DatePart)]
    if not (is_early and is_open and dates and said.repeats and said.has_a_start):
        return None
    return replace(choice, tokens=(*choice.tokens, replace(dates[0], part=Mark.UNTIL), *dates))


def _for_one_round(choice: Choice, days: list[Token]) -> Choice | None:
    """A few days, as in "feed the cat at 6pm from Friday to Sunday", may be those of one trip."""
    match [token.part for token in days]:
        case [Mark.FROM, parts.Weekdays((first,)), Mark.TO, parts.Weekdays((last,))] if len(choice.tokens) > len(days):
            count = parts.Count((last - first) % 7 + 1, of_days=True)
            if first > 0 and count.runs < len(parts.WORKING_WEEK):  # from Monday, they are a working week
                return replace(choice, tokens=(*choice.tokens, replace(days[-1], part=count)))
    return None


def _is_one_stretch(tokens: Tokens) -> bool:
    """With no clock time, "from Monday to Tuesday" is likelier a move or a stay than a habit."""
    match [token.part for token in tokens if token.part is not Mark.FROM]:
        case [parts.Weekdays((first,)), Mark.TO, parts.Weekdays((last,))]:
            return (last - first) % 7 == 1
    return False


def _nagging(sentence: Sentence, choice: Choice) -> Choice | None:
    """In "at 8, every 5 minutes until I confirm", the short interval repeats the message and not the task.

    In "hourly to drink, and keep nagging me" it is the task's: nothing says that an answer ends it.
    None if there is no nagging after all: with no run to follow, "and keep reminding me every hour" gives the runs.
    """
    text, (start, end) = sentence.plain, sentence.nagging[0]
    has_an_end = any(UNTIL.search(text, *span) for span in sentence.nagging)
    needs_an_answer = has_an_end or any(AN_ANSWER.search(text, *span) for span in sentence.nagging)
    for token in choice.tokens:
        if isinstance(token.part, parts.Interval) and (length := token.part.length).seconds:
            rest = Phrase(tuple(other for other in choice.tokens if other is not token))
            is_timed = rest.has(Clock | parts.Offset)
            leads_up = token.end <= start and not text[token.end : start].strip(" ,")
            follows_a_run = leads_up and is_timed and not rest.has_a_start and Mark.TO not in rest.parts
            ends_the_nagging = 0 <= token.start - end <= 1
            has_hours = any(a in BOUNDS and isinstance(b, Clock) for a, b in pairwise(rest.parts))
            if ends_the_nagging and not needs_an_answer and (has_hours or not is_timed):
                return None
            if ends_the_nagging or follows_a_run or (has_an_end and (is_timed or not rest.tokens)):
                once = rest.tokens or (replace(token, part=parts.Offset(length)),)
                return replace(choice, tokens=once, nag=length.rough_seconds)
    return replace(choice, nag=_NAG_SECONDS)
