"""What was understood from some typed words."""

from dataclasses import dataclass

from sched_core.model.schedule import Schedule


@dataclass(frozen=True, slots=True)
class Reading:
    # A repetition that names a zone is in that zone. An interval has a start only if the words fix its grid.
    schedule: Schedule
    text: str = ""  # the rest as typed, less the framing
    reminder: bool = False  # it had reminder wording
    notes: tuple[str, ...] = ()  # what was assumed, in the sentence's language
