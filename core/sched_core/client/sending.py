"""`send` by way of a gateway."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import TYPE_CHECKING

from sched_core.client.http import GatewayClient, ReplyLost, Unreachable, json_body, multipart_body
from sched_core.model import limits
from sched_core.model.duration import DAY

if TYPE_CHECKING:
    from collections.abc import Callable

    from sched_core.model.delivery import SendRequest
    from sched_core.model.records import SendRecord
    from sched_core.settings.home import Home

_REPLY_MARGIN_SECONDS = 10
_ROOMY_JSON_CHARACTERS = limits.JSON_BODY_BYTES // 8  # an escaped character takes up to six bytes


def post_send(gateway: GatewayClient, request: SendRequest) -> SendRecord:
    limits.check_text("The text", request.text)
    given = {
        "text": request.text,
        "key": request.key,
        "session_id": request.session_id,
        "timeout": request.timeout,
    }
    fields = {name: value for name, value in given.items() if value is not None} | {"markdown": request.markdown}
    if request.attachments or len(request.text) > _ROOMY_JSON_CHARACTERS:
        pairs = [(name, str(value)) for name, value in fields.items()] + [("targets", each) for each in request.targets]
        body = multipart_body(pairs, request.attachments)
    else:
        body = json_body({**fields, "targets": list(request.targets)})
    patience = min(max(0, request.timeout), DAY) + _REPLY_MARGIN_SECONDS
    sent: SendRecord = gateway.call("POST", "send", body=body, patience=patience)
    return sent


def home_gateway(home: Home, language: str = "en") -> GatewayClient | None:
    address = home.gateway_address()
    return GatewayClient(address.url, address.token, language) if address else None


def send_at_home(home: Home, request: SendRequest, send_directly: Callable[[SendRequest], SendRecord]) -> SendRecord:
    """Through the home's daemon if it has one, else directly."""
    if gateway := home_gateway(home):
        # Both ways lead to the same outbox, which holds a text only once under one key.
        request = replace(request, key=request.key or os.urandom(16).hex()) if request.key != "" else request
        try:
            return post_send(gateway, request)
        except Unreachable:
            pass
        except ReplyLost:  # it may be on its way, so only make sure that it is kept
            return {**send_directly(replace(request, timeout=0)), "via": "gateway"}
    return send_directly(request)
