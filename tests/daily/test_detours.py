"""Skips, moved occurrences and pauses with an end. Each `after` is a restart."""

import random
from datetime import datetime, timedelta
from itertools import takewhile

import pytest

from sched_core.model.schedule import Schedule
from sched_core.model.task import Task
from sched_core.store import tasks
from sched_core.store.tasks import Detour, TaskRow
from sched_core.tasks.occurrences import occurrences, occurrences_between
from tests.support.clock import DAY, HOUR, MINUTE, START, at


def fired(clocked, task_id):
    return [run["scheduled_at"] for run in clocked.runs(task_id) if run["status"] == "ok"]


def test_a_skip_is_on_record_repeats_and_holds_when_the_clock_goes_back(each_store, clocked, api):
    api.add(id="a", cron="0 * * * *", message="x")
    assert api.skip("a")["next_run"] == at(2 * HOUR)
    task = api.skip("a")
    assert (task["upcoming"][0], task["last_run"]) == (at(3 * HOUR), None)
    clocked.after(150 * MINUTE)
    clocked.now = START
    api.edit("a", jitter="0s", until=at(DAY))
    clocked.after(HOUR, times=3)
    assert clocked.statuses("a") == ["skipped", "skipped", "ok"]
    assert fired(clocked, "a") == [at(3 * HOUR)]


def test_a_skipped_day_is_neither_caught_up_nor_counted_as_missed(clocked, api):
    api.add(id="a", cron="0 8,20 * * *", message="x")
    assert api.skip("a", "tomorrow")["upcoming"] == [at(8 * HOUR), at(20 * HOUR), at(2 * DAY + 8 * HOUR)]
    clocked.after(DAY + 21 * HOUR)
    assert [(run["status"], run["count"]) for run in clocked.runs("a")] == [("skipped", 2), ("missed", 1), ("ok", 1)]
    assert fired(clocked, "a") == [at(20 * HOUR)]


@pytest.mark.parametrize(
    ("words", "hours"),
    [
        ("tomorrow at 8pm", [8, 20, 32]),
        ("8am", [20, 32, 44]),
        ("今天晚上8点", [8, 32, 44]),
        (at(20 * HOUR), [8, 32, 44]),
        ("in 1 day", [8, 20, 56]),
        ("this morning", [20, 32, 44]),
        ("明晚", [8, 20, 32]),
        ("7am-9pm", [32, 44, 56]),
        ("tonight 7 to 11", [8, 32, 44]),
    ],
)
def test_a_skip_that_names_a_time_leaves_the_rest_of_that_day(clocked, api, words, hours):
    api.add(id="a", cron="0 8,20 * * *", message="x")
    clocked.now += 1.5
    api.skip("a", words)
    assert [each["time"] for each in api.agenda(count=3)] == [at(hour * HOUR) for hour in hours]
    assert clocked.statuses("a") == ["skipped"]


def test_a_task_shows_what_is_left_of_its_skips(clocked, api):
    api.add(id="a", cron="0 8,20 * * *", message="x")
    api.skip("a", "tomorrow")
    task = api.skip("a")
    assert task["skips"] == [{"time": at(8 * HOUR), "count": 1}, {"time": at(DAY + 8 * HOUR), "count": 2}]
    assert not task["needs_daemon"]
    clocked.after(DAY + 9 * HOUR)
    assert api.task("a")["skips"] == [{"time": at(DAY + 20 * HOUR), "count": 1}]


@pytest.mark.parametrize(
    ("words", "days"), [("monday", 7), ("周一", 7), ("the 7th", 31), ("tuesday", 1), ("today", None), ("jan 7", None)]
)
def test_a_pause_until_the_day_that_it_is_ends_when_that_comes_round(clocked, api, refused, words, days):
    api.add(id="a", cron="0 8 * * *", message="x")
    clocked.now += HOUR
    if days:
        assert api.pause("a", until=words)["paused_until"] == at(days * DAY)
    else:
        with refused("past"):
            api.pause("a", until=words)


@pytest.mark.parametrize(("words", "hour"), [("tomorrow morning", 6), ("明晚", 17), ("tomorrow 9am", 9)])
def test_a_pause_ends_as_a_part_of_the_day_begins(clocked, api, words, hour):
    api.add(id="a", cron="0 8,19 * * *", message="x")
    assert api.pause("a", until=words)["paused_until"] == at(DAY + hour * HOUR)


