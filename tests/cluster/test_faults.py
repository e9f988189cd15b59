"""Daemons die and freeze, and the database goes away."""

import random
import signal
from collections import defaultdict
from itertools import chain

import psutil
import psycopg
import pytest

from tests.cluster.relay import LossyRelay
from tests.support.services.base import Fail, Hang
from tests.support.waiting import until

BLOCKED = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"


def start_waiting_command(cluster, task_id):
    """It prints its task's id once a file of that name exists. Returns its process."""
    command = f"for _ in $(seq 1200); do [ -e {task_id} ] && break; sleep 0.1; done; echo {task_id}"
    cluster.api.add(id=task_id, every="1h", command=command, cwd=str(cluster.folder))
    cluster.api.run(task_id)
    (pid,) = until(lambda: cluster.column("SELECT pid FROM processes WHERE task_key = %s", task_id))
    return psutil.Process(pid)


def health(daemon):
    return daemon.request("GET", "/api/health", token=None)[0]


@pytest.mark.slow
def test_a_daemon_frozen_past_its_lease_overwrites_nothing_and_stops_its_work(cluster, hook):
    (frozen,) = cluster.daemons(1)
    finishing, lasting = (start_waiting_command(cluster, name) for name in ("finishing", "lasting"))
    frozen.signal(signal.SIGTERM)  # it also loses its lease in the middle of stopping
    frozen.wait_for_log("Stopping")
    cluster.daemons(1)
    frozen.signal(signal.SIGSTOP)
    (cluster.folder / "finishing").touch()
    until(lambda: not finishing.is_running())
    cluster.lapse(frozen)
    cluster.skip_the_grace()
    hook.wait_for(2)

    frozen.signal(signal.SIGCONT)

    assert frozen.process.wait(60) == 0
    assert "lost its lease" in frozen.log
    assert not lasting.is_running()
    assert [(run["status"], run["output"]) for run in cluster.api.runs()] == [("unknown", None)] * 2
    assert all("outcome is unknown" in text for text in hook.texts)


@pytest.mark.slow
def test_a_daemon_frozen_inside_a_transaction_loses_its_locks_and_goes_on_when_it_thaws(cluster, hook):
    (frozen,) = cluster.daemons(1)
    with psycopg.connect(cluster.url) as rival:
        rival.execute("INSERT INTO sessions VALUES ('ops', 0, 0)")  # the last row that a claim writes
        cluster.add_together([{"id": "held", "at": 1, "message": "held"}])
        until(lambda: cluster.column(BLOCKED))
        frozen.signal(signal.SIGSTOP)
    (other,) = cluster.daemons(1)

    cluster.desk.finished_runs("held")
    other.stop()
    frozen.signal(signal.SIGCONT)
    cluster.add_together([{"id": "next", "at": 1, "message": "next"}])

    assert [message.text for message in hook.wait_for(2)] == ["held", "next"]


@pytest.mark.slow
def test_a_commit_that_goes_unconfirmed_neither_repeats_nor_loses_work(cluster, hook, postgres):
    names = ["a", "b", "c"]
    with LossyRelay(postgres.port) as relay:
        url = cluster.url.replace(f":{postgres.port}/", f":{relay.port}/")
        daemon = cluster.machine().daemon(env={"SCHED_DATABASE": url})
        # Any write may come first, and only the scheduler's is logged. So all are lost until one of those has been.
        at_first = iter(lambda: "Work is on hold" not in daemon.log, False)
        relay.losses = chain(at_first, random.Random(1).choices([True, False], k=1000))
        cluster.add_together({"id": name, "at": 1, "command": f"echo {name} | tee -a ran"} for name in names)
        until(lambda: cluster.column("SELECT status FROM deliveries") == ["sent"] * 3, 60)

    assert sorted((cluster.folder / "ran").read_text().split()) == names
    assert sorted(hook.texts) == names
    assert "Work is on hold" in daemon.log


