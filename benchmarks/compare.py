"""sched beside its peers, in one run: python compare.py PEERS_BIN [commands] [burst] [scale]"""

import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from harness import ScratchHome, cpu_seconds, paired, time_process, waiting_tasks
from receiver import Receiver

MIB = 1024 * 1024


def report(name, ours, theirs, goal, unit="s"):
    print(
        f"{name:<44}{ours:8.3f} {unit:<4}against {theirs:7.3f} {unit:<4}{ours / theirs:5.2f} x (goal {goal})",
        flush=True,
    )


def commands(receiver, peers):
    """Whole processes, against the `apprise` command sending one message."""
    apprise = [peers / "apprise", "-b", "hello", f"json://{receiver.address}/hook"]
    with ScratchHome(receiver) as served, ScratchHome(receiver) as alone, served.daemon():
        alone.load(waiting_tasks(5))
        theirs, gateway, direct, listing = paired(
            21,
            partial(time_process, apprise, alone.env),
            partial(served.time, "send", "hello"),
            partial(alone.time, "send", "hello"),
            partial(alone.time, "ls"),
        )
    receiver.take(3 * 21)
    report("send by the gateway / apprise", gateway, theirs, 0.6)
    report("send direct / apprise", direct, theirs, 1.1)
    report("ls, five tasks / apprise", listing, theirs, 0.85)


def burst(receiver, peers):
    """From the due second until the last of 1,000 messages to 100 targets arrives, beside 10,000 that wait."""

    def ours():
        with ScratchHome(receiver) as home:
            home.load(waiting_tasks(10_000))
            due_at = int(time.time()) + 5
            home.load(
                {"id": f"due-{n}", "at": due_at, "message": "now", "target": f"ops:group:{n % 100}"}
                for n in range(1000)
            )
            with home.daemon():
                assert time.time() < due_at, "setting up took too long"
                return max(receiver.take(1000)) - due_at

    def theirs():
        with ScratchHome(receiver) as home:
            script = Path(__file__).with_name("apscheduler_burst.py")
            argv = [peers / "python", script, receiver.url, home.path / "jobs.db", "10000", "1000"]
            with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True) as process:
                try:
                    due_at = int(process.stdout.readline())
                    return max(receiver.take(1000)) - due_at
                finally:
                    process.kill()

    report("burst / APScheduler", *paired(3, ours, theirs), 0.33)


def scale(receiver, peers):
    """100,000 tasks against 10,000."""
    with ExitStack() as stack:
        large, small = homes = [stack.enter_context(ScratchHome(receiver)) for _ in range(2)]
        report("import, 100,000 / 10,000", large.load(waiting_tasks(100_000)), small.load(waiting_tasks(10_000)), 10)
        daemons = [stack.enter_context(home.daemon()) for home in homes]
        time.sleep(3)  # past the start-up work
        before = [cpu_seconds(daemon) for daemon in daemons]
        time.sleep(30)
        idle = [1000 * (cpu_seconds(daemon) - used) for daemon, used in zip(daemons, before, strict=True)]
        memory = [daemon.memory_info().rss / MIB for daemon in daemons]
        report("idle CPU per 30 s, 100,000 / 10,000", *idle, "1.5, and 50 ms at 10,000", "ms")
        report("idle memory, 100,000 / 10,000", *memory, "75 MiB at 10,000", "MiB")
        for name, args in {"add": ("add", "1d", "-m", "hello"), "ls -n 20": ("ls", "-n", 20)}.items():
            report(f"{name}, 100,000 / 10,000", *paired(11, *(partial(home.time, *args) for home in homes)), 1.5)
        lateness = paired(9, *(partial(late_by, home, receiver) for home in homes))
        report("lateness, 100,000 / 10,000", *lateness, 1.5, "ms")


def late_by(home, receiver):
    due_at = int(time.time()) + 2
    home.time("add", "--at", due_at, "-m", "now")
    return 1000 * (receiver.take(1)[0] - due_at)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (commands, burst, scale)}
    with Receiver() as loopback:
        for chosen in sys.argv[2:] or parts:
            parts[chosen](loopback, Path(sys.argv[1]).absolute())
