"""The files that scripts/generate.py writes."""

import runpy
from pathlib import Path

GENERATE = Path(__file__).parents[2] / "scripts/generate.py"


def test_completions_and_the_command_reference_are_current():
    files = runpy.run_path(str(GENERATE))["generated_files"]()
    stale = [path.name for path, text in files.items() if path.read_text(encoding="utf-8") != text]
    assert len(files) == 4
    assert not stale, "run: python scripts/generate.py"
