"""What a plan is resolved against, and the notes that are made on the way."""

from calendar import monthrange
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sched_core.model.language import Language
from sched_core.model.limits import LONGEST_DURATION_SECONDS
from sched_core.when.grammar.clocks import DEFAULT_SECOND, clock_text, readings, settle
from sched_core.when.grammar.parts import Clock, Length
from sched_core.when.grammar.refusal import Note, Reason, Refusal
from sched_core.when.wall import advance, instant_of, wall_time


@dataclass
class Context:
    now: float
    today: date  # where the speaker is, also when the time is given in another zone
    zone: ZoneInfo
    language: Language
    waking: bool = False  # the task is to get up, so an early hour is in the morning
    notes: list[str] = field(default_factory=list)

    def day_of(self, instant: float) -> date:
        return wall_time(instant, self.zone).date()

    def instant(self, day: date, second: int = 0) -> float:
        return instant_of(datetime.combine(day, time()) + timedelta(seconds=second), self.zone)

    def moved(self, instant: float, length: Length, sign: int = 1) -> float:
        if abs(length.rough_seconds) > LONGEST_DURATION_SECONDS:
            raise Refusal(Reason.IMPOSSIBLE)
        if length.months:
            wall = wall_time(instant, self.zone)
            month = month_start(wall.date(), length.months * sign)
            day = min(wall.day, monthrange(month.year, month.month)[1])
            instant = instant_of(wall.replace(year=month.year, month=month.month, day=day), self.zone)
        return advance(instant, length.duration, self.zone, sign)

    def times(self, clocks: list[Clock], *, daily: bool = False) -> list[int]:
        """Seconds after the start of the day, with a note of whatever was assumed."""
        times = settle(clocks, waking=self.waking, chinese_daily=daily and self.language == "zh") or [DEFAULT_SECOND]
        if not clocks or any(clock.assumed for clock in clocks):
            self.note(Note.NO_TIME, ", ".join(map(clock_text, times)))
        elif len(clocks) == 1 and len(readings(clocks[0])) > 1 and not clocks[0].digital:
            self.note(Note.HALF, clock_text(times[0]))
        return times

    def note(self, note: Note, detail: object = "") -> None:
        if (text := note.worded(self.language, detail)) not in self.notes:
            self.notes.append(text)


def month_start(day: date, months_on: int = 0) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months_on, 12)
    return date(year, month + 1, 1)
