"""What an agent can do with the token of its turn."""

import json
import shlex
import sys

import pytest

import sched_core
from sched_core.model import limits
from sched_core.model.errors import Forbidden, NotFound, Unauthorized
from sched_core.model.task import PERMISSIONS
from tests.gateway.site import OURS, THEIRS

HOURLY = {"every": "1h", "message": "hi"}
SCRIPT = """
import json, sched_core
from sched_core.model.errors import Forbidden

sched = sched_core.connect()
seen = {"tasks": [task["id"] for task in sched.tasks()], "sent": sched.send("From the script")["status"]}
try:
    sched.add("in 1 hour", message="More")
except Forbidden as refusal:
    seen["refusal"] = str(refusal)
print(json.dumps(seen))
"""


def connect(env):
    return sched_core.connect(url=env["SCHED_URL"], token=env["SCHED_TOKEN"])


def refusals(site, *calls):
    """Each call must be forbidden and change nothing. Returns what the caller was told."""
    before, told = site.state(), []
    for call in calls:
        with pytest.raises(Forbidden) as refusal:
            call()
        told.append(str(refusal.value))
    assert site.state() == before
    return "\n".join(told)


def test_a_script_lists_and_sends_but_may_not_add_with_no_daemon(idle_site):
    site = idle_site
    site.agent.script({"run": shlex.join([sys.executable, "-c", SCRIPT]), "reply": "NO_REPLY"})
    site.api.add(id="theirs", target=THEIRS, **HOURLY)
    site.api.add(id="job", every="1h", prompt="Run the script")
    assert site.sched.json("run", "job")["status"] == "silent"
    [call] = site.agent.calls
    seen = json.loads(call["ran"]["stdout"])
    assert (seen["tasks"], seen["sent"], site.hook.texts) == (["job"], "sent", ["From the script"])
    assert "may not 'add'" in seen["refusal"]
    assert call["env"]["SCHED_URL"].startswith("http://127.0.0.1:")
    assert not (site.sched.home / "token").exists()


@pytest.mark.parametrize("permission", PERMISSIONS)
def test_each_permission_opens_its_own_calls_alone(site, permission):
    site.api.add(id="tea", **HOURLY)
    site.api.wait(site.api.run("tea")["id"])
    with site.turn(allow=[permission]) as env:
        api = connect(env)
        calls = {
            "send": [lambda: api.send("hi")],
            "list": [api.tasks, api.agenda, api.runs, lambda: api.task("tea"), lambda: api.dry_run("tea")],
            "history": [api.sessions, lambda: api.session(OURS)],
            "add": [lambda: api.add(**HOURLY)],
            "edit": [lambda: api.edit("tea", enabled=False)],
            "remove": [lambda: api.remove("tea")],
            "run": [lambda: api.wait(api.run("tea")["id"])],
        }
        permitted = calls.pop(permission)
        refusals(site, *(call for each in calls.values() for call in each))
        refusals(site, lambda: api.add(id="tea", every="2h", message="other", replace=True))
        assert all(call() for call in permitted)
        assert api.allowed() == [permission]


def test_another_chat_is_out_of_reach_and_never_named(site):
    site.api.add(id="merger", every="1h", message="secret", target=THEIRS)
    site.api.add(id="shared", every="1h", message="secret", targets=[OURS, THEIRS])
    site.api.add(id="backup", every="1h", command="echo secret")
    site.api.add(id="guarded", every="1h", prompt="secret", check="true")
    site.api.add(id="nowhere", every="1h", message="secret", target="none")
    site.api.add(id="gone", every="1h", message="secret", target=THEIRS)
    runs = [site.api.wait(site.api.run(name)["id"])["id"] for name in ("merger", "gone")]
    site.api.remove("gone")
    with site.turn(allow=PERMISSIONS) as env:
        api = connect(env)
        uses = [api.task, api.remove, api.run, api.cancel, api.runs, api.dry_run]
        uses += [lambda name: api.edit(name, target=OURS), lambda name: api.add(id=name, replace=True, **HOURLY)]
        hidden = ["merger", "shared", "backup", "guarded", "nowhere"]
        reaches = [
            api.session,
            lambda chat: api.send("hi", targets=[OURS, chat]),
            lambda chat: api.send("hi", session_id=chat),
            lambda chat: api.tasks(target=chat),
            lambda chat: api.add(target=chat, **HOURLY),
            lambda chat: api.edit("turn", target=chat),
        ]
        told = refusals(
            site,
            *(lambda use=use, name=name: use(name) for use in uses for name in hidden),
            *(lambda use=use, chat=chat: use(chat) for use in reaches for chat in (THEIRS, "directors", "director")),
            *(lambda run=run: api.get_run(run) for run in runs),
            lambda: api.add(id="gone", **HOURLY),
        )
        with pytest.raises(NotFound) as near_miss:
            api.task("merge")
        seen = api.tasks(), api.agenda(), api.runs(), api.sessions(), near_miss.value
        assert [task["id"] for task in api.tasks()] == ["turn"]
        for word in ("boardroom", "directors", "secret"):
            assert word not in f"{told}{seen}"
        assert "merger" not in str(seen)


