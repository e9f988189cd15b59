"""The chosen parts, sorted into what they govern: the runs themselves, the bounds and the exceptions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import UnionType
from typing import TypeVar

from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Minutes, MonthDays, Months, Part, Weekdays
from sched_core.when.reading import Reason, Refusal

T = TypeVar("T")


class Contradiction(Refusal):
    """Parts that cannot all hold. Each way out says what some of them would be instead, which may be nothing."""

    def __init__(self, *ways: Mapping[Part, parts.Parts]) -> None:
        super().__init__(Reason.TWO_READINGS)
        self.ways = ways

    @classmethod
    def between(cls, *sides: Iterable[Part]) -> "Contradiction":
        """Either side may go."""
        return cls(*(dict.fromkeys(side, ()) for side in sides))


@dataclass
class Clause:
    """Parts that together name some days and times."""

    parts: list[Part] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.parts)

    @property
    def is_yearly(self) -> bool:
        return self.has(Months) or any(day.rule.is_yearly for day in self.all(parts.CalendarDay))

    def has(self, kind: type | UnionType) -> bool:
        return any(isinstance(part, kind) for part in self.parts)

    def all(self, kind: type[T]) -> list[T]:
        return [part for part in self.parts if isinstance(part, kind)]

    def one(self, kind: type[T]) -> T | None:
        if len(set(found := self.all(kind))) > 1:
            raise Refusal(Reason.TWO_READINGS)
        return found[0] if found else None

    def values(self, kind: type[Months | MonthDays | Weekdays | Minutes]) -> tuple[int, ...]:
        return tuple(sorted({value for part in self.parts if isinstance(part, kind) for value in part.values}))

    def take(self, kind: type | UnionType) -> list[Part]:
        taken = [part for part in self.parts if isinstance(part, kind)]
        self.parts = [part for part in self.parts if not isinstance(part, kind)]
        return taken


@dataclass
class Plan:
    groups: list[Clause]  # "Mondays at 9 and Fridays at 5" has two
    whole: Clause  # what holds for every group: the repetition, the zone, the count
    start: Clause
    until: Clause
    excluded: Clause
    says_workday: bool = False  # by that word, and not as "Monday to Friday"
    starts_with_a_run: bool = False  # its start was said as a time to run, and not as a bound
    dates_a_day: bool = False  # its week, month or year says which day is meant, as in "next Friday"

    @property
    def weekdays(self) -> set[int]:
        return {day for group in self.groups for day in group.values(Weekdays)}

    @property
    def repeats(self) -> bool:
        is_hourly = any(group.has(Minutes) for group in self.groups)
        return self.whole.has(parts.Interval | parts.Mark) or len(self.weekdays) > 1 or is_hourly
