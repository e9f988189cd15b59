import math
import random
from dataclasses import replace
from itertools import pairwise

import pytest

from sched_core.model.duration import DAY, HOUR, Duration
from sched_core.model.errors import BadInput
from sched_core.model.schedule import Schedule
from sched_core.model.task import Task
from sched_core.when.times import catch_up_limit, check_schedule, next_time, overdue
from tests.when.helpers import NOW, TZ, instant, short, upcoming

DAILY = Schedule(TZ, cron=("0 9 * * *",))


def every(text, **keys):
    return Schedule(TZ, every=Duration.parse(text), **{"start": NOW, **keys})


def test_an_instant_fires_once():
    assert upcoming(Schedule(TZ, at=NOW + 0.1234567), 0, 3) == [NOW + 0.1234567]


def test_an_interval_keeps_its_grid():
    schedule = every("1.5s", start=NOW + 0.123456789)
    assert upcoming(schedule, 0, 2000) == [schedule.start + 1.5 * n for n in range(2000)]
    assert next_time(every("1h"), NOW + 10 * DAY + 5) == NOW + 10 * DAY + HOUR


def test_a_skipped_clock_time_does_not_move_a_daily_interval():
    tz = "America/New_York"
    schedule = Schedule(tz, every=Duration(days=1), start=instant("2026-03-07T02:30", tz))
    assert [short(time, tz) for time in upcoming(schedule, 0, 3)] == ["03-07 02:30", "03-08 03:00", "03-09 02:30"]


def test_both_bounds_are_included():
    bounded = replace(DAILY, start=instant("2026-04-01T09:00"), until=instant("2026-04-02T09:00"))
    assert [short(time) for time in upcoming(bounded, NOW, 5)] == ["04-01 09:00", "04-02 09:00"]


def test_active_hours_cross_midnight_and_leave_out_their_end():
    schedule = every("2h", start=instant("2026-03-11T01:30"), active_hours="21:30-05:30")
    times = [short(time)[6:] for time in upcoming(schedule, NOW, 5)]
    assert times == ["21:30", "23:30", "01:30", "03:30", "21:30"]


def test_working_days_follow_the_country():
    def days(country, after):
        return [short(time)[:5] for time in upcoming(replace(DAILY, workdays=country), instant(after), 3)]

    assert days("CN", "2025-12-31T10:00") == ["01-04", "01-05", "01-06"]
    assert days("us", "2026-07-02T08:00") == ["07-02", "07-06", "07-07"]


@pytest.mark.parametrize(
    "schedule",
    [
        replace(DAILY, active_hours="10:00-11:00"),
        replace(DAILY, until=NOW),
        Schedule(TZ, cron=("0 9 * * 0",), workdays="DE"),
        Schedule(TZ, at=NOW + 60, active_hours="12:00-13:00"),
        every("24h", active_hours="12:00-13:00"),
        every("5200w", active_hours="12:00-13:00"),
    ],
)
def test_a_schedule_that_never_fires(schedule):
    assert next_time(schedule, NOW) is None


def test_jitter_is_fixed_by_the_task_and_spread_between_tasks():
    schedule, plain = replace(DAILY, jitter=600), upcoming(DAILY, NOW, 3)
    assert len({late - due for late, due in zip(upcoming(schedule, NOW, 3, "a"), plain, strict=True)}) == 1
    delays = [next_time(schedule, NOW, seed=str(n)) - plain[0] for n in range(300)]
    assert all(0 <= delay <= 600 and delay % 1 == 0 for delay in delays)
    assert {delay // 60 for delay in delays} == set(range(10))


@pytest.mark.parametrize("keys", [{"cron": ("* * * * * *", "*/2 * * * * *")}, {"every": Duration(seconds=1)}])
def test_a_year_of_seconds_is_counted(keys):
    schedule = Schedule("America/New_York", start=NOW, **keys)
    assert overdue(schedule, NOW, NOW + 365 * DAY + 0.5) == (365 * DAY + 1, NOW + 365 * DAY)


@pytest.mark.parametrize("seed", range(4))
def test_fire_times_increase_and_overdue_counts_them(seed):
    chance = random.Random(seed)
    for _ in range(40):
        start = instant("2026-03-07T00:00") + chance.choice([0, chance.uniform(0, DAY)])
        schedule = Schedule(
            chance.choice([TZ, "America/New_York", "Asia/Kathmandu"]),
            start=start,
            active_hours=chance.choice([None, "01:30-02:30", "21:30-05:30", "09:00-24:00"]),
            workdays=chance.choice([None, None, "CN"]),
            jitter=chance.choice([0, 0.7, 45, 7200]),
            **chance.choice(
                [{"every": Duration.parse(text)} for text in ("1.1s", "47m", "1d", "1d5h")]
                + [{"cron": cron} for cron in (("*/20 * * * *",), ("30 2 * * *", "0,30 1-3 * * 0-3"))]
            ),
        )
        times = upcoming(schedule, 0, 60, "task")
        assert all(earlier < later for earlier, later in pairwise(times)), schedule
        for index in range(0, len(times) - 1, 19):
            for now in (times[index], (times[index] + times[index + 1]) / 2):
                assert overdue(schedule, times[0], now, seed="task") == (index + 1, times[index]), schedule


@pytest.mark.parametrize(
    ("task", "limit"),
    [
        (Task("a", DAILY, command="true"), 60),
        (Task("a", DAILY, command="true", catch_up=0), 0),
        (Task("a", DAILY, message="hi"), math.inf),
        (Task("a", every("1h"), prompt="hi"), math.inf),
        (Task("a", Schedule(TZ, cron=("0 * * * *",)), prompt="hi"), 1800),
        (Task("a", Schedule(TZ, cron=("* * * * *",)), prompt="hi"), 60),
        (Task("a", Schedule(TZ, cron=("@monthly",)), prompt="hi"), 12 * HOUR),
    ],
)
def test_catch_up_defaults(task, limit):
    assert catch_up_limit(task) == limit


@pytest.mark.parametrize(
    ("schedule", "named"),
    [
        (every("500ms"), "0.5s"),
        (every("1h", until=NOW - 1), "before it starts"),
        (replace(DAILY, active_hours="9-5"), "9-5"),
        (replace(DAILY, active_hours="09:00-09:00"), "09:00-09:00"),
        (replace(DAILY, active_hours="09:00-24:30"), "24:30"),
        (replace(DAILY, workdays="XX"), "XX"),
        (replace(DAILY, tz="Mars/Olympus"), "Mars"),
        (Schedule(TZ, at=NOW * 1000), "out of range"),
    ],
)
def test_bad_schedules_are_refused(schedule, named):
    with pytest.raises(BadInput, match=named):
        check_schedule(schedule, NOW)


def test_a_past_time_is_not_refused():
    assert check_schedule(Schedule(TZ, at=NOW - DAY), NOW) == []


def test_a_year_without_working_day_data_is_a_warning():
    assert check_schedule(replace(DAILY, workdays="CN"), instant("2025-03-01")) == []
    assert check_schedule(replace(DAILY, workdays="US"), instant("2060-03-01")) == []
    [warning] = check_schedule(replace(DAILY, workdays="CN"), instant("2060-03-01"))
    assert "CN in 2060" in warning
