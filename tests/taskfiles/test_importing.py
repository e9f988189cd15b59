import json
from pathlib import Path

import pytest

from sched_core.model.errors import BadInput
from sched_core.taskfiles.formats import read_for_import

OPENCLAW = {
    "name": "job",
    "schedule": {"kind": "cron", "expr": "0 9 * * *", "tz": "UTC"},
    "payload": {"kind": "agentTurn", "message": "hi"},
}
HERMES = {"name": "job", "prompt": "hi", "schedule": {"kind": "interval", "minutes": 5}}


def imported(path):
    file = read_for_import(path)
    return {entry.id: entry.keys for entry in file.entries}, "\n".join(file.notes)


@pytest.fixture
def jobs(tmp_path):
    def read(*records, **page):
        (tmp_path / "jobs.json").write_text(json.dumps({"jobs": records, **page}))
        return imported(tmp_path / "jobs.json")

    return read


def test_openclaws_list(sample):
    tasks, notes = imported(sample("openclaw-cron-list.json"))
    assert tasks == {
        "disk-check": {
            "every": 7200,
            "start": "2026-12-25T17:06:59.763+00:00",
            "command": ["sh", "-lc", "df -h /"],
            "targets": ["telegram:private:1001"],
            "enabled": True,
        },
        "morning-brief": {
            "cron": "0 9 * * 1-5",
            "tz": "Europe/Berlin",
            "text": "Summarize overnight updates",
            "session_mode": "isolated",
            "targets": ["telegram:group:-1001234567890:42"],
            "enabled": True,
        },
        "dentist": {
            "at": "2027-03-01T08:00:00+00:00",
            "message": "Remind me to call the dentist",
            "enabled": True,
        },
    }
    assert "skill-collection-review-main: skipped" in notes


def test_hermess_list(sample, tmp_path, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(tmp_path))
    tasks, notes = imported(sample("hermes-jobs.json"))
    assert tasks["dentist"]["at"] == "2027-03-01T08:00:00+00:00"
    assert tasks["disk-check"] == {
        "every": 7200,
        "start": "2026-12-25T19:05:47.225+00:00",
        "command": ["bash", str(tmp_path / "scripts" / "hello.sh")],
        "targets": ["ntfy"],
        "enabled": True,
    }
    assert tasks["morning-brief"]["targets"] == ["telegram:group:-1001234567890:42"]
    assert "hello.sh" in notes and "'ntfy'" in notes and "time zone" in notes


def test_finished_clawdboz_tasks_are_left_behind(sample):
    tasks, notes = imported(sample("scheduler_tasks.json"))
    assert (list(tasks), notes) == (["1", "2"], "4: skipped, as it has already completed.")


def test_names_become_ids_whatever_the_order_of_the_list(jobs):
    names = ["#Daily  brief #1: a/b", "早报", "早报", "早报-2", "", "x" * 150, "x" * 150]
    records = [HERMES | {"id": f"id{n}", "name": name, "prompt": str(n)} for n, name in enumerate(names)]
    tasks, _ = jobs(*records)
    assert list(tasks) == ["Daily-brief-1-a-b", "早报", "早报-3", "早报-2", "id4", "x" * 100, "x" * 98 + "-2"]
    assert jobs(*reversed(records))[0] == tasks


@pytest.mark.parametrize(
    ("job", "expected"),
    [
        (OPENCLAW | {"enabled": False}, {"enabled": False}),
        (OPENCLAW | {"declarationKey": "claw:worker:report"}, {"text": "hi"}),
        (OPENCLAW | {"sessionTarget": "session:a.b"}, {"session_mode": "named", "session_name": "a-b"}),
        (
            OPENCLAW | {"schedule": {"kind": "at", "atMs": "1893456000000"}},
            {"at": "2030-01-01T00:00:00+00:00"},
        ),
        (OPENCLAW | {"schedule": {"kind": "cron", "expr": "0 * * * *", "staggerMs": 30000}}, {"jitter": 30}),
        (
            OPENCLAW | {"createdAtMs": 5000, "schedule": {"kind": "every", "everyMs": 1500, "anchorMs": 0}},
            {"every": 1.5, "start": "1970-01-01T00:00:00+00:00"},
        ),
        (OPENCLAW | {"delivery": {"mode": "none"}}, {"targets": ["none"]}),
        (OPENCLAW | {"delivery": {"to": "telegram:-1:topic:2"}}, {"targets": ["telegram:group:-1:2"]}),
        (OPENCLAW | {"delivery": {"channel": "discord", "to": "user:5"}}, {"targets": ["discord:private:5"]}),
        (OPENCLAW | {"payload": {"kind": "command", "argv": ["ls"], "cwd": "~"}}, {"cwd": str(Path.home())}),
        (HERMES | {"workdir": "~"}, {"cwd": str(Path.home())}),
        (HERMES | {"state": "paused"}, {"enabled": False}),
        (HERMES | {"repeat": {"times": 5, "completed": 2}}, {"max_runs": 3}),
        (HERMES | {"schedule": {"kind": "cron", "expr": "0 9 * * * 30"}}, {"cron": "30 0 9 * * *"}),
        (HERMES | {"script": "/opt/a b.py"}, {"check": "python3 '/opt/a b.py'"}),
        (
            HERMES | {"deliver": "origin, local", "origin": {"platform": "feishu", "chat_id": "oc_1"}},
            {"targets": ["feishu:group:oc_1", "local"]},
        ),
    ],
)
def test_what_carries_over(jobs, job, expected):
    keys = jobs(job)[0]["job"]
    assert {key: keys.get(key) for key in expected} == expected


@pytest.mark.parametrize(
    ("job", "named", "is_kept"),
    [
        (OPENCLAW | {"payload": {"kind": "agentTurn", "message": "hi", "model": "opus"}}, "'opus'", True),
        (OPENCLAW | {"delivery": {"mode": "webhook", "to": "http://127.0.0.1/secret"}}, "'webhook'", True),
        (OPENCLAW | {"declarationKey": "heartbeat:ops"}, "built-in", False),
        (OPENCLAW | {"schedule": {"kind": "on-exit"}}, "'on-exit'", False),
        (HERMES | {"skills": ["news"], "base_url": "http://127.0.0.1/secret"}, "'news'", True),
        (HERMES | {"deliver": "discord:#ops"}, "default target", True),
        (HERMES | {"prompt": "If all is well, say [SILENT]"}, "NO_REPLY", True),
        (HERMES | {"state": "completed"}, "completed", False),
    ],
)
def test_what_does_not_is_named(jobs, job, named, is_kept):
    tasks, notes = jobs(job)
    assert named in notes and "secret" not in notes
    assert bool(tasks) == is_kept


def test_a_partial_page_is_warned_about(jobs):
    assert "1 of 300 jobs" in jobs(OPENCLAW, hasMore=True, total=300)[1]


@pytest.mark.parametrize(
    ("records", "named"),
    [
        ([OPENCLAW | {"schedule": {"kind": "every"}}], "job 'job'.*'schedule.everyMs'"),
        ([HERMES | {"schedule": {"kind": "once", "run_at": "soon"}}], "job 'job'.*'schedule.run_at'"),
        ([HERMES | {"schedule": {"kind": "once", "run_at": "0001-01-01T00:00:00+08:00"}}], "0001"),
        ([HERMES | {"id": "a"}, HERMES | {"id": "a"}], "Duplicate id 'a'"),
        ([HERMES, None], "number 2"),
    ],
)
def test_a_damaged_job_stops_the_import(jobs, records, named):
    with pytest.raises(BadInput, match=f"jobs.json: .*{named}"):
        jobs(*records)
