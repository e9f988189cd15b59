"""What a run or a delivery means for the exit code, and the sentence that says why."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sched_core.model.errors import SchedError

if TYPE_CHECKING:
    from collections.abc import Sequence

    from sched_core.model.records import DeliveryRecord, RunRecord


class StillQueued(SchedError):
    exit_code = 75  # EX_TEMPFAIL


def check_run(run: RunRecord) -> None:
    """Raise unless the run succeeded and its result has arrived."""
    if run["status"] == "queued":  # behind the very turn that asked for it
        raise StillQueued(f"Run {run['id']} is queued and will start by itself; do not run it again.")
    if run["status"] not in ("ok", "silent"):
        raise SchedError(
            f"Run {run['id']} of task {run['task']!r} ended as {run['status']}{_because(run['error'])}; "
            f"see 'sched log --run {run['id']}'."
        )
    check_deliveries(run["deliveries"], repeating="running the task again")


def check_deliveries(deliveries: Sequence[DeliveryRecord], *, repeating: str) -> None:
    """Raise unless all were sent. `repeating` is the tempting next step that would make a second copy."""
    unsent = [delivery for delivery in deliveries if delivery["status"] != "sent"]
    if not unsent:
        return
    worst = min(unsent, key=lambda delivery: ("failed", "unknown", "queued").index(delivery["status"]))
    others = f" and {len(unsent) - 1} more" if len(unsent) > 1 else ""
    place = f"{worst['target']}{_because(worst['error'])}{others}"
    retry = f"'sched outbox retry {worst['id']}'"
    match worst["status"]:
        case "failed":
            raise SchedError(f"Could not deliver to {place}; put that right, then use {retry}.")
        case "unknown":
            raise SchedError(f"No confirmation came from {place}; if the text is not there, use {retry}.")
        case _:
            raise StillQueued(
                f"Not delivered yet to {place}; the text is kept, and a daemon, 'sched outbox retry' or the "
                f"next send to that target will deliver it, so {repeating} makes two."
            )


def _because(error: str | None) -> str:
    reason = (error or "").strip().partition("\n")[0].rstrip(".")
    return f" ({reason})" if reason else ""
