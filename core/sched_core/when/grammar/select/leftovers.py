"""The time words that stay in the text must be its own. Those that may be the schedule's are refused.

No table knows every way to say "stop on Sunday". But such words keep to two places: they hang on to the schedule's
phrase, or stand in a further clause, beside the one that says what to do.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sched_core.model.duration import DAY
from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Clock, Day, Lasting, Offset, Shift, Token
from sched_core.when.grammar.scan.scanner import OPAQUE, Sentence
from sched_core.when.grammar.select.choice import Choice
from sched_core.when.grammar.select.layout import EVERY, GOVERNS, REPORTS
from sched_core.when.grammar.select.phrases import BLANK, PUNCTUATION, Phrase, masked
from sched_core.when.reading import Reason, Refusal


def _cue(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{english})\b|{chinese}", re.ASCII)


_UNTIL = r"until|till?|thru|while (?:i|we)|as long as|starting|apart from|except|for the (?:rest|duration|length)"
_NARROWS = r"through|up to|unless|excluding|barring|other than|w/o|without|from|between"
_MANY = r"(?:\d+|two|three|four|five|six|seven|eight|nine|ten)"

# Where a clause starts.
_PUNCTUATED = re.compile(r"[,;!?。()]|\.(?= )| --? ")
_JOINED = _cue(rf"{_UNTIL}|{_NARROWS}|and|but|then|\d+ \w+ on(?= \d)", "一?直到|直至|除[了非]|但是|不过|然后")
# These bound a repetition with no time word: at an event, by a count, or by calling it off.
_BOUND = _cue(
    rf"^(?:{_UNTIL})(?! (?:it|they|you|i (?:say|tell|stop|cancel))\b)"
    r"|(?:not|never|only|stop) (?:then|when|while|during|after|once)|cut-?off"
    rf"|{_MANY} (?:more )?(?:times|reminders|runs|doses|of th[oe]se|\w+ (?:in total|altogether|left))",
    "^(?:一?直到|直至)(?!我)|^到.{2,5}[了止]$|为止$|[除例]外$|^在.*(?:之前|期间)$|(?<=..)(?:不用|不算|算了|跳过|略过|[就暂]停|取消)了?$"
    r"|(?:别|不)再?[要用]?(?:提醒|叫)|就[别甭不].{1,3}了$|(?<=[^第每])[\d两二三四五六七八九十几][次回遍期节](?:$|[就即后吧])|^.[次回遍]就",
)
# These do so beside a time word: by narrowing it, by naming an occasion, by adding a time or correcting one.
_LIMITS = _cue(
    rf"^(?:{_NARROWS})|no|not|never|nothing|only|off|first|last|after|before|if [a-z' ]*weekend",
    "[不别停只仅除没]|就[行好够]",
)
_EVENT = _cue(r"holidays?|vacations?|(?<!\d )(?:day|night)s|the (?:day of|new year)|lunch|bedtime", "假|过[年节]|期间")
_AGAIN = _cue(
    "again|repeat|also|too|once more|same|later|after|actually|instead|twice|i mean|^sorry(?= (?:at )?\\d)",
    "[再也]|还要|都[是要]|不对|改[成到为]|^[说写打]错",
)
_JOINS = re.compile(
    r" ?(?:[+&/|]|(?:and |, ?)?(?:plus|also|as well as|not|instead of)|, actually[a-z ]*|n|跟|还有|以及|加上?) ?"
)
_AMENDS = re.compile(r"\b(?:actually(?: make it)?|first one) $")
_SECOND_REQUEST = re.compile(r"remind me|[醒叫]我|^and at (?:[^ ]+ to |[^ ]* ?[ap]m (?!the |my |an? )[a-z])")
# After a lead time, these ask for the event's own time too.
_ONCE_MORE = re.compile("[^,]*[再也](?:要?提醒|叫我)[^,]*|and (?:again )?(?:on the day|at the time)")
_LUNAR = re.compile(r"[农阴旧老]历(?=的?(?:生日|$|\W))|\blunar\b(?! (?!calendar|birthday)[a-z])")
_EDGES = PUNCTUATION + "，；！？（）"
_WORD = re.compile(r"[a-z'_]+|[\u4e00-\u9fff]{1,2}")

# Unknown words in a time's place. These see the sentence with its frame blank and its schedule as §.
_ANY = "[^ §]+"
# Between "remind me" and its "to".
_IN_THE_REQUEST = re.compile(
    rf"[ §]*((?:on|in(?! case)|every|each|during)(?: {_ANY}){{1,3}}?|(?:and )?\d+(?=$)|at \d\w+ and)[ §]*(?: to |$)"
    rf"| ((?!(?:i|we|it|and|an?|the|my)\b){_ANY}(?: {_ANY})?) §[ §]* to "
    rf"| ((?:the )?{_ANY} (?:of|to)) §[ §]*(?: to |$)"
    rf"|[ §]*, ({_ANY} \d[^ §]*), to "
)
_UNMET = re.compile(r"(?<= )(?:dai|week|month)ly(?=  )")  # "a weekly alarm", with a schedule that is not
# In a request that takes its time from an event: "it is at 3pm, remind me a bit earlier", 3点开会，快到的时候提醒我.
_AFTER_THE_HEAD = re.compile(r"[ §]*((?:[a-z]+ ){0,3}[a-z]+)[.!]*$")
_BEFORE_THE_HEAD = re.compile(r"§[^,]*[^ §,][^,]*,([^ §,]{1,6})[ §]*$|§([^ §,]{1,4}(?:时候?|[前后])) *$")
# With no spaces, only its last character shows that a word names a day: 母亲节早上9点.
_ENDS_LIKE_A_DAY = re.compile(r"([^ ,]{0,2}[天日节]|逢.|\d{3,4})$")
_ENDS_LIKE_A_STRETCH = re.compile(
    r"([^ ,]{1,3}(?<![老小])(?:[年月周假旬]|季度))的?$"
)  # before a repetition: 下半年每周五
_IN_A_ROW = re.compile("(连续[\\d两二三四五六七八九十][^ ,]{1,4})$")
# Where the hour would be assumed, these may have given it: "monday 930", "for 5 tonight", "tomorrow at twilight".
_BARE_CLOCK = re.compile(r"§(\d{3,4}(?= |$)|\d+分)|§ ((?:[5-9]|[12]\d|\d(?=\d\d to ))(?:[14]5|30))(?= |\W*$)")
_ALARM_TIME = re.compile(r"§ +((?:at|around) [^§,]+?)\W*(?:$| to | for )|(?:(?<=  )|(?<=\d ))([ap]ms?)\b")
_FOR_AN_HOUR = re.compile(r"\b(for (?:[5-9]|1[0-2])) §")
# A number that touches the schedule on both sides, and a second time that is joined to the request.
_SPLIT_NUMBER = re.compile(r"§([\d零一二两三四五六七八九十]+)§")
_AND_ANOTHER = re.compile(r"§[ 的]*(?:闹[钟铃])?((?:a?nd |和一?个)[^,]*)")
_AND_BEFORE = re.compile(r"(?<=  )((?:the |at )?\d[^ §]* and) §")


class _Clause(NamedTuple):
    start: int
    end: int
    text: str  # less the schedule and quotations
    times: Phrase  # its unread time words
    words: int  # how many others it has, framing aside
    set_off: bool  # by punctuation


def check_leftovers(sentence: Sentence, choice: Choice) -> None:
    leftovers = _Leftovers(sentence, choice)
    if not leftovers.schedule.is_dated and sentence.plain.endswith(" of", 0, leftovers.schedule.end):
        raise Refusal(Reason.NO_DAY)  # "the morning of the party"
    clauses = list(leftovers.clauses())
    asked = min(choice.spans[0][0], choice.frame.span[0] if choice.frame.span else len(sentence.plain))
    plain = [clause for clause in clauses if clause.words and not _BOUND.match(clause.text)]
    task = next((clause for clause in plain if clause.end > asked), plain[0] if plain else None)
    for clause in clauses:
        is_task = clause is task and not (clause.set_off and clause.start and _EVENT.search(clause.text[:4]))
        has_stray = any(leftovers.is_stray(token, clause) for token in clause.times.tokens)
        if has_stray or (not is_task and leftovers.amends(clause)):
            raise Refusal(Reason.LEFT_OVER, sentence.typed_between(clause.start, clause.end).strip(_EDGES))
    rest = masked(masked(sentence.plain, choice.frame.cuts), choice.spans, "§")
    is_yearly = leftovers.repeats and leftovers.schedule.has(parts.Months)
    lunar = _LUNAR.search(leftovers.text) if is_yearly else None  # it may say which calendar the date is by
    once_more = _ONCE_MORE.search(sentence.plain, choice.spans[-1][1]) if leftovers.schedule.has(Shift) else None
    unknown = lunar or once_more or (_in_chinese if sentence.language == "zh" else _in_english)(rest, choice)
    if (
        found := _SPLIT_NUMBER.search(rest)
        or unknown
        or leftovers.unread_hour(rest)
        or _in_a_bare_request(rest, choice)
    ):
        raise Refusal(Reason.LEFT_OVER, sentence.typed_between(*found.span(found.lastindex or 0)))


class _Leftovers:
    def __init__(self, sentence: Sentence, choice: Choice) -> None:
        self.sentence, self.choice, self.schedule = sentence, choice, Phrase(choice.tokens)
        self.is_alarm = re.search("alarm|闹", sentence.plain[slice(*choice.frame.span or (0, 0))]) is not None
        self.repeats = self.schedule.repeats or self.schedule.has(Lasting)
        unquoted = masked(sentence.plain, [found.span() for found in OPAQUE.finditer(sentence.plain)], "_")
        self.text = masked(unquoted, choice.spans)
        self.unframed = masked(self.text, choice.frame.cuts)
        self.times = [token for token in choice.unused if self._may_be_a_time(token)]

    def _may_be_a_time(self, token: Token) -> bool:
        """Not so in "Monday's notes", "the 3pm meeting", "last week" or "2 pills"."""
        phrase = Phrase([token])
        describes = phrase.describes(self.text) and not self.text.endswith(" is a ", 0, token.start)
        if describes or phrase.looks_back or self.unframed[token.start] == " ":
            return False
        if token.trust is parts.Trust.NUMBER and isinstance(token.part, Clock):
            return token.part.minute > 0 or self.unframed[token.end : token.end + 2].strip()[:1] in ",.;!?。"
        return token.part is parts.Mark.EVERY or not isinstance(token.part, parts.Mark)

    def clauses(self) -> Iterator[_Clause]:
        # The plain form of Chinese has no spaces, but where they were typed they stand for commas.
        typed, gaps = self.sentence.typed, enumerate(pairwise(self.sentence.origins), 1)
        firm = {0, *(at for at, (a, b) in gaps if b > a + 1 and typed[b - 1].isspace() and self.text[at - 1] != " ")}
        firm |= {found.start() for found in _PUNCTUATED.finditer(self.text)}
        joined = {found.start() for found in _JOINED.finditer(self.text)}
        # Neither a time nor a list of them, such as "today and tomorrow", is cut in two.
        joined -= {token.end + 1 for token in self.times if self.text.startswith(" and", token.end)}
        inside = {at for token in self.times for at in range(token.start + 1, token.end)}
        wordless = masked(self.unframed, [(token.start, token.end) for token in self.times])
        for start, end in pairwise(sorted({*firm, *joined, len(self.text)} - inside)):
            if not BLANK.fullmatch(self.unframed, start, end):
                times = Phrase(token for token in self.times if start <= token.start < end)
                words = len(_WORD.findall(wordless, start, end))
                set_off = start in firm or self.text.endswith((",", ", "), 0, start)
                yield _Clause(start, end, self.text[start:end].strip(PUNCTUATION), times, words, set_off)

    def unread_hour(self, rest: str) -> re.Match[str] | None:
        frame = self.choice.frame
        if self.schedule.is_timed:
            return _AND_BEFORE.search(rest) if self.is_alarm else None
        is_in_doubt = (
            self.text.startswith("set ", frame.head) and frame.lead != "to" and self.schedule.has(parts.Period)
        )
        of_an_alarm = _ALARM_TIME.search(rest) if self.is_alarm and not frame.lead else None
        return _BARE_CLOCK.search(rest) or of_an_alarm or (_FOR_AN_HOUR.search(rest) if is_in_doubt else None)

    def amends(self, clause: _Clause) -> bool:
        """Whether a further clause bounds the schedule, adds to it or corrects it."""
        text, times = clause.text, clause.times
        if REPORTS.search(text) and not (_AGAIN.search(text) or _LIMITS.search(text)):
            return False
        read = [token for token in self.choice.tokens if clause.start < token.start < clause.end]
        rest = Phrase(token for token in self.choice.tokens if token not in read)
        if read and rest.repeats and rest.start < read[0].start:
            # Its words may reverse what was read: "sans | Sundays", "nothing | between midnight and 6".
            return bool(_LIMITS.search(text)) or (clause.set_off and not Phrase(read).is_timed)
        if not self.repeats:
            repetition = times.repeats and not GOVERNS.search(self.text, 0, times.start) and clause.words <= 4
            repetition = repetition and not self.text[times.end : times.end + 1].isdigit()  # a price: 每月200
            bare = times.has(Clock) and clause.words <= 1 and (not self.schedule.is_timed or text.startswith("and on "))
            is_asked = re.search(r"\bme\b|我", text) or not self.choice.frame.span
            ahead = times.has(Shift) and is_asked  # "tell me a week before"
            second = times.has(Clock | Offset | parts.Period) and _SECOND_REQUEST.search(text)
            return bool(
                repetition or bare or ahead or second or (times.tokens and _AGAIN.search(text)) or text == "twice"
            )
        says_until = text.startswith(("until", "till")) or "到" in text[:2]
        if says_until and times.has(Clock) and not self.schedule.beat:
            return times.is_dated or clause.words > 1  # "every day at 8, study until 10"
        goes_on = text[1:2] == "到" and text[0] in self.text[: clause.start]  # 交社保，交到退休
        if goes_on or _BOUND.search(text) or (_EVENT.search(text) and (_LIMITS.search(text) or clause.set_off)):
            return True
        if not clause.set_off and text.startswith(("from", "between")):
            # Run on, it is mostly what to work on: "list meetings from 9 to 5".
            return self.schedule.beat > 0 and times.has(Clock | parts.Vague)
        cued = bool(_LIMITS.search(text) or _AGAIN.search(text))
        return any(self._could_bound(token, clause, cued=cued) for token in times.tokens)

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
        lacking = not (timed := self.schedule.is_timed) and isinstance(token.part, Clock) and not tied
        gaps = [self.text[min(end, token.end) : max(start, token.start)] for start, end in self.choice.spans]
        is_listed = clause.text.startswith("and ") and self.choice.frame.lead != "to"
        rings = self.is_alarm and isinstance(token.part, Clock) and (not timed or is_listed)
        if rings or any(_JOINS.fullmatch(gap) or (gap in ("", "早", "晚") and lacking) for gap in gaps):
            return True
        if tied or self.choice.frame.lead == "that":
            return False
        closes = BLANK.fullmatch(self.unframed, token.end, max(clause.end, token.end)) is not None
        if isinstance(token.part, parts.Interval) and self.text.startswith(EVERY, token.start):
            return closes
        is_daily_reminder = self.choice.frame.reminder and self.schedule.repeats and self.schedule.period <= DAY
        if isinstance(token.part, Lasting) and is_daily_reminder and not self.text.endswith("有", 0, token.start):
            return closes and token.part.length.rough_seconds > DAY  # 每天提醒我吃药7天
        is_hours = token.part is parts.Vague.TIME or self.text.endswith(("before ", "after "), 0, token.start)
        if is_hours and is_daily_reminder and self.schedule.beat and token.part is not parts.Vague.EVENT:
            return closes  # "every hour, remind me to stand up during work hours"
        if _AMENDS.search(self.text, 0, token.start):
            return closes
        as_well = self.text.startswith((" too", " as well", "也", "再"), token.end)
        is_a_time = isinstance(token.part, parts.TimePart | Offset) and token.trust is not parts.Trust.NUMBER
        return is_a_time and ((lacking and closes) or as_well)


def _in_a_bare_request(rest: str, choice: Choice) -> re.Match[str] | None:
    """A reminder's text is never just more time: "an alarm for 7am and a second for 7:30"."""
    kinds = Clock | Offset | Shift | Lasting | Day | parts.Period
    times = [(t.start, t.end) for t in choice.unused if isinstance(t.part, kinds) and rest[t.start] != " "]
    if not (choice.frame.reminder and times):
        return None
    if BLANK.fullmatch(masked(rest, times).replace("§", " ")):
        return re.search(r"([^ §](?:[^§]*[^ §])?)", rest)
    found = _AND_ANOTHER.search(rest)
    return found if found and not choice.frame.lead and times[-1][0] > found.start() else None


def _in_english(rest: str, choice: Choice) -> re.Match[str] | None:
    frame = choice.frame
    start, end = frame.span or (0, 0)
    if (unmet := _UNMET.search(rest, start, end)) or not frame.span or frame.lead or rest[frame.head] != " ":
        return unmet
    follows_an_event = "§" in rest[: frame.head] and not BLANK.fullmatch(rest[:start].replace("§", " "))
    return _IN_THE_REQUEST.match(rest, end) or (_AFTER_THE_HEAD.match(rest, end) if follows_an_event else None)


def _in_chinese(rest: str, choice: Choice) -> re.Match[str] | None:
    schedule = Phrase(choice.tokens)
    day = None if schedule.is_dated else _ENDS_LIKE_A_DAY.search(rest, 0, schedule.start)
    day = day or (_ENDS_LIKE_A_STRETCH if schedule.repeats else _IN_A_ROW).search(rest, 0, schedule.start)
    own = Phrase(token for token in choice.tokens if token.start > rest.rfind(",", 0, choice.frame.head))
    has_own_time = own.has(Clock | Offset | Shift) or own.repeats or rest[choice.frame.head] != " "
    return day or (None if has_own_time else _BEFORE_THE_HEAD.search(rest, 0, choice.frame.head))
