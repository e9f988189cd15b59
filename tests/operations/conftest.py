from datetime import datetime

import pytest

from sched_core.local import LocalSched
from sched_core.settings.home import Home

NOW = datetime.fromisoformat("2027-03-10T10:20:00+08:00").timestamp()  # a Wednesday


@pytest.fixture
def open_home(sched, hook):
    """Opens the home with these settings, at a time that stands still."""

    def open_home(at=NOW, **settings):
        sched.configure(timezone="Asia/Shanghai", default_target="local", targets={"me": "ops:group:me"}, **settings)
        return LocalSched(Home(sched.home), clock=lambda: at)

    return open_home


@pytest.fixture
def api(open_home):
    return open_home()


@pytest.fixture
def with_agent(open_home):
    return open_home(agents={"helper": {"type": "cli", "argv": ["cat"]}})
