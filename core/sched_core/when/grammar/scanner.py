"""From typed text to tokens."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from sched_core.model.language import Language, language_of
from sched_core.when.grammar import english, framing, zones
from sched_core.when.grammar.chinese_words import SIMPLIFIED
from sched_core.when.grammar.parts import Token
from sched_core.when.grammar.rules import Rule

_PUNCTUATION = str.maketrans("’‘–—−〜∶", "''---~:")
# Quotations, addresses, file names and references belong to the task, whatever words they hold.
_OPAQUE = re.compile(
    r"""(?<![a-z0-9])(?:"[^"]{1,200}"|'[^']{1,200}'(?![a-z]))|“[^”]{1,200}”|「[^」]{1,200}」|《[^》]{1,200}》"""
    r"|`[^`]{1,200}`|https?://[!-~]+|[#$¥€£]\d[\d.,]*"
    r"|(?<![^ ])[~.]?/[a-z][!-~]*|[a-z][a-z0-9-]{0,40}(?:[_@]|\.(?=[a-z]{2}))[a-z][a-z0-9_.@/-]*"
)
_WORD = re.compile(r"[a-z0-9]+(?:[.:_/]\d+|-\d+(?=$|[ ,]))*|.", re.DOTALL)


@dataclass(frozen=True)
class Sentence:
    """Typed text beside the plain form that the tables match, to which all positions refer."""

    typed: str
    plain: str
    origins: list[int]  # where each plain character stands in the typed text
    language: Language

    @classmethod
    def of(cls, typed: str) -> "Sentence":
        plain, origins = [], []
        for found in re.finditer(r"\s+|.", typed, re.DOTALL):
            beside = typed[max(0, found.start() - 1) : found.end() + 1]
            if found[0].isspace() and language_of(beside) == "zh":
                continue
            folded = " " if found[0].isspace() else unicodedata.normalize("NFKC", found[0]).lower()
            plain.append(folded if len(folded) == 1 else found[0])
            origins.append(found.start())
        return cls(typed, "".join(plain).translate(SIMPLIFIED | _PUNCTUATION), origins, language_of(typed))

    def typed_between(self, start: int, end: int) -> str:
        return self.typed[self.origins[start] : self.origins[end - 1] + 1] if start < end else ""


def scan(sentence: Sentence) -> Iterator[Token]:
    text, rules, position = sentence.plain, _rules(sentence.language), 0
    while word := _WORD.match(text, position):
        if opaque := _OPAQUE.match(text, position):
            position = opaque.end()
            continue
        end, tokens = position, []
        for rule in rules if word[0] != " " else ():
            found = rule.pattern.match(text, position)
            if found and found.end() > end and (parts := rule.build(found)) is not None:
                end = found.end()
                tokens = [Token(part, position, end, rule.trust) for part in parts]
        yield from tokens
        position = end if end > position else word.end()


@cache
def _rules(language: Language) -> list[Rule]:
    """Chinese sentences borrow English forms freely: 明天3pm."""
    shared = [*english.RULES, *zones.RULES, *framing.ENGLISH]
    if language == "en":
        return shared
    from sched_core.when.grammar import chinese

    return [*chinese.RULES, *framing.CHINESE, *shared]
