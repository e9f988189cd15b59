"""Notices, retries, the automatic pause, and forgetting old records."""

from tests.support.clock import DAY, HOUR, MINUTE, at
from tests.support.waiting import until


def test_a_streak_of_failures_is_told_once_and_so_is_the_recovery(clocked, hook, sched):
    clocked.api.add(id="disk", every="1m", command="test -e mended || { seq 9000 >&2; echo no space >&2; exit 3; }")

    clocked.after(MINUTE, times=6)
    assert clocked.api.status()["failing"][0]["failures"] == 6
    (sched.folder / "mended").touch()
    clocked.after(MINUTE, times=2)

    failed, recovered = hook.texts
    assert failed.startswith("⚠ Task disk failed: The command exited with code 3") and failed.endswith("no space")
    assert len(failed) < 1200
    assert recovered == "✓ Task disk has recovered."
    assert clocked.api.status()["failing"] == []


def test_what_cannot_start_fails_with_its_cause_and_is_not_due_again(clocked, sched):
    (sched.folder / "work").mkdir()
    clocked.api.add(id="program", at=at(1), command=["no-such-program"])
    clocked.api.add(id="folder", at=at(1), command="true", cwd=str(sched.folder / "work"))
    clocked.api.add(id="variable", at=at(1), command="true", env={"KEY": "${NOT_SET_ANYWHERE}"})
    (sched.folder / "work").rmdir()

    clocked.after(HOUR, times=2)

    for name, cause in {"program": "no-such-program", "folder": "does not exist", "variable": "NOT_SET"}.items():
        [run] = clocked.runs(name)
        assert cause in run["error"]
        assert (run["status"], clocked.api.task(name)["status"]) == ("failed", "failed")


def test_retries_double_their_delay_and_only_the_last_failure_is_told(clocked, hook):
    clocked.api.add(id="flaky", at=at(1), command="exit 1", retries=3, retry_delay="10s")
    clocked.after(1)

    for attempts, delay in enumerate((10, 20, 40), 1):
        clocked.after(delay - 1)
        assert (clocked.runs("flaky")[0]["attempts"], hook.texts) == (attempts, [])
        clocked.after(1)

    [run] = clocked.runs("flaky")
    assert (run["status"], run["attempts"], len(hook.texts)) == ("failed", 4, 1)


def test_a_retry_that_succeeds_is_an_ordinary_run(clocked, hook):
    clocked.api.add(id="flaky", at=at(1), command="mkdir tried && exit 1; echo fine", retries=1)

    clocked.after(MINUTE, times=2)

    [run] = clocked.runs("flaky")
    assert (run["status"], run["attempts"], run["error"], hook.texts) == ("ok", 2, None, ["fine"])


def test_no_retry_is_planned_past_the_next_occurrence(clocked):
    clocked.api.add(id="flaky", every="100s", command="exit 1", retries=9, retry_delay="40s")

    clocked.after(100)
    clocked.after(40)

    assert [(run["status"], run["attempts"]) for run in clocked.runs("flaky")] == [("failed", 2)]


def test_a_retry_that_downtime_has_delayed_gives_way_to_the_next_occurrence(clocked, hook):
    clocked.api.add(id="flaky", every="1h", command="mkdir tried && exit 7; echo $SCHED_SCHEDULED_AT", retries=2)

    clocked.after(HOUR, times=2)

    stale, fresh = clocked.runs("flaky")
    assert (stale["status"], stale["attempts"], stale["exit_code"]) == ("failed", 1, 7)
    assert (fresh["status"], fresh["output"]) == ("ok", f"{at(2 * HOUR)}\n")
    assert "exited with code 7" in hook.texts[0]


def test_an_attempt_that_outlasts_the_next_occurrence_is_not_retried(clocked, gate):
    clocked.api.add(id="slow", every="1h", command=f"{gate.hold}; exit 1", retries=2)

    with clocked.running() as advance:
        advance(HOUR)
        gate.wait_for()
        advance(HOUR)
        until(lambda: clocked.statuses("slow") == ["running", "skipped"])
        gate.open()
        until(lambda: clocked.statuses("slow") == ["failed", "skipped"])

    assert clocked.runs("slow")[0]["attempts"] == 1


def test_a_manual_run_takes_the_place_of_a_waiting_retry(clocked):
    clocked.api.add(id="flaky", every="1h", command="mkdir tried && exit 7; echo fine", retries=2)
    clocked.after(HOUR)

    clocked.run("flaky")

    assert clocked.statuses("flaky") == ["failed", "ok"]


def test_cancelling_a_waiting_retry_keeps_what_the_attempt_said(clocked):
    clocked.api.add(id="flaky", every="1h", command="echo half; exit 7", retries=2)
    clocked.after(HOUR)

    run = clocked.api.cancel("flaky")

    assert (run["status"], run["exit_code"], run["output"]) == ("cancelled", 7, "half\n")


def test_a_task_pauses_itself_says_so_and_starts_afresh_when_resumed(clocked, hook):
    clocked.api.add(id="bad", every="1m", command="exit 1", pause_after=2)

    clocked.after(MINUTE, times=3)
    assert clocked.api.task("bad")["status"] == "paused"
    clocked.api.edit("bad", enabled=True)
    clocked.after(MINUTE)

    assert clocked.statuses("bad") == ["failed"] * 3
    assert clocked.api.task("bad")["status"] == "pending"
    _, paused = hook.texts
    assert "2 failures" in paused and "sched resume bad" in paused


def test_pruning_keeps_the_newest_records_and_their_logs(clocked):
    clocked.configure(keep_records=2)
    clocked.api.add(id="job", every="1m", command="echo $SCHED_RUN")
    clocked.after(MINUTE, times=4)

    clocked.prune()

    assert [run["id"] for run in clocked.runs("job")] == [3, 4]
    assert sorted(log.name for log in clocked.home.logs.iterdir()) == ["3.log", "4.log"]
    assert [each["preview"] for each in clocked.api.outbox(status="all")] == ["4", "3"]
    assert [turn["content"] for turn in clocked.api.session("ops")["turns"]] == ["3", "4"]


def test_pruning_spares_what_is_unfinished_and_never_forgets_what_has_fired(clocked, hook):
    clocked.api.add(id="once", at=at(1), message="fired")
    clocked.api.add(id="later", at=at(90 * DAY), command="true")
    clocked.after(1)
    clocked.api.run("later")
    clocked.api.run("once")

    clocked.now += 31 * DAY
    clocked.prune()
    assert (clocked.runs("once"), clocked.statuses("later"), clocked.api.sessions()) == ([], ["queued"], [])
    assert [each["status"] for each in clocked.api.outbox(status="all")] == ["queued"]
    clocked.after(-31 * DAY)

    assert [message.body["run"] for message in hook.messages] == [1, 3]
