"""The time words that stay in the text must be its own. Those that may be the schedule's are refused.

No table knows every way to say "stop on Sunday". But such words keep to two places: they hang on to the schedule's
phrase, or stand in a further clause, beside the one that says what to do.
"""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from sched_core.model.duration import DAY
from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Clock, Day, Lasting, Offset, Shift, Token
from sched_core.when.grammar.scan.compounds import COUNTS
from sched_core.when.grammar.scan.english.words import MONTH, SUBJECT, UNIT, WEEKDAY
from sched_core.when.grammar.scan.scanner import Sentence, unquoted
from sched_core.when.grammar.select import chinese, english
from sched_core.when.grammar.select.choice import Choice
from sched_core.when.grammar.select.form import doubtful_fields
from sched_core.when.grammar.select.layout import EVERY, GOVERNS, REPORTS
from sched_core.when.grammar.select.phrases import BLANK, FULL_STOP, PUNCTUATION, Phrase, Span, masked
from sched_core.when.reading import Reason, Refusal

_Finds = Iterator[re.Match[str] | None]


def _cue(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{english})\b|{chinese}", re.ASCII)


_UNTIL = r"until|till?|thru|while (?:i|we)|as long as|starting|apart from|except|for the (?:rest|duration|length)"
_NARROWS = r"through|up to|unless|excluding|barring|other than|w/o|without|from|between"
MANY = r"(?:\d+|two|three|four|five|six|seven|eight|nine|ten)"

# Where a clause starts. A correction stays with its 说错了.
PUNCTUATED = re.compile(rf"(?<!,[说写打]错了),(?!(?<=\d,)\d{{3}})|[;!?。()]|{FULL_STOP}(?= )| --? ")
_JOINED = _cue(rf"{_UNTIL}|{_NARROWS}|and|but|then|\d+ \w+ on(?= \d)", "一?直到|直至|除[了非]|但是|不过|然后")
# Dictated, a further clause has no comma. These start, end or skip runs; § is a time that stays in the text.
_STARTS_OR_ENDS = r"(?:start|begin|finish|end|stop|skip|only)s?\b"
_RUN_ON = (
    rf"(?<= )(?:(?:i|we|oh|the [a-z]+ is)\b[^,]*?\b|it ){_STARTS_OR_ENDS}",  # I finish them §
    r"(?<= )(?:the )?(?:first|last|next) [a-z]+ is ",  # last dose is §
    r"(?<= )(?:(?<!not )just|not) (?:for )?§",
    r"(?<=\w)§++[^,]{0,8}?(?:不用|(?<![不涨跌])停(?![车水电])|结束|[再才]开始|就.完)(?![^,]*的)",  # §停药, §就吃完了
    r"(?<=\w)(?:(?:最后|[第下])一.是§|§是最后一|§+开始(?![的了]))",
    r"(?<=[^\W一二三四五六改调挪移迟延推拖])[到至]§+(?=(?:结.|下班|就[行好]了?)?$)",  # 活动一下到§
    r"(?<=\w)从§+\w +$",  # 从§吃, before an end that was read
)
_A_RUN_ON = re.compile(f"(?:{'|'.join(_RUN_ON)})[^,]*")
# After these, a clause is part of the text.
_SUBORDINATES = _cue("tell|ask|that|if|wh[a-z]+|before|so|because", "告诉|通知|[说问把将]")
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
_ONCE_MORE = re.compile("[^,]*[再也](?:要?提醒|叫我)[^,]*|and (?:again )?(?:on the day|at the time)")
_EACH_OF_THEM = re.compile(r"[都各]要?提前|before (?:each|both)\b")
_AND_ANOTHER = re.compile("§[ 的]*(?:闹[钟铃])?((?:a?nd |和一?个)[^,]*)")
_STRETCH = re.compile(
    "([^ ,]{1,3}(?<![老小])(?:[年月周假旬]|季度|[假学]期|期间)|[年月]内|[头前].[天周]|剩下|过[了完])的?$"
)
_IN_A_ROW = re.compile(r"(连续[\d两二三四五六七八九十][^ ,]{1,4})$")
_A_FEW_WORDS = re.compile(r"[ §]*+(?!so |because )((?:[a-z]+ ){0,3}[a-z]+)[.!]*$")
_SO_MANY = re.compile(rf" *({MANY} [a-z]+s|20\d\d) to ")  # "monthly for | 12 payments to"
_OF_THE_PAST = re.compile(r"(?:\bthe (?:last|past|previous) (?:\d+ )?|过去的?)$")  # "the last 7 daily backups"
_ADJECTIVE = re.compile("(?:[a-z]+ly|morning|evening) (?!and |or |too|as )[a-z]")
_NOW_TOO = re.compile(r"\bnow,? and(?: then)? §+(?=\W*$| to )")
PROSE = 3  # words, beside the time words
_A_DATE = parts.Months | parts.MonthDays | parts.CalendarDay
EDGES = PUNCTUATION + "，；！？（）|｜／•*\r\n"
WORD = re.compile(r"[a-z'_]+|[\u4e00-\u9fff]{1,2}")
# With one word at most before it: "expiring April 10", "the week after".
_ENDS_A_TIME = (
    rf"(?:of {MONTH}|{MONTH} \d+\w*|{WEEKDAY}s|{UNIT} after|(?:next|first) (?:\w+ )?{UNIT}s?"
    rf"|\d+x|{english.REPEATING})"
)
# Between "remind me" and its "to", where the frame is blank and the schedule is §.
_IN_THE_REQUEST = re.compile(
    r"[ §]*((?:on|in(?! case)|every|each|during)(?: [^ §]+){1,3}?|(?:and )?\d+(?=$)|at \d\w+ and)[ §]*(?: to |$)"
    r"| ((?!(?:i|we|it|and|an?|the|my)\b)[^ §]+(?: [^ §]+)?) §[ §]* to "
    rf"|[ §]*(?!(?:{SUBJECT}|that |my |the (?!{UNIT})))((?:[^ §,]+ )?{_ENDS_A_TIME}) to [a-z]"
    r"| ((?:the )?[^ §]+ (?:of|to)) §[ §]*(?: to |$)|[ §]*, ([^ §]+ \d[^ §]*), to "
)
_TAKEN_BACK = re.compile(
    rf", ?((?:{english.SORRY}|no,|{chinese.SORRY}|哦?不,),? ?\d[\d:]*(?: ?{UNIT}s?|分钟|个?小时)?)\W*$"
)
# The same with no comma: "at 6 no make it 6:30", 六点提醒我遛狗等等七点吧.
_TAKEN_BACK_AT_ONCE = re.compile(
    r"\b(?:(?:no|wait|actually)\b[a-z' ]*? make (?:it|that)|scratch that|i meant?|or actually) (?:¤+|\d[\d:]*)"
    rf"(?=\W*$| (?:to|in|is|for|¤))|(?:{chinese.SORRY}|哦不?|算了|要不|等等)[^,¤]{{0,3}}¤+(?=吧?\W*$| )"
)
_CORRECTED = re.compile(
    r"[ §]*,? ((?:[a-z]+,? )?(?:no|sorry|actually)\b[a-z, ]{0,16}[¤\d][¤ \d]*?),? (?:to|remind me) "
)


