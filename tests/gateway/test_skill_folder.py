import re
import shlex
import subprocess
import sys
from pathlib import Path

from sched_cli.main import run


def test_every_example_in_the_skill_works(idle_site, monkeypatch):
    lesson, script = map(Path, idle_site.sched.json("skill", "skills/sched")["files"])
    text = lesson.read_text("utf-8")
    assert re.match(r"---\nname: sched\ndescription: [^\n:]+\n---\n", text)
    monkeypatch.chdir(script.parent)
    commands = re.findall(r"\| `sched (.+)` \|", text)
    assert len(commands) > 10
    for command in commands:
        assert run(shlex.split(command)) == 0, command
    examples = ["from scheduler import TaskScheduler", *re.findall(r"```python\n(.*?)```", text, re.DOTALL)]
    subprocess.run([sys.executable, "-c", "\n".join(examples)], env=idle_site.sched.env, check=True)


def test_repeating_is_harmless_and_a_users_file_is_kept(tmp_path, capsys):
    lesson, script = tmp_path / "SKILL.md", tmp_path / "scheduler.py"
    script.write_text("mine")
    assert run(["skill", str(tmp_path)]) == run(["skill", str(script)]) == 2
    assert "--replace" in capsys.readouterr().err
    assert (script.read_text(), lesson.exists()) == ("mine", False)
    assert run(["skill", str(tmp_path), "--replace"]) == run(["skill", str(tmp_path)]) == 0
    assert "sched_core.skill" in script.read_text()
