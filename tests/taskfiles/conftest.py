import shutil
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def sample(tmp_path):
    """Copies a sample into a folder whose name has a space, and gives its path."""
    folder = tmp_path / "my tasks"
    folder.mkdir()
    return lambda name: Path(shutil.copy(SAMPLES / name, folder))