class _Clause(NamedTuple):
    start: int
    end: int
    text: str  # less the schedule and quotations
    times: Phrase  # its unread time words
    words: int  # how many others it has, framing aside
    set_off: bool  # by punctuation


def check_leftovers(sentence: Sentence, choice: Choice, *, clauses: bool = True) -> None:
    leftovers = Leftovers(sentence, choice)
    if not leftovers.schedule.is_dated and sentence.plain.endswith(" of", 0, leftovers.schedule.end):
        raise Refusal(Reason.NO_DAY)  # "the morning of the party"
    if leftovers.schedule.has(parts.Interval) and (now := _NOW_TOO.search(masked(sentence.plain, choice.spans, "§"))):
        raise Refusal(Reason.EXTRA_RUN, sentence.typed_between(*now.span()))
    unknown = (found.span(found.lastindex or 0) for found in leftovers.unknown_words() if found)
    if span := next(chain(leftovers.doubtful_clauses() if clauses else (), unknown), None):
        raise Refusal(Reason.LEFT_OVER, sentence.typed_between(*span).strip(EDGES))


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

    def clauses(self) -> Iterator[_Clause]:
        firm = {0, *(at for at in self.sentence.gaps if self.text[at - 1] != " ")}
        firm |= {found.start() for found in PUNCTUATED.finditer(self.text)}
        joined = {found.start() for found in _JOINED.finditer(self.text)}
        # Neither a time nor a list of them, such as "today and tomorrow", is cut in two.
        joined -= {token.end + 1 for token in self.times if self.text.startswith(" and", token.end)}
        inside = {at for token in self.times for at in range(token.start + 1, token.end)}
        wordless = masked(self.unframed, [token.span for token in self.times])
        for start, end in pairwise(sorted({*firm, *joined, len(self.text)} - inside)):
            if not BLANK.fullmatch(self.unframed, start, end):
                times = Phrase(token for token in self.times if start <= token.start < end)
                words = len(WORD.findall(wordless, start, end))
                set_off = start in firm or self.text.endswith((",", ", "), 0, start)
                yield _Clause(start, end, self.text[start:end].strip(PUNCTUATION), times, words, set_off)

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
        if found and not _SUBORDINATES.search(self.text, self.frame.head, found.start()):
            times = Phrase(token for token in self.times if found.start() <= token.start < found.end())
            is_long = any(
                part.length.rough_seconds >= DAY for part in times.parts if isinstance(part, Lasting | Offset)
            )
            if is_long or times.has(parts.DatePart) or (times.has(Clock) and self.schedule.beat):
                yield found.span()

    def _only_describes(self, token: Token) -> bool:
        """As "before bed" and "for an hour" do after "at 10pm"."""
        is_short = isinstance(token.part, Lasting) and token.part.length.rough_seconds < DAY
        is_an_event = token.part is parts.Vague.EVENT and not self.text.endswith(" of", 0, token.end)
        return self.schedule.has(Clock) and (is_short or is_an_event)

    def is_for_the_agent(self, clause: _Clause) -> bool:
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

    def amends(self, clause: _Clause) -> bool:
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

    def _leads(self, clause: _Clause, lead: Phrase, event: Phrase) -> bool:
        """Whether the clause asks for a lead time with no event of its own. "Monday to Friday" may be one stretch."""
        _, end = self.frame.span or (0, 0)
        is_bare = clause.start < end and BLANK.fullmatch(self.unframed, clause.start, end) is not None
        is_closed = self.frame.lead == "to" or lead.end <= self.frame.head
        return is_bare and is_closed and lead.has(Shift) and not lead.is_dated and parts.Mark.TO not in event.parts

    def _could_bound(self, token: Token, clause: _Clause, *, cued: bool) -> bool:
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

    def is_stray(self, token: Token, clause: _Clause) -> bool:
        """Whether a time word is the schedule's even in the clause of the task."""
        tied = GOVERNS.search(self.text, 0, token.start) or REPORTS.search(self.unframed, 0, token.start)
        later = Phrase(each for each in self.choice.tokens if token.end < each.start and token.end <= self.frame.head)
        is_stated = token.trust is not parts.Trust.NUMBER and later.has(parts.Period) and not later.repeats
        of_an_event = is_stated or self.frame.leads_to_an_event(self.schedule)
        lacking = not (timed := self.schedule.is_timed) and isinstance(token.part, Clock) and not (tied or of_an_event)
        gaps = [self.text[min(end, token.end) : max(start, token.start)] for start, end in self.choice.spans]
        is_listed = clause.text.startswith("and ") and self.frame.lead != "to"
        is_its_own = self.frame.span and self.frame.head < token.start < self.frame.span[1]  # 9点有会闹钟定7点
        rings = self.is_alarm and isinstance(token.part, Clock) and (not timed or is_listed or is_its_own)
        asks_anew = self.frame.reminder and _ASKS_ANEW.search(masked(self.unframed, [token.span], "§"))
        if rings or asks_anew or any(_JOINS.fullmatch(gap) or (gap in ("", "早", "晚") and lacking) for gap in gaps):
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
        if self.frame.reminder and isinstance(token.part, parts.DatePart) and _LIKEWISE.match(self.text, token.end):
            return not self.text.endswith("说", 0, token.start)
        if _AMENDS.search(self.text, 0, token.start):
            return closes
        as_well = self.text.startswith((" too", " as well", "也", "再"), token.end)
        is_a_time = isinstance(token.part, parts.TimePart | Offset) and token.trust is not parts.Trust.NUMBER
        return is_a_time and ((lacking and closes) or as_well)

    def unknown_words(self) -> _Finds:
        """Words in a time's place. `rest` is the sentence with its frame blank and its schedule as §."""
        rest = masked(masked(self.sentence.plain, self.frame.cuts), self.choice.spans, "§")
        yield re.search(r"§([\d零一二两三四五六七八九十]+)§", rest)
        yield _TAKEN_BACK.search(rest, self.schedule.end)
        if self.frame.reminder and not re.search("tell|ask|告诉|问", self.text):
            yield _TAKEN_BACK_AT_ONCE.search(masked(rest, [t.span for t in self.times], "¤"), self.schedule.start)
        yield re.search("(?<![^ ])#§+", rest)  # a tag, or a channel's name
        yield from (name for name in self.sentence.names if self._may_end(name, rest))
        if self.repeats and self.schedule.has(parts.Months):  # it may say which calendar the date is by
            yield re.search(r"[农阴旧老]历(?=的?(?:生日|$|\W))|\blunar\b(?! (?!calendar|birthday)[a-z])", self.text)
        if self.schedule.has(Shift):  # the event's own time is asked for too
            yield _ONCE_MORE.search(self.sentence.plain, self.choice.spans[-1][1])
            yield _EACH_OF_THEM.search(self.sentence.plain) if Phrase(self.times).has(Clock) else None
        yield from self._in_chinese(rest) if self.sentence.language == "zh" else self._in_english(rest)
        yield from self._hours(rest)
        kinds = Clock | Offset | Shift | Lasting | Day | parts.Period
        times = [t.span for t in self.choice.unused if isinstance(t.part, kinds) and rest[t.start] != " "]
        if self.frame.reminder and times:  # its text is never just more time: "an alarm for 7am and a second for 7:30"
            is_bare = BLANK.fullmatch(re.sub("§|(?<= )不", " ", masked(rest, times)))
            yield re.search(r"([^ §](?:[^§]*[^ §])?)", rest) if is_bare else None
            yield None if self.frame.lead else _AND_ANOTHER.search(rest, 0, times[-1][1])

    def _may_end(self, name: re.Match[str], rest: str) -> bool:
        """Whether a word of the schedule may only be the end of that name: "run backup-daily at 5pm"."""
        inside = (token for token in self.choice.tokens if name.start() < token.start < token.end <= name.end())
        days = (token for token in inside if isinstance(token.part, parts.Interval | parts.Weekdays))
        return any(re.search("[a-z][-/]$", rest[: token.start]) for token in days)

    def _in_english(self, rest: str) -> _Finds:
        (start, end), head = self.frame.span or (0, 0), self.frame.head
        yield re.compile(r"(?<= )(?:dai|week|month)ly(?=  )").search(rest, start, end)  # "a weekly alarm" that is not
        yield None if self.repeats else re.match(r"((?:every|each) [a-z]+ (?:day|morning|night)),? §", rest)
        yield _SO_MANY.match(rest, end) if self.repeats and self.frame.lead == "for" else None
        is_an_entry = re.match(r" *(?:\S+ )?(?:meeting|appointment|event) §", rest[end:])  # its "to" gives a purpose
        if self.frame.span and not (self.frame.lead or is_an_entry) and rest[head] == " ":
            yield _IN_THE_REQUEST.match(rest, end)
            yield _CORRECTED.match(masked(rest, [token.span for token in self.times], "¤"), end)
            if "§" in rest[:head] and not BLANK.fullmatch(rest[:start].replace("§", " ")):
                yield _A_FEW_WORDS.match(rest, end)  # "it is at 3pm, remind me a bit earlier"

    def _in_chinese(self, rest: str) -> _Finds:
        """With no spaces, only its last character shows that a word is a time: 母亲节早上9点, 下半年每周五."""
        lead, request = rest[: self.schedule.start], rest[: self.frame.head]
        yield (
            None
            if self.schedule.is_dated
            else re.search(r"([^ ,]{0,2}[天日节]|逢.|\d{3,4}|(?<![^ ,])[二三]?十[五六八]?)$", lead)
        )
        yield None if self.repeats else re.search("(每[^ ,的]{1,4}[天日])$", lead)  # 每个开盘日9点看明天的
        if self.frame.reminder and not _SUBORDINATES.search(self.text):
            yield re.search(r"(?:[一二三四五六日]+除外|.次就够了?)\W*$" if self.repeats else "[以之]后每.*", rest)
        yield (_STRETCH if self.schedule.repeats else _IN_A_ROW).search(lead)
        own = Phrase(token for token in self.schedule.tokens if token.start > request.rfind(","))
        if not (own.has(Clock | Offset | Shift) or own.repeats) and rest[self.frame.head] == " ":  # 快到的时候提醒我
            yield re.search(r"§[^,]*[^ §,][^,]*,([^ §,]{1,6})[ §]*$|§([^ §,]{1,4}(?:时候?|[前后])) *$", request)

    def _hours(self, rest: str) -> _Finds:
        """Where the hour would be assumed, these may give it: "monday 930", "tomorrow at twilight", "for 5 tonight"."""
        if self.schedule.is_timed:
            yield re.search(r"(?<=  )((?:the |at )?\d[^ §]* and) §", rest) if self.is_alarm else None
            return
        yield re.search(r"§(\d{3,4}(?= |$)|\d+分)|§ ((?:[5-9]|[12]\d|\d(?=\d\d to ))(?:[14]5|30))(?= |\W*$)", rest)
        yield re.search("§(早[八九])", rest)
        if isinstance(self.schedule.parts[-1], parts.Period):  # 每晚11睡觉
            yield re.search(rf"§([5-9]|1[0-2])(?=[^ -~])(?!{COUNTS})", rest)
        yield re.search(r"^(at the end of) §", rest) if self.schedule.period == DAY and self.repeats else None
        if self.is_alarm and not self.frame.lead:
            yield re.search(r"§ +((?:at|around) [^§,]+?)\W*(?:$| to | for )|(?:(?<=  )|(?<=\d ))([ap]ms?)\b", rest)
        if (
            self.text.startswith("set ", self.frame.head)
            and self.frame.lead != "to"
            and self.schedule.has(parts.Period)
        ):
            yield re.search(r"\b(for (?:[5-9]|1[0-2])) §", rest)
