"""`make demo`, less its set-up."""

import subprocess
from pathlib import Path

DEMO = Path(__file__).parents[2] / "scripts/demo.sh"


def test_the_reminder_arrives_and_nothing_is_left(sched, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    env = sched.env | {"TMPDIR": str(scratch)}
    result = subprocess.run(["sh", DEMO], env=env, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, "")
    assert "[local] The tea is ready" in result.stdout
    assert not any(scratch.iterdir())
