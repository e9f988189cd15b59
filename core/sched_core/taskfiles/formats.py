"""Reading and changing a task file, whatever its format."""

from pathlib import Path

from sched_core.taskfiles.document import naming
from sched_core.taskfiles.entry import TaskFile
from sched_core.taskfiles.parsing import load_text, parse_document


def read_task_file(path: Path) -> TaskFile:
    """Takes no lock and creates nothing."""
    text = load_text(path)
    with naming(path):
        return parse_document(path, text).read()
