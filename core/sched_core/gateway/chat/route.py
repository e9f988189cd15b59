"""The route by which any bot hands over a message."""

from dataclasses import replace

from pydantic import Field, StrictInt

from sched_core.channels.incoming import Incoming
from sched_core.channels.registry import resolve_target
from sched_core.gateway.routing import Call, route
from sched_core.model.errors import BadInput
from sched_core.model.records import InboundRecord
from sched_core.model.validation import Strict
from sched_core.operations.checks import check_name


class InboundBody(Strict):
    target: str
    text: str
    sender: str | StrictInt | None = None
    message_id: str | StrictInt | None = Field(default=None, description="Each is handled once in its chat.")
    addressed: bool = Field(default=True, description="False for a message that was not meant for the bot.")
    quoted: str | None = Field(default=None, description="The text that this message replies to.")


@route("POST", "/api/inbound", InboundRecord, body=InboundBody, code=202)
def take_message(call: Call) -> InboundRecord:
    """Hand over a message that someone wrote in a chat. Any answer goes to that chat."""
    from sched_core.gateway.chat.reception import Rules, receive

    call.context.access.require_owner()
    body: InboundBody = call.body
    workspace = call.context.workspace
    target = resolve_target(body.target, workspace.settings)
    if not body.text.strip():
        raise BadInput("The text is empty; give what the person wrote.")
    sender, message_id = _id("sender", body.sender), _id("message_id", body.message_id)
    rules = Rules.of(target, workspace.settings)
    if rules.members and not sender:
        raise BadInput(f"The channel of {target} has an 'allow_from' list; give the message's 'sender'.")
    message = Incoming(target, body.text.strip(), sender, sender, message_id, body.addressed, body.quoted)
    return receive(workspace, message, replace(rules, records_members=True)) or {"status": "ignored"}


def _id(name: str, value: str | int | None) -> str:
    if value is None:
        return ""
    check_name(name, str(value))
    return str(value)
