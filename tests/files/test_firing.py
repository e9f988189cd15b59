"""What a file's tasks do across saves and restarts, by a clock that the test sets."""

import json
import os
import sys

import pytest

from sched_core.model.errors import BadInput
from tests.files.conftest import NINE

MINUTELY = {"id": "tick", "cron": "* * * * *", "message": "tick"}
OTHER = {"id": "other", "at": NINE + 86400, "message": "later"}


@pytest.fixture
def pi(sched, monkeypatch):
    """A `pi` that prints its folder and arguments."""
    program = sched.folder / "bin" / "pi"
    program.parent.mkdir()
    program.write_text(f"#!{sys.executable} -S\nimport json, os, sys\nprint(json.dumps([os.getcwd(), *sys.argv[1:]]))")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent))


def test_the_current_minute_fires_once_through_edits_removal_and_restarts(toml, each_store):
    toml.save(MINUTELY)
    toml.once(NINE + 30)
    for tasks in (
        [MINUTELY],
        [OTHER],
        [MINUTELY | {"cron": "*/1 * * * *"}],
        [MINUTELY | {"enabled": False}],
        [MINUTELY],
    ):
        toml.save(*tasks)
        toml.once(toml.now + 1)
    assert toml.fired() == [(0, "ok")]

    toml.once(NINE + 61)
    assert toml.fired() == [(0, "ok"), (60, "ok")]


def test_the_current_minute_is_not_made_up_against_catch_up_and_not_shown_as_next(toml):
    toml.save(MINUTELY | {"catch_up": "10s", "tz": "UTC"})
    toml.now = NINE + 5
    assert toml.api.task("tick")["next_run"] == "2027-01-04T09:01:00+00:00"
    toml.once(NINE + 30)
    assert toml.fired() == []


def test_a_single_time_fires_once_and_again_only_when_it_is_moved(toml):
    reminder = {"id": "call", "at": NINE + 10, "message": "call"}
    toml.save(reminder)
    toml.once(NINE)
    toml.once(NINE + 500)
    for tasks in ([OTHER], [reminder | {"message": "ring"}]):
        toml.save(*tasks)
        toml.once(toml.now + 1)
    assert (toml.fired(), toml.api.task("call")["status"]) == ([(10, "ok")], "completed")

    toml.save(reminder | {"at": NINE + 600})
    toml.once(NINE + 550)
    toml.once(NINE + 600)
    assert toml.fired() == [(10, "ok"), (600, "ok")]


def test_an_interval_keeps_its_grid_and_runs_what_the_file_says_now(toml):
    task = {"id": "job", "every": "10m", "command": "echo old"}
    gone = {"id": "gone", "every": "10m", "message": "gone"}
    toml.save(task, gone)
    toml.once(NINE)
    toml.save(task | {"command": "echo new"})
    toml.once(NINE + 700)

    assert [run["output"].strip() for run in toml.api.runs()] == ["new"]
    assert toml.fired() == [(600, "ok")]


def test_a_saved_interval_takes_the_place_of_a_heartbeats_old_one(sched, toml):
    sched.configure(agents={"helper": {"argv": ["echo", "fine"]}})
    beat = {"id": "beat", "every": "10m", "prompt": "Look around"}
    toml.save(beat)
    toml.once(NINE)
    toml.save(beat | {"every": "3m"})
    for seconds in (1, 61, 241, 421, 601):
        toml.once(NINE + seconds)
    assert toml.fired() == [(60, "ok"), (240, "ok"), (420, "ok"), (600, "ok")]


def test_a_manual_run_follows_the_file_and_not_the_row_of_an_earlier_day(toml):
    toml.save({"id": "job", "every": "10m", "command": "echo old"})
    toml.once(NINE)
    toml.save({"id": "job", "every": "10m", "command": "echo new; pwd"})

    run = toml.api.wait(toml.api.run("job")["id"])

    assert run["output"].splitlines() == ["new", str(toml.path.parent)]


