"""What a language's table is made of."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from sched_core.when.grammar.parts import Part, Trust

Found = re.Match[str]
Parts = tuple[Part, ...]


@dataclass(frozen=True)
class Rule:
    source: str
    build: Callable[[Found], Parts | None]  # None: not a match after all. No parts: plain words.
    trust: Trust

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Compiling takes far longer than reading a sentence, so only the tables in use pay for it."""
        return re.compile(self.source, re.ASCII)


def rule(pattern: str, build: Callable[[Found], Parts | None], trust: Trust = Trust.FIRM) -> Rule:
    # No match may end inside a word or a number.
    whole = rf"(?:{pattern})(?:(?<![a-z0-9])|(?![a-z0-9]))"
    return Rule(whole, build, trust)


def words(pattern: str, *parts: Part, trust: Trust = Trust.FIRM) -> Rule:
    """A rule whose words always mean the same."""
    return rule(pattern, lambda _: parts, trust)


def any_of(names: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(names, key=len, reverse=True))})"


def follows(found: Found, pattern: str) -> bool:
    """Whether the words just before the match end like this."""
    return re.search(f"(?:{pattern})$", found.string[max(0, found.start() - 40) : found.start()]) is not None
