import time

import psutil
import pytest

from tests.support.agents.scripted import CliAgent
from tests.support.clock import Clocked
from tests.support.services.telegram import TelegramService
from tests.support.waiting import until


@pytest.fixture
def clocked(sched, hook, each_store, monkeypatch):
    monkeypatch.chdir(sched.folder)
    return Clocked(sched)


@pytest.fixture
def successor(clocked):
    """An engine to take over from real processes: it begins at the real time."""
    clocked.now = time.time()
    return clocked


@pytest.fixture
def agent(sched):
    agent = CliAgent(sched.folder / "agent")
    sched.configure(agents={"helper": agent.table})
    return agent


@pytest.fixture
def telegram(sched):
    """A service with a length limit and no idempotency keys, as the channel `tg`."""
    with TelegramService() as service:
        sched.configure(channels={"tg": service.table(rate=0)})
        yield service


@pytest.fixture
def gate(sched):
    gate = Gate(sched.folder)
    yield gate
    gate.open()


class Gate:
    """Holds commands for as long as a test likes. `hold` is the shell line that waits at it."""

    def __init__(self, folder):
        self.path, self._pids = folder / "gate", folder / "gate.pids"
        self._pids.touch()
        self.hold = f"echo $$ >> {self._pids}; until [ -e {self.path} ]; do sleep 0.05; done"

    @property
    def pids(self):
        return [int(pid) for pid in self._pids.read_text().split()]

    @property
    def living(self):
        return [pid for pid in self.pids if _is_alive(pid)]

    def wait_for(self, count=1):
        until(lambda: len(self.pids) >= count)

    def open(self):
        self.path.touch()
        until(lambda: not self.living)


def _is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
