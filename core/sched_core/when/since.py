"""Time words that look back: "2h" is two hours ago, and "Monday" or "9am" is the last one."""

import re
from contextlib import suppress

from sched_core.model.duration import DAY, Duration
from sched_core.model.errors import BadInput, quoted
from sched_core.model.language import language_of, later, say
from sched_core.when import grammar
from sched_core.when.reader import TimeReader

_FIX = later("write it like 2h, yesterday or 2030-01-31")
_BACK = re.compile(r"(?:(?:the )?(last|past) |最?近|过去的?)?(.+?)(?: ago|[之以]?[前内])?", re.IGNORECASE | re.DOTALL)
_MONTH = re.compile(r"\d{4}-\d\d")
_SMALL_NUMBER = re.compile(r"\d{1,7}(?:\.\d+)?")  # a longer one is a date or a Unix time
_ROUNDS = (0.5, 1, 7, 31, 62, 366)  # the days after which an hour, a weekday or a date has come round


def read_since(text: str, now: float, tz: str) -> float:
    text = text.strip()
    if _SMALL_NUMBER.fullmatch(text):
        raise BadInput(say("{words} is only a number", words=quoted(text)), say(_FIX), code="no_unit")
    try:
        instant = _looking_back(f"{text}-01" if _MONTH.fullmatch(text) else text, now, tz)
    except BadInput as error:  # whose own advice is about times to come
        raise BadInput(error.sentence, say(_FIX), code=error.code) from None
    if instant > now:
        raise BadInput(say("{time} is still to come", time=quoted(text)), say(_FIX))
    return instant


def _looking_back(text: str, now: float, tz: str) -> float:
    last, words = found.groups() if (found := _BACK.fullmatch(text)) else (None, text)
    with suppress(BadInput):
        return now - Duration.parse("" if words.replace(".", "").isdecimal() else words).total_seconds
    if grammar.options.length_in(length := "1 hour" if last and words.lower() == "hour" else words):
        return TimeReader(now, tz).beginning(f"{length}前" if language_of(length) == "zh" else f"{length} ago")
    if last and grammar.options.comes_round(words) and words.lower() != "night":
        text, now = words, TimeReader(now, tz).beginning("today") - 1  # on a Friday, "last Friday" is not today
    instant = TimeReader(now, tz).beginning(text)
    if instant > now and grammar.options.comes_round(text):
        earlier = (TimeReader(now - days * DAY, tz).beginning(text) for days in _ROUNDS)
        return next((each for each in earlier if each <= now), instant)
    return instant
