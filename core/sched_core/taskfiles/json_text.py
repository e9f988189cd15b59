"""JSON as other programs and people write it: reading it with care, and saving it in the same style."""

import json
import re
from collections import Counter
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from sched_core.model.errors import BadInput, quoted
from sched_core.model.limits import LONGEST_DURATION_SECONDS
from sched_core.taskfiles.document import without_none

# As seconds this is the year 5138, and as milliseconds 1973.
LAST_UNIX_SECOND = 10**11


class Record(BaseModel):
    """An object in another program's file. That program may add keys, so unknown ones are no error."""

    model_config = ConfigDict(
        extra="allow", frozen=True, defer_build=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _plainly(cls, data: object) -> object:
        """A null is an absent key, and the id 42.0 is 42."""
        if not isinstance(data, dict):
            return data
        return {
            key: int(value) if isinstance(value, float) and value.is_integer() else value
            for key, value in without_none(data).items()
        }

    @property
    def other_keys(self) -> dict[str, Any]:
        return self.model_extra or {}


def _not_a_switch(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it should be a number")
    return value


def _not_milliseconds(value: float) -> float:
    if value >= LAST_UNIX_SECOND:
        raise ValueError("it looks like milliseconds, so divide it by 1000 to get Unix seconds")
    return value


def _not_blank(value: str) -> str:
    if not value.strip():
        raise ValueError("it should not be empty")
    return value


Number = Annotated[float, BeforeValidator(_not_a_switch)]
Seconds = Annotated[float, Field(gt=0, le=LONGEST_DURATION_SECONDS), BeforeValidator(_not_a_switch)]
UnixTime = Annotated[float, Field(gt=0), BeforeValidator(_not_a_switch), AfterValidator(_not_milliseconds)]
Text = Annotated[str, AfterValidator(_not_blank)]


def plain_number(value: float) -> float:
    """300 for 300.0, as a person would write it."""
    return int(value) if value == int(value) else value


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_duplicates)
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at")
        raise BadInput(f"Invalid JSON at line {error.lineno}, column {error.colno} ({reason}); correct it.") from None
    except (ValueError, RecursionError):
        raise BadInput("The JSON is nested too deeply or has an endless number; correct it.") from None


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Python would keep the last of two equal keys, and the next save would lose the first."""
    table = dict(pairs)
    if len(table) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        where = f" in task {quoted(table['id'])}" if "id" in table else ""
        raise BadInput(f"Duplicate key {quoted(key)}{where}; rename or remove one.")
    return table


def dump_json(data: object, *, like: str) -> str:
    """`data` with the indentation and the final newline of the text that it came from."""
    indent = re.search(r"\n([ \t]+)", like.strip())
    text = json.dumps(data, ensure_ascii=False, indent=indent[1] if indent else 2)
    return text + "\n" if like.endswith("\n") else text