@pytest.mark.slow
def test_an_outage_loses_no_result_though_every_lease_lapses(cluster, hook, postgres):
    (daemon,) = cluster.daemons(1)
    process = start_waiting_command(cluster, "report")
    cluster.skip_the_grace()

    postgres.stop("immediate")
    until(lambda: health(daemon) == 503)
    assert daemon.request("GET", "/api/cron")[0] == 503
    (cluster.folder / "report").touch()
    until(lambda: not process.is_running())

    # It is slow to reconnect, and a daemon that knows nothing of the outage is there first.
    daemon.signal(signal.SIGSTOP)
    postgres.start()
    cluster.lapse(daemon)
    cluster.daemons(1)
    daemon.signal(signal.SIGCONT)

    assert [run["status"] for run in cluster.desk.finished_runs("report")] == ["ok"]
    assert [message.text for message in hook.wait_for(1)] == ["report"]
    until(lambda: health(daemon) == 200)
    assert daemon.log.count("Work is on hold") == 1


@pytest.mark.slow
def test_a_daemon_restarted_in_its_home_does_not_wait_for_its_old_lease(cluster):
    machine = cluster.machine()
    crashed = machine.daemon()
    start_waiting_command(cluster, "cut")
    crashed.kill()
    (cluster.folder / "cut").touch()

    machine("daemon", "--once")

    assert [run["status"] for run in cluster.api.runs("cut")] == ["ok"]
    assert cluster.column("SELECT finished_at - started_at < 15 FROM runs") == [True]


@pytest.mark.slow
def test_leases_are_renewed_while_all_other_work_waits_for_a_lock(cluster, hook):
    count = 36  # more than the daemon has threads
    machine = cluster.machine()
    machine.configure(max_parallel=count)
    machine.daemon()
    cluster.add_together({"id": f"t{n}", "at": 1, "command": ["sleep", "120"]} for n in range(count))
    until(lambda: len(cluster.column("SELECT pid FROM processes")) == count)

    with psycopg.connect(cluster.url) as rival:
        rival.execute("SELECT 1 FROM tasks FOR UPDATE")
        for pid in cluster.column("SELECT pid FROM processes"):
            psutil.Process(pid).terminate()
        until(lambda: len(cluster.column(BLOCKED)) >= 32)
        before = cluster.column("SELECT lease_until FROM workers")
        until(lambda: cluster.column("SELECT lease_until FROM workers") > before)

    hook.wait_for(count)
    connections = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'sched'"
    until(lambda: len(cluster.column(connections)) < 16)


def test_a_nul_in_a_services_answer_is_stored(cluster, hook):
    hook.script(Fail(400, "bad\0request"))

    (delivery,) = cluster.api.send("hello")["deliveries"]

    assert delivery["status"] == "failed"
    assert "request" in delivery["error"]


@pytest.mark.slow
def test_600_messages_outlast_a_kill_a_freeze_and_a_database_restart(cluster, hook, postgres):
    daemons = cluster.daemons(3)
    hook.rule = lambda message: Hang()  # so that each fault strikes a daemon that is sending
    cluster.add_together(
        {"id": f"m{n}", "at": 1 + n // 200, "message": f"m{n}", "targets": [f"ops:group:{n // 20}"]} for n in range(600)
    )

    killed = until(lambda: hook.attempts and cluster.owners("queues", daemons))[0]
    killed.kill()
    daemons.remove(killed)
    cluster.lapse(killed)
    cluster.skip_the_grace()
    frozen = until(lambda: cluster.owners("queues", daemons))[0]
    frozen.signal(signal.SIGSTOP)
    hook.rule = None
    hook.release()
    postgres.stop("immediate")
    postgres.start()
    cluster.lapse(frozen)
    until(lambda: len(cluster.column("SELECT id FROM workers")) == 1, 60)
    frozen.signal(signal.SIGCONT)
    frozen.wait_for_log("lost its lease")
    until(lambda: cluster.column("SELECT status FROM deliveries") == ["sent"] * 600, 60)

    names = [f"m{n}" for n in range(600)]
    assert sorted(cluster.column("SELECT task_id FROM runs WHERE status = 'ok'")) == sorted(names)
    keys = defaultdict(set)
    for message in hook.messages:
        keys[message.text].add(message.key)
    assert {name: len(held) for name, held in keys.items()} == dict.fromkeys(names, 1)
    assert len(hook.messages) > 600, "the faults struck no delivery"
    until(lambda: len(cluster.api.status()["daemons"]) == 2)
    until(lambda: [health(daemon) for daemon in daemons] == [200, 200])
