"""At most so many requests in any stretch of time."""

from collections import deque

# Requests do not arrive as evenly as they leave.
_MARGIN_SECONDS = 0.2


class Quota:
    def __init__(self, count: int, seconds: float) -> None:
        self._turns: deque[float] = deque(maxlen=count)
        self._seconds = seconds + _MARGIN_SECONDS

    def wait(self, now: float) -> float:
        """Seconds until the next free turn."""
        if len(self._turns) != self._turns.maxlen:
            return 0
        return max(0, self._turns[0] + self._seconds - now)

    def take(self, now: float) -> float:
        """Book the next free turn, and give the seconds until it."""
        wait = self.wait(now)
        self._turns.append(now + wait)
        return wait
