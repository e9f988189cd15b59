"""When a task fires. The arithmetic is in `sched_core.when`."""

from dataclasses import dataclass

from sched_core.model.duration import Duration


@dataclass(frozen=True, slots=True)
class Schedule:
    """Exactly one of `at`, `every` and `cron` is set; the rest narrows it."""

    tz: str
    at: float | None = None
    every: Duration | None = None
    cron: tuple[str, ...] = ()
    start: float | None = None  # inclusive; a stored `every` always has one, as the origin of its grid
    until: float | None = None  # inclusive
    max_runs: int | None = None
    active_hours: str | None = None  # "21:30-05:30"
    workdays: str | None = None  # a country code
    jitter: float = 0
