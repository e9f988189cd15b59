"""pydantic's verdict as one plain sentence, for flags, REST, files and settings alike."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from sched_core.model.errors import BadInput, did_you_mean, quoted

Model = TypeVar("Model", bound=BaseModel)


class Strict(BaseModel):
    """A frozen model that refuses unknown keys, and is built only when first used."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)


def validate(model: type[Model], data: object, *, prefix: str = "", secret: bool = False) -> Model:
    """`prefix` is where these keys sit, like `gateway.`. With `secret`, no value is quoted."""
    try:
        return model.model_validate(data)
    except ValidationError as invalid:
        error = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
    if not error["loc"]:
        subject = prefix.rstrip(".") or "The input"
        raise BadInput(f"{subject} must be a table of keys and values.")
    key = str(error["loc"][0])
    if error["type"] == "extra_forbidden":
        raise unknown_key(key, (field.alias or name for name, field in model.model_fields.items()), prefix)
    if error["type"] == "missing":
        raise BadInput(f"The key {prefix + key!r} is missing; add it.")
    value = "" if secret else f" {quoted(error['input'])}"
    reason = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    raise BadInput(f"Bad value{value} for {prefix + key!r}: {reason[0].lower()}{reason[1:]}.")


def unknown_key(key: str, known: Iterable[str], prefix: str = "") -> BadInput:
    return BadInput(f"Unknown key {quoted(prefix + key)}{did_you_mean(key, known)}; correct or remove it.")


Value = TypeVar("Value")


def read_key(key: str, read: Callable[[], Value]) -> Value:
    """Call `read`, and name `key` in its refusal."""
    try:
        return read()
    except BadInput as refusal:
        raise type(refusal)(f"{key}: {refusal}") from None