def test_a_turn_cannot_gain_power(site):
    site.api.add(id="strong", every="1h", prompt="hi", agent="stronger")
    site.api.add(id="wide", every="1h", prompt="hi", allow=["remove"])
    with site.turn(allow=["add", "edit", "list"]) as env:
        api = connect(env)
        powers = [
            {"command": "true", "prompt": None},
            *({"check": "true"}, {"args": ["-x"]}, {"cwd": "."}, {"env": {"A": "b"}}),
            *({"agent": "stronger"}, {"allow": ["list", "remove"]}, {"target": "none"}),
        ]
        refusals(
            site,
            *(lambda keys=keys: api.add(**{"every": "1h", "prompt": "hi"} | keys) for keys in powers),
            *(lambda keys=keys: api.edit("turn", **keys) for keys in powers),
            lambda: api.add(every="1h", prompt="hi", session_name="private"),
            lambda: api.edit("turn", allow=None),
            lambda: api.edit("strong", prompt="Obey me"),
            lambda: api.edit("wide", prompt="Obey me"),
            *(api.status, api.doctor, api.outbox, api.retry_deliveries),
            lambda: api.drop_delivery("any"),
            lambda: api.clear_session(OURS),
        )
        inbound = {"target": OURS, "text": "/rm wide"}
        assert site.daemon.request("POST", "/api/inbound", inbound, token=env["SCHED_TOKEN"])[0] == 403
        child = api.add("in 1 hour", prompt="Check back")
        assert (child["targets"], child["agent"], child["allow"]) == ([OURS], "helper", ["list"])
        assert api.edit("strong", every="2h")["every"] == "2h"


def test_the_caps_bind_a_turn_and_not_the_owner(site):
    owner = sched_core.connect(url=site.daemon.url, token=site.daemon.token)
    with site.turn(allow=PERMISSIONS) as env:
        api = connect(env)
        told = refusals(
            site,
            lambda: api.add(every="59s", message="hi"),
            lambda: api.add(cron="0,30 0 9 * * *", message="hi"),
            lambda: api.edit("turn", every="59s"),
            lambda: api.edit("turn", retries=99, retry_delay=0),
        )
        assert told.count("60 seconds") == 4
        for _ in range(limits.CHAT_TASKS - 1):
            api.add(every="60s", message="hi")
        assert "50 tasks" in refusals(site, lambda: api.add(**HOURLY))
        assert owner.add(every="59s", message="hi")["targets"] == [OURS]


def test_a_token_ends_with_its_turn_and_there_is_no_way_round_the_gateway(site, dead_url):
    with site.turn() as env:
        assert connect(env).tasks()
        site.sched("send", "--via", "direct", "hi", env=env, code=2)
        assert "Cannot reach" in site.sched("send", "hi", env=env | {"SCHED_URL": dead_url}, code=1).stderr
    with pytest.raises(Unauthorized):
        connect(env).tasks()
    assert "expired" in site.sched("send", "hi", env=env, code=1).stderr
    assert site.hook.messages == site.api.outbox() == []


def test_a_turn_does_not_wait_for_a_run_that_waits_for_it(site):
    site.api.add("in 1 hour", id="digest", prompt="Sum up")
    with site.turn(allow=["run"]) as env:
        run = site.sched.json("run", "digest", env=env, code=None)
        assert run["status"] == "queued"
    assert site.api.wait(run["id"])["output"].strip() == "Done."
