"""What every operation is given, and how a request finds the function that performs it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import reduce
from importlib import import_module
from operator import iadd
from typing import Any, Generic, TypeVar

from sched_core.engine.ledger import Ledger, open_ledger
from sched_core.engine.workspace import Focus, Workspace
from sched_core.interface.request import Reply, Request
from sched_core.interface.sched import Operations
from sched_core.operations.access import Access
from sched_core.store.database import Transaction

Asked = TypeVar("Asked", bound=Request[Any])


@dataclass(frozen=True, slots=True)
class Context(Operations):
    """Who is calling, on what, and when. Its methods are the operations as that caller, and do not wait."""

    workspace: Workspace
    access: Access = field(default_factory=Access)
    file: str | None = None  # the task file to act on, in place of the store
    folder: str | None = None  # where the caller is, when it is on this machine
    is_daemon_turning: Callable[[], bool] = lambda: True
    ledger: Ledger | None = None  # an open transaction that everything joins, to commit with it or not at all
    as_of: float | None = None  # stands in for the present, for words that were written earlier
    goes_on: bool = False  # its changes join the caller's last, so that one `undo` takes them all back

    def call(self, request: Request[Reply]) -> Reply:
        reply = perform(self, request)
        return reply.look() if isinstance(reply, Pending | Parts) else reply

    def now(self) -> float:
        with self.read() as tx:
            return self.as_of or tx.now

    def read(self) -> AbstractContextManager[Transaction]:
        return nullcontext(self.ledger.tx) if self.ledger else self.workspace.database.read()

    @contextmanager
    def write(self) -> Iterator[Ledger]:
        """A refusal takes back what the block has written, and no more."""
        if self.ledger:
            with self.ledger.tx.savepoint():
                yield (ledger := Ledger(self.ledger.tx, self.workspace.settings))
            self.ledger.deliveries += ledger.deliveries
            self.ledger.turns += ledger.turns
            self.ledger.events += ledger.events
        else:
            with open_ledger(self.workspace.database, self.workspace.settings) as ledger:
                yield ledger
            self.workspace.wake()

    def within(self, ledger: Ledger) -> "Context":
        return replace(self, ledger=ledger)


@dataclass(frozen=True, slots=True)
class Pending(Generic[Reply]):
    """Work that is safely queued. Each door waits in its own way: `look` until `is_done` or the timeout."""

    look: Callable[[], Reply]
    is_done: Callable[[Reply], bool]
    timeout: float | None
    focus: Focus  # what an engine must take on to bring it about
    source: str | None = None  # the task file that a daemon must be following to do so
    wakes_agent: bool = False  # then a gateway is needed too, for the agent to call


class Parts(Generic[Reply]):
    """A list that may be too long to hold, as one shorter list or more. A door passes each on as it comes."""

    def __init__(self, each: Iterator[Reply]) -> None:
        self.each = each

    def look(self) -> Reply:
        return reduce(iadd, self.each)


Handler = Callable[[Context, Asked], Reply | Pending[Reply] | Parts[Reply]]

_HANDLERS: dict[type, Handler[Any, Any]] = {}


def performs(kind: type[Request[Reply]]) -> Callable[[Handler[Asked, Reply]], Handler[Asked, Reply]]:
    def register(handler: Handler[Asked, Reply]) -> Handler[Asked, Reply]:
        _HANDLERS[kind] = handler
        return handler

    return register


def handler_of(kind: type[Request[Reply]]) -> Handler[Any, Reply]:
    """Loads the operations of this one noun."""
    if kind not in _HANDLERS:
        import_module(kind.__module__.replace(".interface.", ".operations."))
    return _HANDLERS[kind]


def perform(context: Context, request: Request[Reply]) -> Reply | Pending[Reply] | Parts[Reply]:
    """Every door comes through here, so this is where rights are checked and secrets masked."""
    if request.needs == "owner":
        context.access.require_owner()
    elif request.needs != "nothing":
        context.access.require(request.needs)
    reply, masked = handler_of(type(request))(context, request), context.workspace.secrets.masked
    if isinstance(reply, Parts):
        return Parts(map(masked, reply.each))
    return replace(reply, look=lambda: masked(reply.look())) if isinstance(reply, Pending) else masked(reply)
