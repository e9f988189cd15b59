"""Driving a courier from plain test code."""

import asyncio
import secrets

from sched_core.channels.courier import Courier
from sched_core.channels.outcomes import Sent
from sched_core.channels.registry import check_channels, resolve_target
from sched_core.model.delivery import Delivery
from sched_core.settings.config import parse_settings


def settings_with(**tables):
    settings = parse_settings({"channels": tables})
    check_channels(settings)
    return settings


def with_courier(table, work):
    """Await `work(courier)`, where the channel `chat` has this table."""

    async def main():
        async with Courier(settings_with(chat=table)) as courier:
            return await work(courier)

    return asyncio.run(main())


def delivery(target, text="hello", **fields):
    return Delivery(fields.pop("id", secrets.token_hex(8)), target, text, **fields)


async def deliver(courier, item):
    """One attempt at each part, up to the first that is not sent. Gives the last outcome."""
    for index, part in enumerate(courier.split(item)):
        outcome = await courier.send(item, part, index)
        if outcome != Sent():
            break
    return outcome


def send_by(table, target="chat", text="hello", **fields):
    item = delivery(resolve_target(target, settings_with(chat=table)), text, **fields)
    return with_courier(table, lambda courier: deliver(courier, item))


def send(service, text="hello", *, to=None, keys=None, **fields):
    return send_by(service.table(rate=0, **keys or {}), to or service.target("chat"), text, **fields)
