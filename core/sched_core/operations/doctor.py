"""What is misconfigured, as this process sees it, and the fix."""

from sched_core.model.records import FindingRecord
from sched_core.operations.context import Context
from sched_core.operations.status import status


def doctor(context: Context, *, is_turning: bool) -> list[FindingRecord]:
    if status(context, is_turning=is_turning)["running"]:
        return [FindingRecord(check="daemon", level="ok", detail="The daemon is running.", fix=None)]
    fix = "Start one with 'sched daemon' or 'sched service install'."
    return [FindingRecord(check="daemon", level="problem", detail="No daemon is running.", fix=fix)]
