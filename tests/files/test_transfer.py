"""Import and export."""

import pytest

from sched_core.local import LocalSched
from sched_core.model.errors import BadInput, Conflict
from sched_core.settings.home import Home
from tests.files.conftest import NINE

AGENTS = {"helper": {"argv": ["true"]}}
IDS = {
    "tasks.toml": ["站会", "7", "review"],
    "pi-cron-tasks.json": ["morning-review", "tidy-notes", "parked"],
    "scheduler_tasks.json": ["1", "2"],
    "openclaw-cron-list.json": ["disk-check", "morning-brief", "dentist"],
    "hermes-jobs.json": ["dentist", "disk-check", "morning-brief"],
}


def at_nine(home):
    return LocalSched(Home(home), clock=lambda: NINE)


@pytest.mark.parametrize("agents", [{}, AGENTS], ids=["no agent", "agent"])
@pytest.mark.parametrize("name", IDS)
def test_each_sample_is_imported_once_into_a_home_with_no_channels(sched, sample, name, agents):
    sched.configure(agents=agents, targets={"me": "telegram:private:1"})
    for folder in ("files", "notes"):
        (sched.folder / folder).mkdir()
    path, api = sample(name).rename(sched.folder / "files" / name), at_nine(sched.home)

    preview = api.import_file(path, dry_run=True)
    assert not (sched.home / "sched.db").exists()
    first, again = api.import_file(path), api.import_file(path)

    assert preview == first | {"dry_run": True}
    assert (first["added"], again["added"], again["unchanged"]) == (IDS[name], [], IDS[name])
    assert all(task["next_run"] or task["id"] == "parked" for task in api.tasks())
    if name != "pi-cron-tasks.json":
        assert any("is not configured yet" in note for note in first["notes"])
        assert any("becomes a message" in note for note in first["notes"]) == (not agents)


def test_openclaws_anchor_zone_and_topic_carry_over(sched, sample):
    sched.configure(agents=AGENTS, timezone="UTC")
    api = at_nine(sched.home)
    path = sample("openclaw-cron-list.json")
    path.write_text(path.read_text().replace('"threadId": 42', '"threadId": 42.0'))  # as some programs rewrite it
    notes = api.import_file(path)["notes"]

    brief = api.task("morning-brief")
    assert (brief["next_run"], brief["targets"]) == ("2027-01-05T09:00:00+01:00", ["telegram:group:-1001234567890:42"])
    assert api.task("disk-check")["next_run"] == "2027-01-04T09:06:59.763+00:00"
    assert "built-in" in notes[0]


def test_an_import_is_all_or_nothing(sched, toml):
    api, good = sched.api, {"id": "good", "every": "1h", "message": "x"}
    api.add(id="taken", every="1h", message="mine")
    for bad, refusal in (({"target": "nowhere"}, BadInput), ({"every": "soon"}, BadInput), ({}, Conflict)):
        toml.save(good, good | {"id": "taken"} | bad)
        with pytest.raises(refusal, match=r"task 'taken'.*Nothing was imported"):
            api.import_file(toml.path)
    assert api.import_file(toml.path, dry_run=True, replace=True)["added"] == ["good", "taken"]
    assert [task["message"] for task in api.tasks()] == ["mine"]

    api.import_file(toml.path, replace=True)
    assert [task["message"] for task in api.tasks()] == ["x", "x"]
    with pytest.raises(BadInput, match="leave out -f"):
        toml.api.import_file(toml.path)


EVERY_KIND = [
    {
        "at": "2030-03-01T09:00:00.250",
        "tz": "Asia/Shanghai",
        "message": '开会\n"""\\ [task]\r\n\t\x1b',
        "markdown": True,
    },
    {"id": "站会", "cron": ["30 9 * * 1-5", "0 12 L * *"], "tz": "Europe/Berlin", "message": "7", "enabled": False},
    {"every": "1d", "start": "2026-01-01T07:00", "until": "2031-01-01", "tz": "America/New_York", "message": "x"},
    {"every": "24h", "max_runs": 3, "jitter": "5m", "catch_up": "always", "message": "x", "targets": ["none"]},
    {"every": "90m", "active_hours": "21:30-05:30", "workdays": "CN", "catch_up": 0, "message": "x"},
    {"cron": "*/20 * * * * *", "command": ["df", "-h", ""], "only_changes": True, "timeout": "1.5s", "cwd": "/"},
    {"cron": "@daily", "command": "echo $A", "env": {"A": "${B}", "b.c": ""}, "retries": 2, "retry_delay": "5s"},
    {"every": "30m", "prompt": "beat", "check": "true", "args": ["--model", "m"], "allow": [], "retries": 0},
    {"every": "1h", "prompt": "beat too", "allow": ["send", "add"], "pause_after": 0},
    {"cron": "0 9 * * *", "prompt": "x", "session_mode": "fresh", "pause_after": 2, "agent": "helper"},
    {"cron": "0 9 * * *", "prompt": "x", "session_name": "news", "targets": ["local", "ops:group:a"]},
    {"cron": "0 9 * * *", "prompt": "x", "session_mode": "main", "targets": ["local", "ops:group:a"]},
]


def test_export_then_import_gives_the_same_tasks_and_times(sched, hook):
    sched.configure(agents=AGENTS)
    first, other = at_nine(sched.home), sched.folder / "other"
    ids = [first.add(**keys)["id"] for keys in EVERY_KIND]
    other.mkdir()
    (other / "config.toml").write_text('timezone = "Asia/Tokyo"\n' + (sched.home / "config.toml").read_text())
    exported = sched.folder / "exported.toml"
    exported.write_text(sched("export").stdout)
    second = at_nine(other)

    assert second.import_file(exported)["notes"] == []
    assert [second.task(task_id) for task_id in ids] == [first.task(task_id) for task_id in ids]
    assert first.import_file(exported)["added"] == []


def test_an_export_holds_only_what_is_left_to_do(toml, caplog):
    limited = {"id": "limited", "cron": "* * * * *", "max_runs": 3, "message": "x"}
    toml.save(limited, limited | {"id": "done", "max_runs": 1}, limited | {"id": "lost", "target": "nowhere"})
    toml.once(NINE)
    text = toml.api.export()
    assert (text.count("[[task]]"), "max_runs = 2" in text) == (1, True)
    assert "'lost' is left out" in caplog.text


def test_the_command_imports_and_names_what_it_left(sched, sample):
    done = sched("import", sample("scheduler_tasks.json"))
    assert "4: skipped" in done.stderr
    assert [task["id"] for task in sched.api.tasks()] == ["2", "1"]
