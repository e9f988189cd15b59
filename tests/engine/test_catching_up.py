"""Every due occurrence is claimed once and accounted for, whatever the clock does."""

from tests.support.clock import DAY, HOUR, MINUTE, at


def summary(runs):
    return [(run["status"], run["count"], run["scheduled_at"]) for run in runs]


def test_an_occurrence_fires_at_its_time_and_only_once(clocked, hook):
    clocked.api.add(id="once", at=at(MINUTE), message="now")

    clocked.after(MINUTE - 0.001)
    assert hook.texts == []
    clocked.after(0.001, times=2)

    assert hook.texts == ["now"]
    assert clocked.api.task("once")["status"] == "completed"


def test_lateness_manual_runs_and_edits_leave_the_grid_alone(clocked):
    clocked.api.add(id="tick", every="10m", command="true")

    clocked.after(13 * MINUTE)
    clocked.run("tick")
    clocked.api.edit("tick", command="echo other")
    clocked.after(8 * MINUTE)

    assert [run["scheduled_at"] for run in clocked.runs("tick")] == [at(600), at(780), at(1200)]
    assert clocked.api.task("tick")["next_run"] == at(1800)


def test_after_downtime_the_newest_runs_and_one_record_counts_the_rest(clocked, hook):
    clocked.api.add(id="water", every="1h", message="drink")
    clocked.api.add(id="often", every="1s", command="true")

    clocked.after(5 * HOUR + 10 * MINUTE)

    assert summary(clocked.runs("water")) == [("missed", 4, at(HOUR)), ("ok", 1, at(5 * HOUR))]
    assert [run["count"] for run in clocked.runs("often")] == [5 * HOUR + 10 * MINUTE - 1, 1]
    assert hook.texts == [f"drink\n\n(This was due at {at(5 * HOUR)}; earlier ones missed: 4.)"]


def test_only_a_message_over_a_minute_late_says_when_it_was_due(clocked, hook):
    clocked.api.add(at=at(9), message="开会")
    clocked.api.add(at=at(10), message="on time")

    clocked.after(70)

    assert hook.texts == [f"开会\n\n（原定时间：{at(9)}）", "on time"]


def test_how_late_each_kind_may_start(agent, clocked):
    tasks = {
        "cron-command": {"cron": "0 9 * * *", "command": "true"},
        "patient-command": {"cron": "0 9 * * *", "command": "true", "catch_up": "always"},
        "daily-prompt": {"cron": "0 9 * * *", "prompt": "digest"},
        "stale-prompt": {"cron": "0 7 * * *", "prompt": "markets"},
        "message": {"cron": "0 1 * * *", "message": "hello"},
        "strict-message": {"at": at(HOUR), "message": "hello", "catch_up": "5m"},
    }
    for name, keys in tasks.items():
        clocked.api.add(id=name, target="none", **keys)

    clocked.after(20 * HOUR)

    missed = [name for name in tasks if clocked.statuses(name) == ["missed"]]
    assert missed == ["cron-command", "stale-prompt", "strict-message"]
    assert [len(clocked.runs(name)) for name in tasks] == [1] * len(tasks)
    assert clocked.api.task("strict-message")["status"] == "failed"


def test_a_streak_of_misses_is_told_once_and_so_is_its_end(clocked, hook):
    clocked.api.add(id="backup", cron="0 3 * * *", command="true")

    clocked.after(2 * DAY + 4 * HOUR)
    clocked.after(DAY)
    clocked.after(23 * HOUR + 30)

    assert [(run["status"], run["count"]) for run in clocked.runs("backup")] == [
        ("missed", 3),
        ("missed", 1),
        ("silent", 1),
    ]
    missed, recovered = hook.texts
    assert "backup missed" in missed and "backup has recovered" in recovered


def test_a_clock_set_back_repeats_nothing_even_after_an_edit(clocked, hook):
    clocked.api.add(id="hourly", cron="0 * * * *", message="chime")
    clocked.after(HOUR, times=2)

    clocked.after(-90 * MINUTE)
    clocked.api.edit("hourly", enabled=False)
    clocked.api.edit("hourly", enabled=True)
    clocked.after(30 * MINUTE, times=5)

    assert [run["scheduled_at"] for run in clocked.runs("hourly")] == [at(HOUR), at(2 * HOUR), at(3 * HOUR)]
    assert hook.texts == ["chime"] * 3


def test_bounds_end_a_task_and_a_pause_leaves_nothing_to_catch_up(clocked):
    clocked.api.add(id="twice", every="1m", max_runs=2, message="x")
    clocked.api.add(id="until", every="1m", until=at(3 * MINUTE), message="x")
    clocked.api.add(id="paused", every="1m", enabled=False, message="x")

    clocked.after(MINUTE, times=4)
    clocked.api.edit("paused", enabled=True)
    clocked.after(MINUTE)

    assert [clocked.statuses(name) for name in ("twice", "until", "paused")] == [["ok"] * 2, ["ok"] * 3, ["ok"]]
    assert [clocked.api.task(name)["status"] for name in ("twice", "until")] == ["completed"] * 2


def test_a_damaged_task_stops_no_other(clocked, hook):
    clocked.api.add(id="bad", every="1m", message="never")
    clocked.api.add(id="lost", every="1m", message="never", tz="Asia/Shanghai")
    clocked.api.add(id="good", every="1m", message="fine")
    with clocked.store() as tx:
        tx.change("UPDATE tasks SET definition = '{' WHERE id = 'bad'")
        tx.change("UPDATE tasks SET definition = replace(definition, 'Shanghai', 'Atlantis')")

    clocked.after(MINUTE, times=2)

    assert hook.texts == ["fine", "fine"]
    assert clocked.api.status()["tasks"] == {"invalid": 2, "pending": 1}
