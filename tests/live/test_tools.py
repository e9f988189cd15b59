"""The real agent programs call sched's MCP tools, with the token of their turn."""

import json
import sys

import pytest

from tests.support.agents.model_server import ToolCall

pytestmark = pytest.mark.live


@pytest.fixture(params=["kimi", "pi"])
def agent(request, pi_folder):
    """sched hands its tools to Kimi. Pi reads them from its own settings."""
    server = {"command": sys.executable, "args": ["-m", "sched_cli", "mcp"], "exposure": "direct"}
    (pi_folder / "mcp.json").write_text(json.dumps({"mcpServers": {"sched": server}}))
    return request.param


def test_an_agent_uses_the_tools_that_its_task_allows(sched, model, agent):
    sched("add", "--id", "backup", "--every", "1h", "--command", "true")
    allow = ["--allow", "list", "--allow", "add", "--allow", "send"]
    sched("add", "--id", "job", "--every", "1h", "--agent", agent, "--prompt", "Plan the day", *allow)
    model.script(
        ToolCall("mcp__sched__list_tasks"),
        ToolCall("mcp__sched__add_task", {"id": "pills", "when": "每天早上8点", "message": "吃药"}),
        ToolCall("mcp__sched__add_task", {"id": "shell", "when": "in 1 hour", "command": "true"}),
        ToolCall("mcp__sched__send_message", {"text": "Planned."}),
        "NO_REPLY",
    )
    assert sched("run", "job")["status"] == "silent"
    offered = {name.removeprefix("mcp__sched__") for name in model.tools if name.startswith("mcp__sched__")}
    assert offered == {"list_tasks", "show_task", "add_task", "send_message"}
    assert "Plan the day" in model.tool_results
    assert "backup" not in model.tool_results
    assert "may not set 'command'" in model.tool_results
    assert {task["id"] for task in sched("ls")} == {"backup", "job", "pills"}
    assert [turn["content"] for turn in sched("session", "show", "local")["turns"]] == ["Planned."]
