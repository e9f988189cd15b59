"""The one error family. Each message is a sentence that names the rejected value and the next step."""

from collections.abc import Iterable


class SchedError(Exception):
    """A fault: the input was fine, but the work could not be done."""

    exit_code = 1
    http_status = 500


class Unavailable(SchedError):
    """The database or the gateway cannot be used just now. The same call may work later."""

    http_status = 503


class Unauthorized(SchedError):
    http_status = 401


class BadInput(SchedError):
    exit_code = 2
    http_status = 400


class Forbidden(BadInput):
    http_status = 403


class NotFound(BadInput):
    http_status = 404


class Conflict(BadInput):
    http_status = 409


class TooLarge(BadInput):
    http_status = 413


class MissingExtra(SchedError):
    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(f"{feature} needs the '{extra}' extra: in sched's folder, run pip install '.[{extra}]'.")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """` (did you mean 'x'?)` for the nearest choice, or nothing when none is near."""
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in choices}
    near = get_close_matches(word.lower(), by_lower, n=1)
    return f" (did you mean {by_lower[near[0]]!r}?)" if near else ""


def quoted(value: object) -> str:
    """A rejected value as it goes into a message: quoted, on one line and short."""
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:76]}...{text[-1]}"