def test_what_fell_into_a_pause_or_removal_is_not_made_up_though_no_daemon_saw_it(toml):
    hourly = {"cron": "0 * * * *", "tz": "UTC", "message": "x"}
    toml.save(hourly | {"id": "paused"}, hourly | {"id": "removed"})
    toml.once(NINE + 100)
    toml.api.edit("paused", enabled=False)
    toml.api.remove("removed")
    toml.now = NINE + 3700
    toml.api.edit("paused", enabled=True)
    toml.api.add(id="removed", **hourly)
    toml.once(toml.now)
    toml.once(NINE + 7200)
    assert toml.fired() == [(7200, "ok"), (7200, "ok")]


def test_a_file_that_is_not_followed_does_not_fire(toml, clawdboz):
    toml.save(MINUTELY)
    toml.once(NINE)
    clawdboz.save()
    clawdboz.once(NINE + 60)
    assert toml.fired() == [(0, "ok")]


def test_one_tasks_problem_leaves_the_others_running(toml, caplog):
    toml.save(
        {"id": "past", "at": NINE - 60, "message": "x"},
        MINUTELY | {"id": "lost", "target": "nowhere"},
        MINUTELY | {"id": "lost-too", "target": "nowhere"},
        {"id": "homeless", "cron": "* * * * *", "command": "true", "cwd": "missing"},
        MINUTELY,
    )
    toml.once(NINE)

    invalid = {task["id"] for task in toml.api.tasks(status="invalid")}
    assert invalid == {"past", "lost", "lost-too", "homeless"}
    assert [run["task"] for run in toml.api.runs()] == ["tick"]
    for warning in ("task 'past': Its time", "task 'lost' and 1 more: Unknown channel", "task 'homeless': The cwd"):
        assert caplog.text.count(warning) == 1
    with pytest.raises(BadInput, match="cannot run"):
        toml.api.run("homeless")


def test_a_pause_after_failures_outlasts_a_reload_until_it_is_resumed(toml):
    toml.save({"id": "job", "cron": "* * * * *", "command": "exit 3", "pause_after": 1})
    toml.once(NINE)
    toml.once(NINE + 60)
    assert toml.api.task("job")["status"] == "paused"

    toml.api.edit("job", enabled=True)
    toml.once(NINE + 120)
    assert toml.fired() == [(0, "failed"), (120, "failed")]


def test_pi_gets_its_arguments_as_they_are_with_no_delivery_and_no_catch_up(pi_cron, pi):
    args = ["--print", "--", 'keep "quotes", $HOME, ${HOME}; `id` and 中文', ""]
    pi_cron.save({"id": "审查", "cron": "0 9 * * *", "args": args})
    pi_cron.once(NINE + 59)
    [run] = pi_cron.api.runs()
    assert (json.loads(run["output"]), run["deliveries"]) == ([str(pi_cron.path.parent), *args], [])

    pi_cron.once(NINE + 86400 + 61)
    assert pi_cron.fired() == [(0, "ok"), (86400, "missed")]
    assert [path.name for path in pi_cron.path.parent.iterdir()] == ["tasks.json"]


def test_a_minute_in_which_pi_cron_was_running_is_not_fired(pi_cron, pi):
    pi_cron.save({"id": "job", "cron": "* * * * *", "args": ["--version"]})
    runtime = pi_cron.path.with_name("tasks.runtime.json")
    runtime.write_text("{}")
    for saved, started in ((1, 30), (1, 60), (181, 190), (86400, 240)):
        os.utime(runtime, (NINE + saved, NINE + saved))
        pi_cron.once(NINE + started)
    assert pi_cron.fired() == [(60, "ok"), (240, "ok")]


def test_what_was_overdue_when_the_file_paused_a_task_is_on_record(toml):
    task = {"id": "a", "cron": "*/10 * * * *", "message": "hi", "tz": "UTC"}
    toml.save(task)
    toml.once(NINE)
    toml.save(task | {"enabled": False})

    toml.once(NINE + 1500)

    assert toml.fired() == [(0, "ok"), (600, "skipped")]
    assert toml.api.runs()[0]["count"] == 2
