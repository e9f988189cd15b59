import psutil
import pytest

from tests.support.agents.model_server import Error, Hang, ToolCall

pytestmark = pytest.mark.live
both_agents = pytest.mark.parametrize("agent", ["pi", "kimi"])


def add(sched, agent, prompt="Check the build"):
    sched("add", "--id", "job", "--every", "1h", "--agent", agent, "--retries", "0", f"--prompt={prompt}")


@both_agents
def test_a_daemon_fires_a_turn_and_delivers_its_reply(sched, model, agent):
    model.script("The build is green.")
    with sched.daemon():
        sched("add", "in 2 seconds", "--id", "job", "--agent", agent, "--prompt", "Check the build")
        [run] = sched.wait_until(
            lambda: [
                run
                for run in sched("log", "job")
                if run["finished_at"] and all(sent["status"] != "queued" for sent in run["deliveries"])
            ]
        )
    assert (run["status"], run["output"]) == ("ok", "The build is green.")
    assert [delivery["status"] for delivery in run["deliveries"]] == ["sent"]
    assert "Check the build" in model.prompts[0]


@both_agents
def test_history_reaches_the_model_and_an_idle_beat_leaves_none(sched, model, agent):
    add(sched, agent, "/status @bob -x")
    model.script("Two tests fail.")
    assert sched("run", "job")["status"] == "ok"
    before = sched("session", "show", "local")
    model.script("**HEARTBEAT_OK**")
    run = sched("run", "job")
    assert (run["status"], run["deliveries"]) == ("silent", [])
    assert "/status @bob -x" in model.prompts[0]
    assert "Two tests fail." in model.prompts[-1]
    assert sched("session", "show", "local") == before


@pytest.mark.parametrize(
    ("agent", "step", "cause"),
    [
        ("pi", Error(401, "Key revoked"), "Key revoked"),
        ("pi", "", "empty reply"),
        ("kimi", Error(401, "Key revoked"), "no working login"),
        ("kimi", Error(400), "empty reply"),
    ],
)
def test_a_models_failure_fails_the_run(sched, model, agent, step, cause):
    add(sched, agent)
    model.script(step)
    run = sched("run", "job", code=1)
    assert run["status"] == "failed"
    assert cause in run["error"]


@both_agents
def test_cancelling_a_hung_turn_leaves_no_process(sched, model, agent, tmp_path):
    work = tmp_path / "work"
    work.mkdir()
    model.script(Hang())
    with sched.daemon():
        sched("add", "in 2 seconds", "--id", "job", "--agent", agent, "--prompt", "Wait", "--cwd", work)
        sched.wait_until(lambda: model.requests)
        assert sched("cancel", "job")["status"] == "cancelled"
    assert not [process for process in psutil.process_iter(["cwd"]) if process.info["cwd"] == str(work)]


@pytest.mark.parametrize(
    ("agent", "table", "tool", "runs"),
    [
        ("pi", {}, "bash", True),
        ("pi", {"tools": False}, "bash", False),
        ("kimi", {}, "Bash", False),
        ("kimi", {"permissions": "allow"}, "Bash", True),
    ],
)
def test_a_shell_tool_runs_only_when_the_settings_let_it(sched, model, tmp_path, agent, table, tool, runs):
    sched.configure(agents={agent: table})
    add(sched, agent)
    model.script(ToolCall(tool, {"command": "touch ran"}, text="Let me check."), "Done.")
    assert sched("run", "job")["output"] == "Done."
    assert (tmp_path / "ran").exists() == runs
