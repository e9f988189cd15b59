"""The queries, bodies and replies of the routes, apart from tasks and the records themselves."""

from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from sched_core.model.duration import DAY
from sched_core.model.interface import SEND_TIMEOUT
from sched_core.model.records import (
    AgendaRecord,
    DeliveryRecord,
    FindingRecord,
    RunRecord,
    SessionRecord,
    TaskRecord,
)
from sched_core.model.task import Permission
from sched_core.model.validation import Strict
from sched_core.operations.checks import MOST_RECORDS, MOST_TIMES

Count = Annotated[int, Field(ge=0, le=MOST_RECORDS)]
Times = Annotated[int, Field(ge=1, le=MOST_TIMES)]


class Nothing(Strict):
    pass


class SendBody(Strict):
    """As multipart/form-data, every part that has a file name is an attachment."""

    text: str = Field(default="", examples=["The build is green"])
    target: str | None = None
    targets: list[str] = Field(default_factory=list)
    key: str | None = None
    markdown: bool = False
    timeout: float = Field(default=SEND_TIMEOUT, ge=0, le=DAY)
    session_id: str | None = None


class TasksQuery(Strict):
    target: str | None = None
    status: Literal["pending", "running", "paused", "completed", "failed", "invalid", "open"] | None = None
    limit: Count | None = None
    offset: Count = 0


class AddQuery(Strict):
    replace: bool = False


class RunsQuery(Strict):
    limit: Count = 20


class RunQuery(Strict):
    full: bool = False


class AgendaQuery(Strict):
    start: str | None = Field(default=None, alias="from")
    tz: str | None = None
    count: Times = 20


class NextQuery(AgendaQuery):
    when: str = Field(examples=["every weekday at 9am", "0 9 * * 1-5"])
    count: Times = 5


class OutboxQuery(Strict):
    status: Literal["queued", "sent", "failed", "unknown", "all"] | None = None
    limit: Count = 100


class LimitQuery(Strict):
    limit: Count = MOST_RECORDS


class RetryBody(Strict):
    ids: list[str] = Field(default_factory=list, description="None: all that are undelivered.")
    timeout: float = Field(default=SEND_TIMEOUT, ge=0, le=DAY)


class Error(TypedDict):
    error: str


class Health(TypedDict):
    status: Literal["ok"]
    version: str


class Allowed(TypedDict):
    allow: list[Permission]


class Jobs(TypedDict):
    jobs: list[TaskRecord]


class Runs(TypedDict):
    runs: list[RunRecord]


class Agenda(TypedDict):
    agenda: list[AgendaRecord]


class Deliveries(TypedDict):
    deliveries: list[DeliveryRecord]


class Sessions(TypedDict):
    sessions: list[SessionRecord]


class Findings(TypedDict):
    findings: list[FindingRecord]
