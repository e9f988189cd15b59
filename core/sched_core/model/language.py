"""The two languages that sched speaks."""

import os
import re
from typing import Literal

Language = Literal["en", "zh"]


def language_of(text: str) -> Language:
    """The language in which to answer this text."""
    return "zh" if re.search("[\u4e00-\u9fff]", text) else "en"


def locale_language() -> Language:
    names = (os.environ.get(variable) for variable in ("LC_ALL", "LC_MESSAGES", "LANG"))
    return "zh" if next(filter(None, names), "").startswith("zh") else "en"
