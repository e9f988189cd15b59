"""Words on the command line reach the core as they were meant."""

import json

import pytest

from sched_core import __version__


def test_version(sched):
    assert sched("--version").stdout == f"sched {__version__}\n"


def test_help_is_grouped_and_has_examples(cli):
    top = cli().stdout
    assert all(f"\n{heading}\n" in top for heading in ("Everyday", "Watching", "Global options", "Examples"))
    assert "daemon, start" in top
    assert cli("rm", "-h").stdout.startswith("Usage: sched rm [OPTIONS] [ID...]\n")


def test_global_options_stand_anywhere(cli, tmp_path):
    other = str(tmp_path / "other")
    cli("--home", other, "add", "--every", "1h", "-m", "there")
    assert json.loads(cli("--json", "ls", "--home", other).stdout)[0]["message"] == "there"
    assert cli.json("ls") == []
    for args in (
        ["--json", "outbox"],
        ["outbox", "--json"],
        ["outbox", "--json", "ls"],
        ["outbox", "ls", "--json"],
    ):
        assert cli(*args).stdout == "[]\n"


def test_each_flag_sets_its_key(cli, tmp_path):
    values = {
        "id": "report",
        "tz": "Asia/Shanghai",
        "start": "2090-01-01T00:00:00+08:00",
        "until": "2091-01-01T00:00:00+08:00",
        "max_runs": 3,
        "active_hours": "08:00-20:00",
        "jitter": "5s",
        "catch_up": "2h",
        "command": "echo hi",
        "cwd": str(tmp_path),
        "timeout": "1m30s",
        "retries": 0,
        "retry_delay": "10s",
        "pause_after": 4,
    }
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in values.items()]
    switches = ["--markdown", "--only-changes", "--paused"]
    lists = [
        "--cron",
        "0 9 * * *",
        "--cron",
        "30 18 * * *",
        "--env",
        "A=b=c",
        "--env",
        "EMPTY=",
        "-t",
        "none",
    ]
    task = cli.json("add", *flags, *switches, *lists)
    expected = values | {"markdown": True, "only_changes": True, "enabled": False, "targets": []}
    expected |= {"cron": ["0 9 * * *", "30 18 * * *"], "env": ["A", "EMPTY"]}
    assert {key: task[key] for key in expected} == expected


def test_words_are_when_and_an_argv_follows_the_dashes(cli):
    task = cli.json("add", "in", "20", "minutes", "--", "ls", "--json", "a b", "--")
    assert task["at"]
    assert task["command"] == ["ls", "--json", "a b", "--"]
    assert cli.json("edit", task["id"], "--", "true")["command"] == ["true"]
    assert cli.json("add", "-m", "--", "in", "5", "minutes")["message"] == "--"


def test_text_may_start_with_a_dash(sched, hook):
    sched("send", "- milk\n- the eggs", "-t", "ops", "and", "-5°C")
    assert hook.texts == ["- milk\n- the eggs and -5°C"]


def test_edit_changes_only_what_is_given(cli):
    before = cli.json("add", "--id", "a", "--every", "1h", "-c", "true", "--timeout", "5s", "--only-changes")
    after = cli.json("edit", "a", "--retries", "2", "--unset", "only-changes")
    assert (after["retries"], after["only_changes"], after["timeout"]) == (2, False, "5s")
    assert after["next_run"] == before["next_run"]
    assert cli.json("pause", "a")["status"] == "paused"
    assert cli.json("resume", "a")["status"] == "pending"


def test_rm_removes_all_or_none(cli):
    for name in "ab":
        cli("add", "--id", name, "--every", "1h", "-m", name)
    cli("rm", "a", "missing", "b", code=2)
    assert [task["id"] for task in cli.json("rm", "a", "b", "a")] == ["a", "b"]


def test_export_and_import_carry_tasks_to_another_home(cli, tmp_path):
    cli("add", "--id", "茶", "--every", "1h", "-m", "喝茶")
    file = tmp_path / "tasks.toml"
    file.write_text(cli("export").stdout, encoding="utf-8")
    other = ("--home", str(tmp_path / "other"))
    assert cli("import", str(file), "--dry-run", *other).stdout.startswith("✓ Would import 1 task\n")
    assert cli.json("import", str(file), *other)["added"] == ["茶"]
    assert cli.json("-f", str(file), "ls")[0]["source"] == str(file)
    file.write_text(file.read_text(encoding="utf-8").replace("1h", "2h"), encoding="utf-8")
    assert "New or changed" in cli("import", str(file), "--replace", *other).stdout


@pytest.mark.parametrize(
    ("args", "named"),
    [
        (["lss"], "'ls'"),
        (["outbox", "rtry"], "'retry'"),
        (["ls", "--bogus"], "--bogus"),
        (["add", "--at"], "sched add --help"),
        (["rm"], "ID"),
        (["ls", "-n", "0"], "'0'"),
        (["ls", "--status", "pased"], "'paused'"),
        (["log", "--since", "ages"], "yesterday"),
        (["ls", "--home", ""], "--home"),
        (["ls", "-f", "a", "-f", "b"], "-f"),
        (["add", "--env", "NAME"], "NAME=VALUE"),
        (["add", "-c", "a", "--", "b"], "--command"),
        (["add", "--paused", "--wait"], "--wait"),
        (["edit", "1"], "Nothing to change"),
        (["edit", "1", "--unset", "tiemout"], "'timeout'"),
        (["export", "--url", "unused"], "--url"),
        (["send", "--attach", "no\x1b[2Jsuch\nfile", "hi"], r"no\x1b[2Jsuch file"),
        (["ls", "missing"], "'missing'"),
    ],
)
def test_bad_input_gets_one_sentence(cli, args, named):
    result = cli(*args, code=2)
    assert result.stdout == ""
    assert len(result.stderr.splitlines()) == 1
    assert named in result.stderr
