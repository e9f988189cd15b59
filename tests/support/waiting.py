"""Waiting on a condition, with a deadline that only a real failure reaches."""

import time


def until(condition, timeout=30, describe=lambda: ""):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not true after {timeout} s\n{describe()}"
        time.sleep(0.03)
    return value