def test_skipped_hours_take_no_neighbour_and_pass_over_spent_ones(clocked, api):
    api.add(id="jittered", cron="0 9,12 * * *", jitter="5m", message="x")
    assert [skip["count"] for skip in api.skip("jittered", "tomorrow morning")["skips"]] == [1]
    clocked.now += 10 * HOUR
    api.add(id="a", cron="0 9 * * *", message="x")
    assert api.skip("a", "morning")["next_run"] == at(2 * DAY + 9 * HOUR)
    assert api.pause("a", until="morning")["paused_until"] == at(DAY + 6 * HOUR)


def test_my_time_is_the_speakers_beside_a_task_in_another_zone(clocked, api):
    api.add(id="a", cron="0 * * * *", tz="Asia/Tokyo", message="x")
    nine = datetime.fromisoformat(at(21 * HOUR))
    assert datetime.fromisoformat(api.edit("a", until="9pm my time")["until"]) == nine
    assert datetime.fromisoformat(api.skip("a", "9pm my time")["skips"][0]["time"]) == nine
    assert datetime.fromisoformat(api.pause("a", until="8pm my time")["paused_until"]) == nine - timedelta(hours=1)


def test_an_option_says_what_it_assumed(clocked, api):
    api.add(id="a", cron="0 8 * * *", message="x")
    assert "only just passed" in api.pause("a", until="jan 5")["notes"][0]
    assert "past midnight" in api.add(id="b", at="tomorrow 8am", message="x")["notes"][0]
    assert "seconds from now" in api.add(id="c", at="9.30", message="x")["notes"][0]


def test_a_new_end_keeps_a_move_and_new_times_say_what_they_drop(clocked, api):
    def is_noted(task):
        return any("does not carry over" in note for note in task["notes"])

    for name in ("moved", "skipped"):
        api.add(id=name, cron="0 8 * * *", message="x")
    api.move_next("moved", "+1h")
    api.skip("skipped")
    for name, first in [("moved", 9 * HOUR), ("skipped", DAY + 8 * HOUR)]:
        task = api.edit(name, until="Feb 1")
        assert (task["next_run"], is_noted(task)) == (at(first), False)
        task = api.edit(name, when="10am")
        assert (task["next_run"], is_noted(task)) == (at(10 * HOUR), True)


def test_a_cleared_skip_fires_after_all(clocked, api):
    api.add(id="once", at=at(HOUR), message="x")
    assert api.skip("once")["status"] == "completed"
    api.change_many("unskip", "once")
    api.undo()
    assert clocked.statuses("once") == ["skipped"]
    api.change_many("unskip", "once")
    clocked.after(HOUR)
    assert clocked.statuses("once") == ["ok"]


@pytest.mark.parametrize(("lifted", "hours"), [(DAY, [23, 24, 25, 47]), (DAY + HOUR, [23, 25])])
def test_the_skip_of_one_day_or_one_run_is_cleared(each_store, clocked, api, lifted, hours):
    api.add(id="a", cron="0 0,1,23 * * *", tz="UTC", message="x")
    days = [at(ahead * DAY)[:10] for ahead in (1, 2)]
    for day in days:
        api.skip("a", day)
    api.change_many("unskip", "a", day=days[0] if lifted == DAY else at(lifted))
    for _ in range(71):
        clocked.after(HOUR)
    assert fired(clocked, "a") == [at(hour * HOUR) for hour in (1, *hours)]


def test_one_occurrence_moves_and_the_rest_stay(each_store, clocked, api):
    for name in ("later", "earlier", "twice", "dropped"):
        api.add(id=name, cron="0 8 * * *", message="x")
        api.move_next(name, "-1h" if name == "earlier" else "+1h")
    api.move_next("twice", "+1h")
    api.skip("dropped")
    clocked.after(7 * HOUR)
    api.move_next("earlier", "+1h")
    clocked.after(HOUR, times=3)
    clocked.now = START
    clocked.after(DAY + 11 * HOUR)
    assert fired(clocked, "later") == [at(9 * HOUR), at(DAY + 8 * HOUR)]
    assert fired(clocked, "earlier") == [at(7 * HOUR), at(DAY + 9 * HOUR)]
    assert fired(clocked, "twice") == [at(10 * HOUR), at(DAY + 8 * HOUR)]
    assert fired(clocked, "dropped") == [at(DAY + 8 * HOUR)]


