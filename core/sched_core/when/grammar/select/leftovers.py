"""The time words that stay in the text must be its own. Those that may be the schedule's are refused.

No table knows every way to say "stop on Sunday". But such words mostly stand in a further clause, beside the one that
says what to do.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sched_core.model.duration import DAY
from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Clock, Day, Lasting, Offset, Shift, Token
from sched_core.when.grammar.scan.scanner import Sentence, unquoted
from sched_core.when.grammar.select.choice import Choice
from sched_core.when.grammar.select.form import doubtful_fields
from sched_core.when.grammar.select.layout import EVERY, GOVERNS, REPORTS
from sched_core.when.grammar.select.phrases import BLANK, FULL_STOP, PUNCTUATION, Phrase, Span, masked, within


def _cue(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{english})\b|{chinese}", re.ASCII)


_UNTIL = (
    r"until|(?<!the )till?|thru|while (?:i|we)|as long as|starting|apart from|except|for the (?:rest|duration|length)"
)
_NARROWS = r"through|up to|unless|excluding|barring|other than|w/o|without|from|between"
MANY = r"(?:\d+|two|three|four|five|six|seven|eight|nine|ten)"

# Where a clause starts. A correction stays with its 说错了.
PUNCTUATED = re.compile(rf"(?<!,[说写打]错了),(?!(?<=\d,)\d{{3}})|[;!?。()]|{FULL_STOP}(?= )| --? ")
_JOINED = _cue(rf"{_UNTIL}|{_NARROWS}|and|but|then|\d+ \w+ on(?= \d)", "一?直到|直至|除[了非]|但是|不过|然后")
# Dictated, a further clause has no comma. These start, end or skip runs; § is a time that stays in the text.
_STARTS_OR_ENDS = r"(?:start|begin|finish (?:it|them)|end|stop|skip|only)s?\b"
_RUN_ON = (
    rf"(?<= )(?:(?:i|we|oh|the [a-z]+ is)\b[^,]*?\b|it ){_STARTS_OR_ENDS}",  # I finish them §
    r"(?<= )(?:the )?(?:first|last|next) [a-z]+ is ",  # last dose is §
    r"(?<= )(?:(?<!not )just|(?<!today )not) (?:for )?§",
    r"(?<=\w)§++[^,]{0,8}?(?:(?<!用)不用|(?<![不涨跌])停(?=[药课一止了§]|$)|结束|[再才]开始|就.完)(?![^,]*的)",
    r"(?<=\w)(?:(?:最后|[第下])一.是§|§是最后一|§+开始(?![的了啦]))",
    r"(?<=[^\W一二三四五六改调挪移迟延推拖等留])[到至]§+(?=(?:结.|下班|就[行好]了?)?$)",  # 活动一下到§
    r"(?<=\w)从§+\w +$",  # 从§吃, before an end that was read
)
_A_RUN_ON = re.compile(f"(?:{'|'.join(_RUN_ON)})[^,]*")
# After these, a clause is part of the text.
SUBORDINATES = _cue("tell|ask|that|if|wh[a-z]+|before|so|because", "告诉|通知|[说问把将]")
# These bound a repetition with no time word: at an event, by a count, or by calling it off.
_BOUND = _cue(
    rf"^(?:{_UNTIL})(?! (?:it|they|you|i (?:say|tell|stop|cancel))\b)"
    r"|(?:not|never|only|stop) (?:then|when|while|during|after|once)|cut-?off"
    rf"|{MANY} (?:more )?(?:times|reminders|runs|doses|of th[oe]se|\w+ (?:in total|altogether|left))",
    "^(?:一?直到|直至)(?!我)|^到(?:.{2,5}[了止]|.?[年节][前后])$|为止$|[除例]外$|^在.*(?:之前|期间)$|(?<=..)(?<!到我)(?:不用|不算|算了|跳过|略过|[就暂]停|取消)了?$"
    r"|(?:别|不)再?[要用]?(?:提醒|叫)|就[别甭不].{1,3}了$|(?<=[^第每])[\d两二三四五六七八九十几][次回遍期节](?:$|[就即后吧])|^.[次回遍]就",
)
# These do so beside a time word: by narrowing it, by naming an occasion, by adding a time or correcting one.
_LIMITS = _cue(
    rf"^(?:{_NARROWS})|no|not|never|nothing|only|off|first|last|after|before|if [a-z' ]*weekend",
    "[不别停只仅除没]|就[行好够]",
)
_EVENT = _cue(r"holidays?|vacations?|(?<!\d )(?:day|night)s|the (?:day of|new year)|lunch|bedtime", "假|过[年节]|期间")
_AGAIN = _cue(
    "again|repeat|also|too|once more|same|later|after|actually|instead|twice|i meant?(?! to)|^sorry(?= (?:at )?\\d)",
    "[再也]|还要|都[是要]|不对|改[成到为]|^[说写打]错",
)
_JOINS = re.compile(
    r" ?(?:[+&/|]|(?:and |, ?)?(?:plus|also|as well as|not|instead of)|, actually[a-z ]*|n|跟|还有|以及|加上?) ?"
)
_AND = re.compile("^(?:and )?(?:then )?")
_NOT_ON = re.compile(r"\b(?:not|besides|aside from|save for|exc?ept) (?:on )?$")
_OFF = re.compile(r"(?: off|休息?|放假|不[上开].)\W*$")
_GOES_ON_TO = re.compile("(?<![改调挪移迟前延推])到$")  # 每天提醒我吃药到月底, but no move
_BECOMES = re.compile("就?(?:[改换][成到为]|提前到|推迟到)(?:[^,]{1,5}[点:午]|\\d)")  # 工作日7点叫我，周三改成6点
_LIKEWISE = re.compile(r"也(?:是|要|一样)\W*$")  # 后天也是
_AMENDS = re.compile(r"\b(?:actually(?: make it)?|first one) $")
_SECOND_REQUEST = re.compile(r"remind me|[醒叫]我|^and at (?:[^ ]+ to |[^ ]* ?[ap]m (?!the |my |an? )[a-z])")
_ASKS_ANEW = re.compile("§(?:提醒我| remind me)|(?:提醒我|remind me )§++(?![有是]| is )")
# After an hour, these ask anew as well, unless someone else is to do it: 请室友7点叫我.
_AT_ANOTHER_HOUR = re.compile(
    "^[^让叫请托讲告诉说]*§[你也要]*(?:记得)?(?:提醒|[叫喊]醒?)我(?![们的妈爸])"
    r"|(?: and|,) (?:remind (?!me |him |her |them )\w+ §|§+ remind )"
)
_FOR_ANOTHER = re.compile("§再?提醒(?![的。,]|$)")
_OF_THE_PAST = re.compile(r"(?:\bthe (?:last|past|previous) (?:\d+ )?|过去的?)$")  # "the last 7 daily backups"
_ADJECTIVE = re.compile("(?:[a-z]+ly|morning|evening) (?!and |or |too|as )[a-z]")
PROSE = 3  # words, beside the time words
_A_DATE = parts.Months | parts.MonthDays | parts.CalendarDay
EDGES = PUNCTUATION + "，；！？（）|｜／•*\r\n"
WORD = re.compile(r"[a-z'_]+|[\u4e00-\u9fff]{1,2}")


class TextClause(NamedTuple):
    start: int
    end: int
    text: str  # less the schedule and quotations
    times: Phrase  # its unread time words
    words: int  # how many others it has, framing aside
    set_off: bool  # by punctuation


def doubtful_clauses(sentence: Sentence, choice: Choice) -> list[Span]:
    return list(Leftovers(sentence, choice).doubtful_clauses())


class Leftovers:
    def __init__(self, sentence: Sentence, choice: Choice) -> None:
        self.sentence, self.choice, self.frame, self.schedule = sentence, choice, choice.frame, choice.said
        self.is_alarm = re.search("alarm|闹", sentence.plain[slice(*choice.frame.span or (0, 0))]) is not None
        self.repeats = self.schedule.repeats or self.schedule.has(Lasting)
        self.text = masked(unquoted(sentence.plain), choice.spans)
        self.unframed = masked(self.text, choice.frame.cuts)
        self.times = [token for token in choice.unused if self._may_be_a_time(token)]

    def _may_be_a_time(self, token: Token) -> bool:
        """Not so in "Monday's notes", "the 3pm meeting", "last week" or "2 pills"."""
        phrase = Phrase([token])
        describes = phrase.describes(self.text) and not self.text.endswith(" is a ", 0, token.start)
        is_past = not phrase.has(parts.DatePart) and _OF_THE_PAST.search(self.text, 0, token.start)
        if describes or phrase.looks_back or is_past or self.unframed[token.start] == " ":
            return False
        if token.trust is parts.Trust.NUMBER and isinstance(token.part, Clock):
            return token.part.minute > 0 or self.unframed[token.end : token.end + 2].strip()[:1] in ",.;!?。"
        return token.part is parts.Mark.EVERY or not isinstance(token.part, parts.Mark)

    def clauses(self) -> Iterator[TextClause]:
        firm = {0, *(at for at in self.sentence.gaps if self.text[at - 1] != " ")}
        firm |= {found.start() for found in PUNCTUATED.finditer(self.text)}
        joined = {found.start() for found in _JOINED.finditer(self.text)}
        # Neither a time nor a list of them, such as "today and tomorrow", is cut in two.
        joined -= {token.end + 1 for token in self.times if self.text.startswith(" and", token.end)}
        inside = {at for token in self.times for at in range(token.start + 1, token.end)}
        wordless = masked(self.unframed, [token.span for token in self.times])
        for start, end in pairwise(sorted({*firm, *joined, len(self.text)} - inside)):
            if not BLANK.fullmatch(self.unframed, start, end):
                times = within(self.times, start, end)
                words = len(WORD.findall(wordless, start, end))
                set_off = start in firm or self.text.endswith((",", ", "), 0, start)
                yield TextClause(start, end, self.text[start:end].strip(PUNCTUATION), times, words, set_off)

    def doubtful_clauses(self) -> Iterator[Span]:
        yield from doubtful_fields(self.sentence, self.schedule, self.choice.spans)
        if self.frame.span and self.frame.lead == "to":  # inside the request, no time word is the text's
            inside = (token for token in self.times if self.frame.head < token.start < self.frame.span[1])
            yield from (token.span for token in inside if not self._only_describes(token))
        yield from self._run_on() if self.repeats and self.frame.reminder else ()
        clauses = list(self.clauses())
        asked, _ = min(self.choice.spans[0], self.frame.span or self.choice.spans[0])
        plain = [clause for clause in clauses if clause.words and not _BOUND.match(clause.text)]
        task = next((clause for clause in plain if clause.end > asked), plain[0] if plain else None)
        for clause in clauses:
            if clause is not task and self.is_for_the_agent(clause):
                continue
            says_when = _EVENT.search(clause.text[:4]) or (clause.times.beat and not self.repeats)
            is_task = clause is task and not (clause.set_off and clause.start and says_when)
            has_stray = any(self.is_stray(token, clause) for token in clause.times.tokens)
            if has_stray or (not is_task and self.amends(clause)):
                yield clause.start, clause.end

    def _run_on(self) -> Iterator[Span]:
        """A clause that starts, ends or skips a reminder's runs: 吃药 | 周日停药, "ballet | it starts on May 5"."""
        _, end = self.frame.span or (0, 0)
        outline = masked(self.unframed, [token.span for token in self.times], "§")
        found = _A_RUN_ON.search(outline, end)
        if found and not SUBORDINATES.search(self.text, self.frame.head, found.start()):
            times = within(self.times, *found.span())
            lengths = (part.length for part in times.parts if isinstance(part, Lasting | Offset))
            is_long = any(length.rough_seconds >= DAY for length in lengths)
            if is_long or times.has(parts.DatePart) or (times.has(Clock) and self.schedule.beat):
                yield found.span()

    def _only_describes(self, token: Token) -> bool:
        """As "before bed" and "for an hour" do after "at 10pm"."""
        is_short = isinstance(token.part, Lasting) and token.part.length.rough_seconds < DAY
        is_an_event = token.part is parts.Vague.EVENT and not self.text.endswith(" of", 0, token.end)
        return self.schedule.has(Clock) and (is_short or is_an_event)

    def is_for_the_agent(self, clause: TextClause) -> bool:
        """As "if I have a call before 10" and "add the monthly figures" are, beside a prompt's whole repetition."""
        is_read = any(clause.start < at < clause.end for at, _ in self.choice.spans)
        if self.frame.reminder or not (self.repeats and self.schedule.is_timed) or is_read or clause.words < PROSE:
            return False
        if not clause.times.tokens or any(cue.search(clause.text) for cue in (_BOUND, _AGAIN, _EVENT)):
            return False
        if clause.text.startswith(("if ", "如果")):
            return all(isinstance(part, Clock | parts.Vague) for part in clause.times.parts)
        return all(
            _ADJECTIVE.match(self.text, token.start) or token.part is parts.Mark.EVERY for token in clause.times.tokens
        )

    def amends(self, clause: TextClause) -> bool:
        """Whether a further clause bounds the schedule, adds to it or corrects it."""
        text, times = clause.text, clause.times
        if REPORTS.search(text) and not (_AGAIN.search(text) or _LIMITS.search(text)):
            return False
        cut = (token for token in self.choice.tokens if self.text[token.start] == " ")  # from the text
        read = Phrase(token for token in cut if clause.start < token.start < clause.end)
        rest = Phrase(token for token in self.choice.tokens if token not in read.tokens)
        if read.tokens and rest.repeats and rest.start < read.tokens[0].start and not self._leads(clause, read, rest):
            # Its words may reverse what was read: "sans | Sundays", "quiet hours | 10pm to 7am".
            is_a_bound = read.only_limits and not read.is_timed
            narrows_a_beat = rest.beat and not is_a_bound and (clause.set_off or not self.frame.reminder)
            has_its_hour = re.match(r"but \d", text)  # "daily at 6 but 8 on weekends"
            return bool(_LIMITS.search(text) or narrows_a_beat or has_its_hour) or (
                clause.set_off and not read.is_timed
            )
        if not self.repeats:
            repetition = times.repeats and not GOVERNS.search(self.text, 0, times.start) and clause.words <= 4
            repetition = repetition and not self.text[times.end : times.end + 1].isdigit()  # a price: 每月200
            bare = times.has(Clock) and clause.words <= 1 and (not self.schedule.is_timed or text.startswith("and on "))
            is_an_event = times.is_whole and clause.words and clause.end <= self.schedule.start  # 明天9点开会，今晚…
            is_asked = re.search(r"\bme\b|我", text) or not self.frame.span
            ahead = times.has(Shift) and (is_asked or times.has(Clock))  # "tell me a day before"
            again = text == "twice" or (times.tokens and _AGAIN.search(text))
            second = times.has(Clock | Offset | parts.Period) and _SECOND_REQUEST.search(text)
            asks = (" to ", " remind me") if self.frame.lead == "to" else ("提醒我", " remind me")
            says_when = times.is_dated or times.has(Shift)
            opens = says_when and _AND.sub("", text).startswith(self.text[times.start : times.end])
            listed = opens and self.text.startswith(asks, times.end)  # "Monday to send it, Friday to call"
            return any((repetition, bare and not is_an_event, ahead, second, listed, again))
        says_until = text.startswith(("until", "till")) or "到" in text[:2]
        if says_until and times.has(Clock) and not self.schedule.beat:
            return times.is_dated or clause.words > 1  # "every day at 8, study until 10"
        goes_on = text[1:2] == "到" and text[0] in self.text[: clause.start]  # 交社保，交到退休
        goes_on |= self.schedule.beat > 0 and re.search("后就?(?:停止?|结束)$", text) is not None  # 成功后停止
        if goes_on or _BOUND.search(text) or (_EVENT.search(text) and (_LIMITS.search(text) or clause.set_off)):
            return True
        if not clause.set_off and text.startswith(("from", "between")):
            # Run on, it is mostly what to work on: "list meetings from 9 to 5".
            return self.schedule.beat > 0 and times.has(Clock | parts.Vague)
        cued = bool(_LIMITS.search(text) or _AGAIN.search(text))
        return any(self._could_bound(token, clause, cued=cued) for token in times.tokens)

    def _leads(self, clause: TextClause, lead: Phrase, event: Phrase) -> bool:
        """Whether the clause asks for a lead time with no event of its own. "Monday to Friday" may be one stretch."""
        _, end = self.frame.span or (0, 0)
        # It may name the event again: 每天6点下班，下班前10分钟提醒我.
        words = self.unframed[clause.start : end].strip(PUNCTUATION)
        is_named_again = re.match(rf"[^\W\d]{{0,2}}{re.escape(words)},", self.text[event.end : clause.start + 1])
        is_bare = clause.start < end and bool(BLANK.fullmatch(words) or is_named_again)
        is_closed = self.frame.lead == "to" or lead.end <= self.frame.head
        return is_bare and is_closed and lead.has(Shift) and not lead.is_dated and parts.Mark.TO not in event.parts

    def _could_bound(self, token: Token, clause: TextClause, *, cued: bool) -> bool:
        """Unlike the times in "it's due Tuesday", "list what is on today" and "hold for 60 seconds"."""
        match token.part:
            case Lasting(length):
                return self.schedule.period < length.rough_seconds or (cued and clause.set_off)
            case parts.Months() | parts.MonthDays() | parts.Year() | parts.Vague.EVENT:
                return cued or token.part is not parts.Vague.EVENT
            case parts.Interval(length):
                return length.rough_seconds != self.schedule.period
            case Day() | parts.Relative() | parts.Mark.EVERY:
                return bool(clause.words <= 1 or _LIMITS.match(clause.text) or (cued and not clause.times.has(Day)))
        return cued or (not GOVERNS.search(self.text, 0, token.start) and (clause.set_off or clause.words <= 1))

    def _asks_anew(self, token: Token) -> bool:
        """Whether that time starts a second request. In "remind me to remind Bob at 5" it is the first one's text."""
        if not self.frame.reminder:
            return False
        fillers = [t.span for t in self.choice.unused if t.part is parts.Mark.FILLER and t.start == token.end]
        outline, patterns = masked(self.unframed, [token.span, *fillers], "§"), [_ASKS_ANEW]
        if isinstance(token.part, Clock):
            is_for_me = "我" in self.sentence.plain[slice(*self.frame.span or (0, 0))]
            patterns += [_AT_ANOTHER_HOUR] if is_for_me else [_AT_ANOTHER_HOUR, _FOR_ANOTHER]
        return any(pattern.search(outline) for pattern in patterns)

    def is_stray(self, token: Token, clause: TextClause) -> bool:
        """Whether a time word is the schedule's even in the clause of the task."""
        tied = GOVERNS.search(self.text, 0, token.start) or REPORTS.search(self.unframed, 0, token.start)
        later = Phrase(each for each in self.choice.tokens if token.end < each.start and token.end <= self.frame.head)
        is_stated = token.trust is not parts.Trust.NUMBER and later.has(parts.Period) and not later.repeats
        of_an_event = is_stated or self.frame.leads_to_an_event(self.schedule)
        lacking = not (timed := self.schedule.is_timed) and isinstance(token.part, Clock) and not (tied or of_an_event)
        gaps = [self.text[min(end, token.end) : max(start, token.start)] for start, end in self.choice.spans]
        is_listed = clause.text.startswith("and ") and self.frame.lead != "to"
        # An alarm's own hour may close the sentence: 9点有会闹钟定7点.
        is_its_own = self.frame.span and self.frame.head < token.start < self.frame.span[1] == len(self.text)
        rings = self.is_alarm and isinstance(token.part, Clock) and (not timed or is_listed or is_its_own)
        is_joined = any(_JOINS.fullmatch(gap) or (gap in ("", "早", "晚") and lacking) for gap in gaps)
        if rings or is_joined or self._asks_anew(token):
            return True
        is_last = isinstance(token.part, _A_DATE) and BLANK.fullmatch(self.unframed, clause.times.end)
        is_frequent = self.frame.reminder and self.repeats and self.schedule.period <= 7 * DAY
        if is_last and is_frequent and _GOES_ON_TO.search(self.text, 0, token.start):
            return True
        if is_frequent and isinstance(token.part, parts.Weekdays) and _BECOMES.match(self.text, token.end):
            return True
        if tied or self.frame.lead == "that":
            return False
        closes = BLANK.fullmatch(self.unframed, token.end, max(clause.end, token.end)) is not None
        if isinstance(token.part, parts.Interval) and self.text.startswith(EVERY, token.start):
            return closes
        is_daily_reminder = self.frame.reminder and self.schedule.repeats and self.schedule.period <= DAY
        if isinstance(token.part, Lasting) and is_daily_reminder and not self.text.endswith("有", 0, token.start):
            return closes and token.part.length.rough_seconds > DAY  # 每天提醒我吃药7天
        is_hours = token.part is parts.Vague.TIME or self.text.endswith(("before ", "after "), 0, token.start)
        if is_hours and is_daily_reminder and self.schedule.beat and token.part is not parts.Vague.EVENT:
            return closes  # "every hour, remind me to stand up during work hours"
        is_off = _NOT_ON.search(self.text, 0, token.start) or _OFF.match(self.text, token.end)
        if is_off and is_daily_reminder and isinstance(token.part, parts.Weekdays):
            return True  # "daily at 6 to run sundays off"
        may_start = isinstance(token.part, parts.DatePart) and self.text.endswith("after ", 0, token.start)
        if may_start and is_daily_reminder and BLANK.fullmatch(self.unframed, clause.times.end):
            return True  # "daily at 7 to run after March 20"
        is_one_more = isinstance(token.part, parts.DatePart) and _LIKEWISE.match(self.text, token.end)
        if is_one_more and self.frame.reminder and parts.Interval(parts.ONE_DAY) not in self.schedule.parts:
            return not self.text.endswith("说", 0, token.start)
        if _AMENDS.search(self.text, 0, token.start):
            return closes
        as_well = self.text.startswith((" too", " as well", "也", "再"), token.end)
        is_a_time = isinstance(token.part, parts.TimePart | Offset) and token.trust is not parts.Trust.NUMBER
        return is_a_time and ((lacking and closes) or as_well)
