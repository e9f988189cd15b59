import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from sched_core.model.errors import BadInput
from sched_core.model.instant import iso
from sched_core.model.schedule import Schedule
from sched_core.when.cron import parse_cron
from sched_core.when.times import check_schedule, overdue
from tests.when.helpers import HERE, NOW, TZ, instant, json_lines, short, upcoming

CLOCK_CHANGES = {
    "America/New_York": ["2027-03-14T02:00", "2027-11-07T01:00"],
    "Australia/Lord_Howe": ["2027-04-04T01:30", "2027-10-03T02:00"],
    "Africa/Cairo": ["2027-04-30T00:00", "2027-10-28T23:00"],
    "America/Santiago": ["2027-04-03T23:00", "2027-09-05T00:00"],
    "Antarctica/Troll": ["2027-03-28T01:00", "2027-10-31T01:00"],
}


def test_known_cases():
    for case in json_lines(HERE / "cron.jsonl"):
        schedule, after = Schedule(case["tz"], cron=(case["cron"],)), instant(case["from"])
        if "next" in case:
            times = upcoming(schedule, after, len(case["next"]))
            assert [iso(time, case["tz"]) for time in times] == case["next"], case
        else:
            with pytest.raises(BadInput, match="cannot be used"):
                check_schedule(schedule, after)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("0 9 * * FRI-MON", ["03-13 09:00", "03-14 09:00", "03-15 09:00", "03-16 09:00", "03-20 09:00"]),
        ("0 9 * * 7-1", ["03-15 09:00", "03-16 09:00", "03-22 09:00"]),
        ("0 23-1 * * *", ["03-11 23:00", "03-12 00:00", "03-12 01:00", "03-12 23:00"]),
        ("25/15 * * * *", ["03-11 10:25", "03-11 10:40", "03-11 10:55", "03-11 11:25"]),
        ("*/60 * * * *", ["03-11 11:00", "03-11 12:00"]),
        ("0 0 9 ? * SUN", ["03-15 09:00"]),
        ("0 9 1W 8 *", ["08-03 09:00"]),
        ("0 9 L-1 * *", ["03-30 09:00", "04-29 09:00"]),
        ("0 9 */2 * 1", ["03-23 09:00", "04-13 09:00"]),
        ("0 9 31 4 1", ["04-06 09:00"]),
        ("0 9 * 2 1#5", ["2044-02-29 09:00"]),
    ],
)
def test_less_usual_fields(expression, expected):
    assert [short(time) for time in upcoming(Schedule(TZ, cron=(expression,)), NOW, len(expected))] == expected


@pytest.mark.parametrize(
    "expression",
    [
        "",
        "@reboot",
        "* * * * * * *",
        "0 24 * * *",
        "0 9 0 * *",
        "0 9 * * 8",
        "0 9 * * 1#6",
        "1,,2 * * * *",
        "0 9 30 2 *",
        "0 9 * mon *",
        "² * * * *",
    ],
)
def test_bad_expressions_are_named(expression):
    with pytest.raises(BadInput) as refusal:
        parse_cron(expression)
    assert repr(expression) in str(refusal.value)


def _minute_by_minute(expression, zone, start, end):
    """Debian's rule, applied to each minute in turn."""
    cron, fired = parse_cron(expression), []
    for minute in range(start + 60, end + 1, 60):
        wall, before = (datetime.fromtimestamp(at, zone).replace(tzinfo=None) for at in (minute, minute - 60))
        walls = [wall]
        if cron.fixed_time:
            passed = (wall - before) // timedelta(minutes=1)
            walls = [] if wall.fold else [wall - timedelta(minutes=n) for n in range(passed)]
        if any(at.hour in cron.hours and at.minute in cron.minutes for at in walls):
            fired.append(minute)
    return fired


@pytest.mark.parametrize("tz", CLOCK_CHANGES)
def test_clock_changes_agree_with_a_plain_scan(tz):
    chance = random.Random(tz)
    for _ in range(40):
        minutes = chance.choice(["0", "30", "15,45", "10-50/20", "*/20", "*/34", "*"])
        expression = f"{minutes} {chance.choice(['0', '1', '2', '23', '0-3', '1,23', '*', '*/2'])} * * *"
        start = int(instant(chance.choice(CLOCK_CHANGES[tz]), tz)) + 60 * chance.randint(-180, 150)
        expected = _minute_by_minute(expression, ZoneInfo(tz), start, start + 6 * 3600)
        schedule = Schedule(tz, cron=(expression,), until=start + 6 * 3600)
        assert upcoming(schedule, start, 1000) == expected, (expression, start)
        if expected:
            assert overdue(schedule, expected[0], start + 6 * 3600) == (len(expected), expected[-1])
