"""A scratch home for the `sched` that is installed beside this Python, and ways to time it."""

import os
import shutil
import statistics
import subprocess
import sysconfig
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import tomli_w

SCHED = str(Path(sysconfig.get_path("scripts")) / "sched")


class ScratchHome:
    def __init__(self, receiver):
        self._receiver = receiver

    def __enter__(self):
        self.path = Path(tempfile.mkdtemp(prefix="sched-bench-"))
        self.env = {"PATH": os.defpath, "HOME": str(self.path), "SCHED_HOME": str(self.path), "TZ": "UTC"}
        config = {"default_target": "ops", "channels": {"ops": {"type": "webhook", "url": self._receiver.url}}}
        (self.path / "config.toml").write_text(tomli_w.dumps(config))
        return self

    def __exit__(self, *_):
        shutil.rmtree(self.path)

    def time(self, *args):
        return time_process([SCHED, *map(str, args)], self.env)

    def load(self, tasks):
        """Import these tasks, and return how long that took."""
        path = self.path / "import.toml"
        path.write_text(tomli_w.dumps({"task": list(tasks)}))
        return self.time("import", path)

    @contextmanager
    def daemon(self):
        with (self.path / "daemon.log").open("w") as log:
            process = subprocess.Popen([SCHED, "daemon", "--port", "0"], env=self.env, stdout=log, stderr=log)
        try:
            while not (self.path / "gateway.json").exists():
                assert process.poll() is None, (self.path / "daemon.log").read_text()
                time.sleep(0.02)
            yield psutil.Process(process.pid)
        finally:
            process.terminate()
            process.wait()


def time_process(argv, env=None):
    began = time.perf_counter()
    done = subprocess.run(argv, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return time.perf_counter() - began


def paired(rounds, *measures):
    """Take the measures in turn, round after round, so that all meet the same load. Returns their medians."""
    samples = [[measure() for measure in measures] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def waiting_tasks(count):
    """Messages that are not due for a day or more: one-shots, intervals and cron in equal parts."""
    tomorrow = int(time.time()) + 86400
    for number in range(count):
        schedule = [
            {"at": tomorrow + number},
            {"every": "1d", "start": tomorrow + number},
            {"cron": f"{number % 60} {number % 24} * * *", "start": tomorrow},
        ][number % 3]
        yield {"id": f"waiting-{number}", "message": "later", "target": f"ops:group:{number % 100}", **schedule}


def cpu_seconds(process):
    """To the nanosecond where Linux tells that; psutil counts in ticks of 10 ms."""
    threads = list(Path(f"/proc/{process.pid}/task").glob("*/schedstat"))
    if not threads:
        return sum(process.cpu_times()[:2])
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9
