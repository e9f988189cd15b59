import gc
import json
import logging
import shutil
import signal
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
import tomli_w

from sched_core.daemon import run_daemon
from sched_core.local import LocalSched
from sched_core.settings.files import write_atomically
from sched_core.settings.home import Home

SAMPLES = Path(__file__).parents[1] / "taskfiles" / "samples"
NINE = datetime(2027, 1, 4, 9, tzinfo=UTC).timestamp()  # a Monday


class TaskFile:
    """A task file beside a home, with a clock of its own. `once` is a whole daemon's life, in this process."""

    def __init__(self, sched, name):
        self.path = sched.folder / "my tasks" / name
        self.path.parent.mkdir(exist_ok=True)
        self._home = Home(sched.home)
        self.now = None  # the real time

    @property
    def api(self):
        return LocalSched(self._home, self.path, clock=self._clock)

    @property
    def _clock(self):
        return None if self.now is None else lambda: self.now

    @property
    def records(self):
        return json.loads(self.path.read_bytes())["tasks"]

    def text_of(self, *tasks):
        if self.path.suffix == ".toml":
            return "\n".join(tomli_w.dumps({"task": task}).replace("[task]", "[[task]]") for task in tasks)
        if self.path.name == "scheduler_tasks.json":
            records = {
                str(number): {"id": str(number), "chat_id": "default", "description": "查询汇率", "status": "pending"}
                | task
                for number, task in enumerate(tasks, 1)
            }
            return json.dumps({"task_id_counter": len(tasks), "tasks": records})
        return json.dumps(tasks)

    def save(self, *tasks):
        write_atomically(self.path, self.text_of(*tasks).encode())

    def once(self, now):
        self.now = now
        run_daemon(self._home, port=0, files=[self.path], once=True, clock=self._clock)

    def fired(self, task_id=None):
        """(Seconds after nine, status) of each run, oldest first."""
        runs = self.api.runs(task_id, limit=1000)[::-1]
        return [
            (round(datetime.fromisoformat(run["scheduled_at"]).timestamp() - NINE, 3), run["status"]) for run in runs
        ]


@pytest.fixture(autouse=True)
def process_left_as_it_was(caplog):
    """A daemon takes over its process's signals and tunes its interpreter."""
    caplog.set_level(logging.INFO, "sched")
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    interval = sys.getswitchinterval()
    yield
    for number, handler in handlers.items():
        signal.signal(number, handler)
    sys.setswitchinterval(interval)
    gc.unfreeze()


@pytest.fixture
def toml(sched):
    return TaskFile(sched, "tasks.toml")


@pytest.fixture
def pi_cron(sched):
    return TaskFile(sched, "tasks.json")


@pytest.fixture
def clawdboz(sched):
    return TaskFile(sched, "scheduler_tasks.json")


@pytest.fixture
def sample(sched):
    return lambda name: Path(shutil.copy(SAMPLES / name, sched.folder))
