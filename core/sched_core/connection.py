"""Choosing between this machine's home and a gateway. Imports only what the choice needs."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Literal

from sched_core.model.delivery import SendRequest
from sched_core.model.errors import BadInput, Forbidden, Unavailable
from sched_core.model.language import Language, locale_language
from sched_core.settings.home import Home

if TYPE_CHECKING:
    from pathlib import Path

    from sched_core.client.http import GatewayClient
    from sched_core.local import LocalSched
    from sched_core.model.interface import Sched
    from sched_core.model.records import SendRecord

_TURN_VARIABLES = ("SCHED_URL", "SCHED_TOKEN", "SCHED_RUN")


def connect(
    *,
    home: str | Path | None = None,
    url: str | None = None,
    token: str | None = None,
    file: Path | None = None,
    language: Language | None = None,
) -> Sched:
    """The operations: over the gateway at `url` or `SCHED_URL`, else on the local home.

    `token` defaults to `SCHED_TOKEN`. With `file`, they act on that task file in place of the store.
    """
    url = url or os.environ.get("SCHED_URL")
    if not url:
        return connect_locally(home=home, file=file, language=language)
    if file:
        raise BadInput("A task file cannot be used over a gateway; leave out -f, or --url and SCHED_URL.")
    from sched_core.client.remote import RemoteSched

    return RemoteSched(_gateway(url, token, language or locale_language()), is_turn=is_agent_turn())


def connect_locally(
    *, home: str | Path | None = None, file: Path | None = None, language: Language | None = None
) -> LocalSched:
    from sched_core.local import LocalSched

    return LocalSched(local_home(home), file, language or locale_language())


def local_home(path: str | Path | None) -> Home:
    """For what a gateway does not offer: settings, task files and the service."""
    if os.environ.get("SCHED_URL"):
        raise BadInput("This works on this machine only, but SCHED_URL names a gateway.")
    return Home(path)


def send(
    request: SendRequest,
    *,
    via: Literal["auto", "gateway", "direct"],
    home: str | Path | None = None,
    url: str | None = None,
) -> SendRecord:
    """Through a gateway when there is one, else from this process; never both ways for one text."""
    from sched_core.client.http import Unreachable
    from sched_core.client.sending import home_gateway, post_send, send_at_home

    own_home = Home(home)

    def send_directly(request: SendRequest) -> SendRecord:
        from sched_core.local import LocalSched

        return LocalSched(own_home).send_directly(request)

    url = url or os.environ.get("SCHED_URL")
    if via == "direct":
        if is_agent_turn():  # it must not get round its limits
            raise Forbidden("An agent's turn may send only through the gateway; leave out --via.")
        return send_directly(request)
    if url:
        try:
            return post_send(_gateway(url, None, "en"), request)
        except Unreachable as unreachable:
            if via == "gateway" or is_agent_turn():
                raise
            try:
                return send_directly(request)
            except BadInput:  # its channel is not configured here
                raise unreachable from None
    if via == "auto":
        return send_at_home(own_home, request, send_directly)
    if gateway := home_gateway(own_home):
        return post_send(gateway, request)
    raise Unavailable("No daemon is running for this home; start one with 'sched daemon', or leave out --via.")


def is_agent_turn() -> bool:
    return all(map(os.environ.get, _TURN_VARIABLES))


def _gateway(url: str, token: str | None, language: Language) -> GatewayClient:
    from sched_core.client.http import GatewayClient

    return GatewayClient(url, token or os.environ.get("SCHED_TOKEN"), language)
