"""The records' ISO 8601 times, made easy to scan without ceasing to be ISO 8601."""

from collections.abc import Sequence
from datetime import date, datetime
from itertools import chain, repeat

from sched_cli.views.layout import Line, Row, Span, bold, dim, field
from sched_cli.views.words import say

_UNITS = ((86400, "d", "天"), (3600, "h", "小时"), (60, "m", "分钟"), (1, "s", "秒"))
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def instant(iso: str) -> float:
    return datetime.fromisoformat(iso).timestamp()


def clock(iso: str) -> Line:
    """The time of day and the offset, to the second."""
    time = iso.partition("T")[2]
    return bold(time[:8]), dim(time[8:].lstrip(".0123456789"))


def stamp(iso: str) -> Line:
    return iso[:10], dim("T"), *clock(iso)


def dated(iso: str, now: float) -> Line:
    """A time, and how far from now it is."""
    return *stamp(iso), "  ", dim(distance(iso, now))


def distance(iso: str, now: float) -> str:
    """`in 2h 5m`, or `3d ago`. Seconds are shown only within ten minutes."""
    seconds = round(instant(iso) - now)
    if seconds == 0:
        return say("now", "现在")
    span = length(abs(seconds) if abs(seconds) < 600 else round(abs(seconds) / 60) * 60)
    return say(f"in {span}", f"{span}后") if seconds > 0 else say(f"{span} ago", f"{span}前")


def length(seconds: float) -> str:
    """A length of time in its two largest units."""
    if seconds < 10 and seconds % 1:
        return f"{seconds:.1f}{say('s', '秒')}"
    rest = round(seconds)
    terms: list[str] = []
    for size, english, chinese in _UNITS:
        amount, rest = divmod(rest, size)
        if amount or terms:
            terms.append(f"{amount}{say(english, chinese)}" if amount else "")
    return say(" ", "").join(filter(None, terms[:2])) or say("0s", "0秒")


def weekday(day: date, *, short: bool = False) -> str:
    return say(_WEEKDAYS[day.weekday()][: 3 if short else None], f"周{'一二三四五六日'[day.weekday()]}")


def coming_rows(moments: Sequence[str], now: float) -> list[Row]:
    """The next times, each with its weekday and how soon it is."""
    rows: list[Row] = []
    for moment, label in zip(moments, chain((say("Next", "下次"), say("Then", "之后")), repeat("")), strict=False):
        day = weekday(date.fromisoformat(moment[:10]), short=True)
        soon = Span(f"{day} · {distance(moment, now)}", "dim" if rows else "cyan")
        rows.append(field(label, *stamp(moment), "  ", soon))
    return rows
