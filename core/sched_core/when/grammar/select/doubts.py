"""Time words inside the text that the task may own, though the schedule has a use for them.

Each is judged by its clause, in which | stands for it and § for the other times. It is in doubt only if those would
make a schedule without it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from sched_core.model.duration import HOUR
from sched_core.when.grammar.parts import Clock, Day, Mark, MonthDays, Shift, Weekdays
from sched_core.when.grammar.scan.english.words import SUBJECT
from sched_core.when.grammar.scan.scanner import Sentence, unquoted
from sched_core.when.grammar.select.choice import Choice
from sched_core.when.grammar.select.phrases import CLOSED, Phrase, Span, masked, within

_CLAUSE_END = re.compile("[,;!?。]")
_FIRST_WORDS = "for ", "from ", "every ", "each "  # which the clause shows, before its |
# It is in what is said, asked or picked out: "ask if I should take it every | day", 跟客户说 | 明天 | 再发.
# But "check if it is up every | day" says how often to check.
_EMBEDDED = re.compile(
    r"(?:\w (?:why|that(?= \S+s every \|)|(?:who|whose|which|how|that(?= \S+ \w)|if|whether)(?!.*(?:every|each) \|)) "
    rf"|\b(?:tell|let|ask)(?! me | us )(?: \S+){{1,3}} (?:know (?!every |each )\w|{SUBJECT}(?<!it)|not to|if )"
    r"|^(?:告诉|通知|问(?![卷题])|回复)(?!我)|^[跟和给].*说(?![好定])|是不是|能不能|\w[设改换调][成为])[^§]*\|"
)
# Before the request, it is an object's or may be past: "book seats for | Friday", "missed the call | Monday".
# A Chinese word of one character before it is a verb, unless it is a pronoun, a particle or a relative: 订 | 周五的票.
_NOT_THE_DEEDS = re.compile(
    rf"(?!{SUBJECT}|(?:the|my|our|his|her) |.*\b(?:is|are|set|[a-z]+ed) \w+ \|).*\w (?:for|from|to|about) \|$"
    r"|.*\b(?:forgot to|(?<!the )missed|didn'?t) "
    r"|(?![我你他她咱就是在从到那这]|.?[子儿爸妈爷奶婆公哥姐弟妹了]\|)(?:\w\|\w|\w+\|\w{0,4}[的那]\w|把)"
)
# These are adjectives too, before a noun. An ordinal above twelve seldom counts things.
_AN_ADJECTIVE = re.compile(r"on the (?:\d|1[0-2])[a-z]{2}|(?:the )?[a-z]+ of (?:the )?(?:month|year|quarter)|everyday")
_A_NOUN = re.compile(
    rf" (?!(?:the|an?|my|our|his|her|but|because|before|after|by|around|as|or|then|when|{SUBJECT})\b)[a-z]"
)
# A beat that says how often to act follows a setting or has a count: 全天 | 监控, | 报一次; unlike 统计 | 请求量.
_A_RATE = re.compile(r".*(?<![天间候时里中后得动])\|(?!.*(?:[一两1]\w|提醒|我))\w")
# The hour after such a lead time is no event's: "go to bed an hour early at 9pm", "eat an hour before gym, ping me
# at 6pm". The words of a request are blanks here.
_HAS_NO_EVENT = re.compile(r"[^§]*(?:(?:early|earlier|later?)(?: than \w+ )?§|, {2,}§+\W*$)")


def doubts(sentence: Sentence, choice: Choice) -> Iterator[Span]:
    text = sentence.plain
    outline = masked(masked(unquoted(text), choice.frame.cuts), choice.spans, "§")
    for phrase in () if sentence.nagging else _phrases(text, choice):
        if before := _CLAUSE_END.split(outline[: phrase.start])[-1].lstrip("§ .:"):
            rest = Phrase(token for token in choice.tokens if token not in phrase.tokens)
            words, after = text[phrase.start : phrase.end], outline[phrase.end :]
            if _InTheText(phrase, rest, choice.frame.head, before, words, after).is_in_doubt:
                yield phrase.span


def _phrases(text: str, choice: Choice) -> Iterator[Phrase]:
    """Each of the schedule's, up to the end of a lead time or to a comma before the request's own time."""
    for start, end in choice.spans:
        phrase = within(choice.tokens, start, end)
        for last, token in pairwise(phrase.tokens):
            is_the_requests = "," in text[last.end : token.start] and (end <= choice.frame.head or phrase.beat)
            if is_the_requests or (isinstance(last.part, Shift) and last.start == start < token.start):
                phrase = within(phrase.tokens, start, token.start)
                break
        if phrase.tokens:
            yield phrase


@dataclass(frozen=True)
class _InTheText:
    phrase: Phrase
    rest: Phrase  # of the schedule
    head: int  # of the request
    before: str  # in its clause
    words: str
    after: str  # to the end of the sentence

    @property
    def clause(self) -> str:
        first = next(filter(self.words.startswith, _FIRST_WORDS), "")
        return f"{self.before}{first}|{_CLAUSE_END.split(self.after)[0].rstrip('§ ')}"

    @property
    def is_in_doubt(self) -> bool:
        phrase, rest, is_embedded = self.phrase, self.rest, _EMBEDDED.search(self.clause) is not None
        has_an_hour = rest.has(Clock) and not (rest.only_limits or rest.has(Shift) or Mark.TO in rest.parts)
        has_a_day = rest.has(Day | Weekdays | MonthDays) and not rest.only_limits
        has_just_a_day = has_a_day and not (rest.has(Clock | Shift) or Day(0) in rest.parts)
        if phrase.has(Shift):
            return has_an_hour and rest.start >= phrase.end and (is_embedded or self._moves_the_deed)
        if phrase.beat:
            # A short one before the hour may be a fact, as in 车每15分钟一趟，1点提醒我. Doses start at that hour.
            is_stated = has_an_hour and phrase.beat < HOUR and phrase.end <= rest.start and not rest.has_a_start
            return "每" in self.words and (is_stated or (has_just_a_day and (is_embedded or self._is_a_rate)))
        is_spare = has_an_hour or (has_just_a_day and phrase.repeats and not phrase.has(Clock))
        return is_spare and (is_embedded or self._is_told_of_something_else or self._is_an_adjective)

    @property
    def _moves_the_deed(self) -> bool:
        """As in 把会议提前半小时，3点提醒我."""
        return bool(_HAS_NO_EVENT.match(self.words + self.after)) or (
            "提前" in self.words and self.rest.end <= self.head
        )

    @property
    def _is_a_rate(self) -> bool:
        return self.words in ("每秒", "每秒钟", "每分钟", "每小时") and _A_RATE.match(self.clause) is not None

    @property
    def _is_told_of_something_else(self) -> bool:
        is_told = self.phrase.end <= self.head and not (self.rest.repeats or Mark.ONWARDS in self.phrase.parts)
        return is_told and _NOT_THE_DEEDS.match(self.clause) is not None

    @property
    def _is_an_adjective(self) -> bool:
        return bool(_AN_ADJECTIVE.fullmatch(self.words) and _A_NOUN.match(self.after) and not CLOSED.match(self.after))
