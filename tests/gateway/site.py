"""A home with a webhook channel and a scripted agent."""

from contextlib import contextmanager

from tests.support.agents.scripted import CliAgent
from tests.support.command import Command
from tests.support.services.base import Fail, Refuse
from tests.support.services.webhook import WebhookService
from tests.support.waiting import until

OURS, THEIRS = "ops:group:ours", "ops:group:boardroom"
REFUSING, DOWN = "ops:group:refusing", "ops:group:down"


class Site:
    def __init__(self, folder):
        self.folder = folder
        self.sched = Command(folder)
        self.agent = CliAgent(folder / "agent")
        self.daemon = None

    def __enter__(self):
        self.hook = WebhookService().__enter__()
        self._reset()
        self.sched.configure(
            timezone="UTC",
            default_target=OURS,
            default_agent="helper",
            targets={"directors": THEIRS},
            channels={"ops": self.hook.table()},
            agents={"helper": self.agent.table, "stronger": self.agent.table},
        )
        return self

    def __exit__(self, *_):
        self.sched.close()
        self.hook.__exit__()

    @property
    def api(self):
        return self.sched.api

    @property
    def remote(self):
        """The variables that send a command to the daemon, and away from its home."""
        elsewhere = str(self.folder / "elsewhere")
        return {"SCHED_URL": self.daemon.url, "SCHED_TOKEN": self.daemon.token, "SCHED_HOME": elsewhere}

    def state(self):
        return self.api.tasks(), self.api.runs(), self.api.outbox(status="all"), self.api.sessions()

    @contextmanager
    def turn(self, **keys):
        """Holds an agent's turn open, and gives the variables that the agent has."""
        earlier = len(self.agent.calls)
        release = self.folder / f"release-{earlier}"
        self.agent.script({"wait_for": str(release), "reply": "NO_REPLY"}, "Done.")
        self.api.add(id="turn", every="1h", prompt="Look around", **keys)
        run = self.api.run("turn")
        try:
            [call] = until(lambda: self.agent.calls[earlier:], describe=lambda: self.daemon.log)
            yield {name: value for name, value in call["env"].items() if name.startswith("SCHED_")}
        finally:
            release.touch()
            self.api.wait(run["id"])

    def empty(self):
        for task in self.api.tasks():
            self.api.remove(task["id"])
        for delivery in self.api.outbox():
            self.api.drop_delivery(delivery["id"])
        for session in self.api.sessions():
            self.api.clear_session(session["session_id"])
        self._reset()

    def _reset(self):
        self.hook.messages.clear()
        self.hook.rule = lambda message: {REFUSING: Refuse(), DOWN: Fail(503)}.get(message.chat)
        self.agent.script("Done.")
