"""Time words inside the text that the task may own, though the schedule has a use for them.

Each is judged by its clause, in which | stands for it and § for the other times. It is in doubt only if those would
make a schedule without it.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from sched_core.when.grammar.parts import Clock, Day, Mark, Shift
from sched_core.when.grammar.scan.english.words import SUBJECT
from sched_core.when.grammar.scan.scanner import Sentence, unquoted
from sched_core.when.grammar.select.choice import Choice
from sched_core.when.grammar.select.phrases import CLOSED, Phrase, Span, masked, within

_PAUSE = re.compile("[,;!?。]")
_PREPOSITION = re.compile("(?:for |from )?")
# It is in what is said, asked or picked out: "ask if I should take it | every day", 跟客户说 | 明天 | 再发.
_EMBEDDED = re.compile(
    r"(?:\w (?:if|whether|that|who|whose|which|why|how) \S+ "
    rf"|\b(?:tell|let)(?! me | us )(?: \S+){{1,3}} (?:know|{SUBJECT}(?<!it)|not to)"
    r"|^(?:告诉|通知|问|回复)(?!我)|^[跟和给].*说|是不是|能不能|[设改换调][成为])[^§]*\|"
)
# It is the object's, in a deed that is named before the request: "book tickets for | Friday", 订 | 周五 | 的票.
# A Chinese word of one character before it is a verb, unless it is a pronoun, a particle or a relative.
_AN_OBJECTS = re.compile(
    rf"(?!{SUBJECT}|(?:the|my|our|his|her) |.*\b(?:is|are|set|[a-z]+ed) \w+ \|).*\w (?:for|from|to|about) \|$"
    r"|(?![我你他她咱就是在从到那这]|.?[子儿爸妈爷奶婆公哥姐弟妹]\|)(?:\w\|\w|\w+\|\w{0,4}[的那]\w|把)"
)
# These are adjectives too, before a noun. An ordinal above twelve seldom counts things.
_AN_ADJECTIVE = re.compile(r"on the (?:\d|1[0-2])[a-z]{2}|(?:the )?[a-z]+ of (?:the )?(?:month|year|quarter)|everyday")
_A_NOUN = re.compile(rf" (?!(?:the|an?|my|our|his|her|but|because|by|around|as|or|then|when|{SUBJECT})\b)[a-z]")
# A beat that says how often to act follows a setting or has a count: 全天 | 监控, | 报一次; unlike 统计 | 请求量.
_A_RATE = re.compile(r".*(?<![天间候时里中后])\|(?!.*(?:[一两1]\w|提醒|我))\w")
# The hour after such a lead time is no event's: "go to bed an hour early §", "eat an hour before gym, ping me §".
_HAS_NO_EVENT = re.compile(r"[^§]*\b(?:early|earlier|later?)\b(?![^,]* for )|提前|[^§]*, +§+\W*$")


def doubts(sentence: Sentence, choice: Choice) -> Iterator[Span]:
    text = sentence.plain
    outline = masked(masked(unquoted(text), choice.frame.cuts), choice.spans, "§")
    for phrase in () if sentence.nagging else _phrases(text, choice):
        if not (before := _PAUSE.split(outline[: phrase.start])[-1].lstrip("§ .:")):
            continue
        words, after = text[phrase.start : phrase.end], outline[phrase.end :]
        clause = f"{before}{_PREPOSITION.findall(words)[0]}|{_PAUSE.split(after)[0].rstrip('§ ')}"
        rest = Phrase(token for token in choice.tokens if token not in phrase.tokens)
        if phrase.has(Shift):
            is_spare = rest.has(Clock) and rest.start >= phrase.end
            is_owned = _HAS_NO_EVENT.match(words + after)
        elif phrase.beat and sentence.language == "zh":
            is_spare = rest.is_dated and not (rest.has(Clock) or Day(0) in rest.parts)
            is_owned = _A_RATE.match(clause)
        else:
            is_spare = rest.has(Clock) if phrase.has(Clock) else rest.is_timed or (rest.is_dated and phrase.repeats)
            is_spare &= not rest.has(Shift)
            is_told = phrase.end <= choice.frame.head and not (rest.repeats or Mark.ONWARDS in phrase.parts)
            is_owned = _AN_OBJECTS.match(clause) if is_told else None
            if _AN_ADJECTIVE.fullmatch(words) and not CLOSED.match(after):
                is_owned = is_owned or _A_NOUN.match(after)
        if is_spare and (is_owned or _EMBEDDED.search(clause)):
            yield phrase.span


def _phrases(text: str, choice: Choice) -> Iterator[Phrase]:
    """Each of the schedule's, up to the end of a lead time or to a comma before the request's own time."""
    for start, end in choice.spans:
        phrase = within(choice.tokens, start, end)
        for last, token in pairwise(phrase.tokens):
            is_the_requests = "," in text[last.end : token.start] and end <= choice.frame.head
            if is_the_requests or (isinstance(last.part, Shift) and last.start == start < token.start):
                phrase = within(phrase.tokens, start, token.start)
                break
        if phrase.tokens:
            yield phrase
