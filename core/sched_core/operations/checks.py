"""Checks on the plain arguments that several operations share."""

from collections.abc import Sequence

from sched_core.model.errors import BadInput, did_you_mean, quoted

MOST_RECORDS = 1_000_000_000
MOST_TIMES = 1000


def check_choice(name: str, value: str | None, choices: Sequence[str]) -> None:
    if value is not None and value not in choices:
        raise BadInput(f"Unknown {name} {quoted(value)}{did_you_mean(value, choices)}; use {', '.join(choices)}.")


def check_range(name: str, value: float | None, low: int = 0, high: int = MOST_RECORDS) -> None:
    if value is not None and not low <= value <= high:
        raise BadInput(f"Bad {name} {quoted(value)}; use a number from {low} to {high:,}.")


def check_name(name: str, value: str | None) -> None:
    if value is not None and not (0 < len(value) <= 500 and value.isprintable()):
        raise BadInput(f"Bad {name} {quoted(value)}; use 1 to 500 printable characters.")
