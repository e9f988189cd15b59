"""Slips of the finger in the words that decide a time. Unread, "tomrrow at 5pm" would be today."""

import re
from collections.abc import Iterator
from functools import cache
from string import ascii_lowercase

from sched_core.when.grammar.scan.english.words import MONTHS, WEEKDAYS

_VOWELS = "aeiou"
_WORDS = (
    *(name for name in (*WEEKDAYS, *MONTHS) if len(name) > 5),
    *(f"{name}s" for name in WEEKDAYS if len(name) > 5),
    *("today", "tomorrow", "tonight", "morning", "afternoon", "evening", "midnight", "minutes", "hours"),
    *("every", "everyday", "daily", "weekly", "monthly", "weekday", "weekdays", "weekend"),
    *("remind", "remind me", "reminder", "alarm"),
)


def respelt(word: str) -> str:
    return _meanings().get(word, word)


@cache
def _meanings() -> dict[str, str]:
    owners = {f"{day}s": f"{day}'s" for day in ("today", "tomorrow", "tonight")}  # these have no plural
    real = {*_WORDS, "remainder", "hrs"}
    clipped = {word[0] + re.sub(f"[{_VOWELS}]", "", word[1:]): word for word in (*_WORDS, "next")}  # nxt, wkly
    slips = {slip: word for word in _WORDS for slip in _slips(word)} | clipped
    return {slip: word for slip, word in slips.items() if slip not in real} | owners


def _slips(word: str) -> Iterator[str]:
    """The shorter a word, the likelier that a change makes another real one: "dairy", "rewind", "mourning"."""
    for at in range(1, len(word) - 1):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        yield head + letter + letter + tail
        yield head + tail[0] + letter + tail[1:]
        if len(word) > 5:
            yield head + tail
        if letter in _VOWELS and word in (*WEEKDAYS, *MONTHS):
            yield from (head + other + tail for other in _VOWELS)
        if word == "remind":
            yield from (head + letter + other + tail for other in _VOWELS)
        if len(word) > 7:
            yield from (head + other + rest for other in ascii_lowercase for rest in (tail, letter + tail))