def test_a_move_keeps_the_day_and_a_lone_time_is_simply_changed(clocked, api):
    api.add(id="weekly", cron="0 8 * * 5", message="x")
    assert api.move_next("weekly", "15:00")["upcoming"][:2] == [at(4 * DAY + 15 * HOUR), at(11 * DAY + 8 * HOUR)]
    api.move_next("weekly", "8:00")
    with clocked.store() as tx:
        assert tasks.get(tx, "weekly").detours == ()
    api.add(id="once", at=at(HOUR), message="x")
    assert api.move_next("once", "+10m")["at"] == at(70 * MINUTE)


def test_a_pause_ends_by_itself_and_owes_nothing(each_store, clocked, api, hook):
    api.add(id="a", cron="0 8 * * *", command="echo hi")
    task = api.pause("a", until="thursday")
    assert (task["status"], task["enabled"], task["paused_until"]) == ("paused", False, at(3 * DAY))
    assert (len(api.tasks(status="paused")), api.tasks(status="pending")) == (1, [])
    assert api.status()["tasks"] == {"paused": 1}
    clocked.after(3 * DAY)
    assert (api.task("a")["status"], api.task("a")["paused_until"]) == ("pending", None)
    clocked.after(8 * HOUR)
    assert (clocked.statuses("a"), len(hook.texts)) == (["ok"], 1)


def test_resume_and_a_plain_pause_replace_a_pause_with_an_end(clocked, api):
    api.add(id="a", cron="0 8 * * *", message="x")
    api.pause("a", until="3d")
    assert api.resume("a")["next_run"] == at(8 * HOUR)
    api.pause("a", until="3d")
    assert api.pause("a")["paused_until"] is None
    assert api.pause("a", until="1d")["next_run"] == at(DAY + 8 * HOUR)

    api.add(id="once", at=at(HOUR), message="x")
    task = api.pause("once", until="1d")
    assert (task["status"], task["paused_until"]) == ("paused", None)
    assert "stays paused" in task["notes"][0]


def test_refusals(clocked, api, refused):
    api.add(id="a", cron="0 8 * * 1-5", message="x")
    api.add(id="off", cron="0 8 * * *", message="x", enabled=False)
    clocked.now += HOUR
    for change, words in [(api.skip, "yesterday"), (api.move_next, "-1d"), (api.move_next, at(0)), (api.pause, at(0))]:
        with refused("past"):
            change("a", words)
    with refused("no_occurrence"):
        api.skip("a", "saturday")
    with refused("no_occurrence", "no run at"):
        api.skip("a", "tomorrow at 9am")
    with refused("no_occurrence"):
        api.skip("off")
    for change, words in [(api.skip, "3"), (api.move_next, "+10"), (api.pause, "10"), (api.snooze, "10")]:
        with refused("no_unit"):
            change("a", words)
    with refused("bad_input", "less than a day"):
        api.skip("a", "2h")
    for length in ("3 days", "3d", "一周"):
        with refused("bad_input", "a length of time"):
            api.skip("a", length)
    with refused("bad_input", "The run after the next"):
        api.move_next("a", "+1d")
    with refused("bad_input", "more than one day"):
        api.skip("a", "next week")
    with refused("not_an_instant"):
        api.move_next("a", "every day at 9am")


def test_counting_agrees_with_stepping():
    chance = random.Random(14)
    task = Task("a", Schedule("UTC", cron=("0 * * * *",)), message="x")
    for _ in range(100):
        times = [START + hour * HOUR for hour in chance.sample(range(1, 40), 6)]
        skips = [Detour(time, time + chance.choice([0, 3 * HOUR])) for time in times[:3]]
        moves = [Detour(time, time, time + chance.randrange(-90, 60) * MINUTE) for time in times[3:]]
        row, end = TaskRow(task, detours=(*skips, *moves)), START + chance.uniform(20, 45) * HOUR
        stepped = list(takewhile(end.__ge__, occurrences(row, START - DAY)))
        assert occurrences_between(row, stepped[0], end) == (len(stepped), stepped[-1])
