"""The present that a plan is resolved against, and the notes on what was assumed."""

from calendar import monthrange
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import Enum
from zoneinfo import ZoneInfo

from sched_core.model.duration import DAY
from sched_core.model.language import Language, later
from sched_core.model.limits import LONGEST_DURATION_SECONDS
from sched_core.when.changing import NOTHING_GIVEN, Given, at_second
from sched_core.when.grammar import parts
from sched_core.when.grammar.resolve.clocks import DEFAULT_SECOND, readings, settle
from sched_core.when.reading import Note, Reason, Refusal, said_in
from sched_core.when.wall import advance, clock_text, instant_of, second_of_day, wall_time


class CalendarNote(Enum):
    WEEKDAYS = later(
        "Working days were taken as Monday to Friday; to follow China's holidays and make-up days, say {detail}"
    )
    LEAP_MONTHS = later("A leap month counts as a month of its own")
    UNPUBLISHED = later("The official working days of {detail} are not known yet, so the day may be wrong")
    SHORT_MONTH = later("In a lunar month of 29 days, the 29th stands in for the 30th")


@dataclass
class Context:
    """What a plan is resolved against, and the notes that are made on the way."""

    now: float
    today: date  # where the speaker is, also when the time is given in another zone
    zone: ZoneInfo
    language: Language
    waking: bool = False  # the task is to get up, so an early hour is in the morning
    notes: list[str] = field(default_factory=list)
    given: Given = NOTHING_GIVEN
    usual_times: Sequence[int] = ()  # for words that name none, in place of 09:00

    def day_of(self, instant: float) -> date:
        return wall_time(instant, self.zone).date()

    def shows(self, instant: float, second: int) -> bool:
        """Not so if the clocks skip that time. An interval that started there would keep the wrong time for ever."""
        return second_of_day(wall_time(instant, self.zone)) == second % DAY

    def instant(self, day: date, second: int = 0) -> float:
        return at_second(day, second, self.zone)

    def moved(self, instant: float, length: parts.Length, sign: int = 1) -> float:
        if abs(length.rough_seconds) > LONGEST_DURATION_SECONDS:
            raise Refusal(Reason.IMPOSSIBLE)
        if length.months:
            wall = wall_time(instant, self.zone)
            month = month_start(wall.date(), length.months * sign)
            day = min(wall.day, monthrange(month.year, month.month)[1])
            instant = instant_of(wall.replace(year=month.year, month=month.month, day=day), self.zone)
        return advance(instant, length.duration, self.zone, sign)

    def shifted(self, instant: float, shift: parts.Shift) -> float:
        if shift.weekday is None:
            return self.moved(instant, shift.length, shift.sign)
        days = (shift.weekday - self.day_of(instant).weekday()) * shift.sign % 7
        return self.moved(instant, parts.Length(days=days or 7), shift.sign)

    def times(self, clocks: list[parts.Clock], *, daily: bool = False) -> list[int]:
        """Seconds after the start of the day, with a note of whatever was assumed."""
        if not clocks and self.usual_times:
            return list(self.usual_times)
        times = settle(clocks, waking=self.waking, chinese=self.language == "zh", daily=daily) or [DEFAULT_SECOND]
        assumed = [time for clock, time in zip(clocks, times, strict=True) if clock.assumed] if clocks else times
        if assumed:
            self.note(Note.NO_TIME, ", ".join(map(clock_text, assumed)))
        elif len(clocks) == 1 and len(readings(clocks[0])) > 1 and not clocks[0].digital:
            self.note(Note.HALF, clock_text(times[0]))
        return times

    def note_weekdays(self) -> None:
        if self.language == "zh":
            self.note(CalendarNote.WEEKDAYS, "法定工作日")

    def retract(self, note: Note, detail: object) -> None:
        self.notes[:] = [text for text in self.notes if text != said_in(self.language, note.value, detail=detail)]

    def note(self, note: Note | CalendarNote, detail: object = "") -> None:
        if (text := said_in(self.language, note.value, detail=detail)) not in self.notes:
            self.notes.append(text)


def zone_meant(named: parts.Zone, home: str, year: int) -> str:
    """An abbreviation is the speaker's own if their clocks go by it, unless it is better known for another zone."""
    own = {datetime(year, month, 1, tzinfo=ZoneInfo(home)).tzname() for month in (1, 7)}
    is_namesake = named.letters == "gmt" or (named.letters in ("cst", "pst") and home.startswith("Asia/"))
    if named.letters.upper() in own and not is_namesake:
        return home
    if named.letters and not named.name:
        raise Refusal(Reason.UNKNOWN_ZONE)
    return named.name or home


def month_start(day: date, months_on: int = 0) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months_on, 12)
    return date(year, month + 1, 1)
