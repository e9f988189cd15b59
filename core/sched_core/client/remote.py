"""The operations over a gateway."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any, cast

from sched_core.client.http import GatewayClient, json_body
from sched_core.client.sending import post_send
from sched_core.model.delivery import SendRequest
from sched_core.model.interface import SEND_TIMEOUT, as_list
from sched_core.model.waiting import POLL_SECONDS, RunIsSettled, next_scheduled_run

if TYPE_CHECKING:
    from collections.abc import Sequence

    from sched_core.model.delivery import Attachment
    from sched_core.model.records import (
        AgendaRecord,
        DeliveryRecord,
        DryRunRecord,
        FindingRecord,
        PreviewRecord,
        RunRecord,
        SendRecord,
        SessionRecord,
        StatusRecord,
        TaskRecord,
    )
    from sched_core.model.task import Permission

_TURN_PATIENCE_SECONDS = 2


class RemoteSched:
    """A `Sched`; the methods are explained there."""

    def __init__(self, gateway: GatewayClient, *, is_turn: bool = False) -> None:
        self._gateway = gateway
        self._is_turn = is_turn

    def add(self, /, when: str | None = None, *, replace: bool = False, **keys: object) -> TaskRecord:
        body = json_body(keys if when is None else {"when": when, **keys})
        return cast("TaskRecord", self._gateway.call("POST", "cron", query={"replace": replace}, body=body))

    def tasks(
        self,
        *,
        target: str | None = None,
        status: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[TaskRecord]:
        return list(self._get("cron", target=target, status=status, limit=limit, offset=offset)["jobs"])

    def task(self, task_id: str) -> TaskRecord:
        return cast("TaskRecord", self._get("cron", task_id))

    def edit(self, task_id: str, /, **keys: object) -> TaskRecord:
        return cast("TaskRecord", self._gateway.call("PATCH", "cron", task_id, body=json_body(keys)))

    def remove(self, task_id: str) -> TaskRecord:
        return cast("TaskRecord", self._gateway.call("DELETE", "cron", task_id))

    def run(self, task_id: str) -> RunRecord:
        return cast("RunRecord", self._gateway.call("POST", "cron", task_id, "run"))

    def dry_run(self, task_id: str) -> DryRunRecord:
        return cast("DryRunRecord", self._get("cron", task_id, "dry-run"))

    def cancel(self, task_id: str) -> RunRecord:
        return cast("RunRecord", self._gateway.call("POST", "cron", task_id, "cancel"))

    def wait(self, run_id: int) -> RunRecord:
        is_settled, deadline = RunIsSettled(), time.monotonic() + _TURN_PATIENCE_SECONDS
        while not is_settled(run := self.get_run(run_id)):
            if self._is_turn and run["status"] == "queued" and time.monotonic() > deadline:
                break
            time.sleep(2 * POLL_SECONDS)
        return run

    def wait_for_task(self, task_id: str) -> RunRecord:
        return self.wait(next_scheduled_run(self, task_id))

    def runs(self, task_id: str | None = None, *, limit: int = 20) -> list[RunRecord]:
        return list(self._get(*(() if task_id is None else ("cron", task_id)), "runs", limit=limit)["runs"])

    def get_run(self, run_id: int, *, full: bool = False) -> RunRecord:
        return cast("RunRecord", self._get("runs", run_id, full=full))

    def preview(self, when: str, *, start: str | None = None, tz: str | None = None, count: int = 5) -> PreviewRecord:
        return cast("PreviewRecord", self._get("next", when=when, tz=tz, count=count, **{"from": start}))

    def agenda(self, *, start: str | None = None, tz: str | None = None, count: int = 20) -> list[AgendaRecord]:
        return list(self._get("agenda", tz=tz, count=count, **{"from": start})["agenda"])

    def send(
        self,
        text: str,
        *,
        targets: Sequence[str] = (),
        key: str | None = None,
        markdown: bool = False,
        attachments: Sequence[Attachment] = (),
        session_id: str | None = None,
        timeout: float = SEND_TIMEOUT,
    ) -> SendRecord:
        request = SendRequest(text, as_list(targets), key, markdown, attachments, session_id, timeout)
        return post_send(self._gateway, request)

    def outbox(self, *, status: str | None = None, limit: int = 100) -> list[DeliveryRecord]:
        return list(self._get("outbox", status=status, limit=limit)["deliveries"])

    def retry_deliveries(self, ids: Sequence[str] = ()) -> list[DeliveryRecord]:
        return list(self._gateway.call("POST", "outbox", "retry", body=json_body({"ids": as_list(ids)}))["deliveries"])

    def drop_delivery(self, delivery_id: str) -> DeliveryRecord:
        return cast("DeliveryRecord", self._gateway.call("DELETE", "deliveries", delivery_id))

    def sessions(self) -> list[SessionRecord]:
        return list(self._get("sessions")["sessions"])

    def session(self, session_id: str) -> SessionRecord:
        return cast("SessionRecord", self._get("sessions", session_id))

    def clear_session(self, session_id: str) -> SessionRecord:
        return cast("SessionRecord", self._gateway.call("DELETE", "sessions", session_id))

    def allowed(self) -> list[Permission]:
        return list(self._get("access")["allow"])

    def status(self) -> StatusRecord:
        return cast("StatusRecord", self._get("status"))

    def doctor(self) -> list[FindingRecord]:
        return list(self._get("doctor")["findings"])

    def _get(self, *segments: object, **query: object) -> Any:
        return self._gateway.call("GET", *segments, query=query)
