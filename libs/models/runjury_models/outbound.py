"""Every call to a tenant's model, endpoint or tool: its queue, its charge and its retries."""

from collections.abc import Awaitable, Callable, Mapping
from copy import copy
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Protocol, Self, TypeVar

from aiohttp.abc import AbstractResolver
from pydantic_core import to_json

from runjury_base.limits import Limits
from runjury_base.usage import Usage
from runjury_contracts.agents.models import Connection
from runjury_contracts.billing.usage import is_model
from runjury_models.chat.memory import ModelMemory
from runjury_models.failures import (
    NO_CODES,
    AttemptFailed,
    ErrorCodes,
    NotSent,
    ReplyTooLarge,
    TimedOut,
    provider_fault,
)
from runjury_models.http.policy import AddressPolicy
from runjury_models.http.reply import HttpReply
from runjury_models.http.sender import Sender
from runjury_models.throttle.attempts import Attempts, WaitLimits
from runjury_models.throttle.queues import Throttle, host_of


class CallCharge(Protocol):
    """What one attempt costs a key. It is opened before the attempt, and settled or voided after it."""

    def open(self, connection: Connection, *, generates: bool) -> None: ...

    def void(self) -> None: ...

    def settle_call(self, usage: Usage) -> None: ...


Admit = Callable[[], Awaitable[CallCharge | None]]
"""Awaited just before each attempt is sent. It stops the call by raising, and its exception is left untouched.

The attempt is booked on the charge that it returns. The requests of a turn have none, as the turn is charged whole.
"""

Result = TypeVar("Result")

_NO_MODEL = Usage(input_tokens=0, output_tokens=0, cost=0)


@dataclass(eq=False, repr=False)
class CallFailed(Exception):
    """The message is short, free of secrets, and safe to show to users."""

    message: str
    status: int | None = None
    duration_ms: int = 0
    _: KW_ONLY
    may_have_acted: bool = False
    outage: bool = False
    """The other side was down, overloaded or refused our key. What was asked of it made no difference."""
    codes: ErrorCodes = NO_CODES
    retry_after: float | None = None

    def __post_init__(self) -> None:
        super().__init__(self.message)


class Outbound:
    """The client for all such calls, of which a process has one. It may be made outside its event loop."""

    def __init__(
        self,
        policy: AddressPolicy,
        limits: Limits,
        waits: WaitLimits | None = None,
        *,
        resolver: AbstractResolver | None = None,
    ) -> None:
        self.limits = limits
        self.throttle = Throttle()
        self.memory = ModelMemory()
        self.sender = Sender(policy, limits, resolver)
        self._waits = waits or WaitLimits()
        self._is_background = True

    def for_live_callers(self) -> Self:
        """The same client, for calls that a person waits for. They go first, and do not wait out a limit."""
        live = copy(self)
        live._is_background = False
        return live

    async def aclose(self) -> None:
        await self.sender.aclose()

    async def post(
        self,
        connection: Connection,
        url: str,
        body: object,
        read: Callable[[HttpReply], Awaitable[Result]],
        *,
        admit: Admit,
        headers: Mapping[str, str] = {},
        repeatable: bool = False,
        acts: bool = False,
        method: str = "POST",
        generates: bool = False,
    ) -> tuple[Result, int]:
        """Send JSON. Returns what `read` makes of a 2xx reply, and the milliseconds that it took. Raises CallFailed.

        `read` refuses a reply with AttemptFailed. Waiting for a limit, a retry or `admit` counts neither as time
        taken nor toward the deadline. `acts` says that the call is made for its effect, which a server may have
        had before it answered 5xx. `generates` says that a model writes the reply, which has a price of its own.
        """
        fields = [("Content-Type", "application/json"), *connection.headers.items(), *headers.items()]
        sent_headers = dict({name.lower(): (name, value) for name, value in fields}.values())
        send = partial(self.sender.send, method, url, to_json(body), sent_headers, read)
        priority = self.throttle.priority(is_background=self._is_background)
        with self.throttle.queue_of(connection) as queue:
            attempts = Attempts(connection, queue, priority, self._waits, repeatable=repeatable)
            while True:
                try:
                    await attempts.enter()
                except NotSent as refusal:
                    failure: AttemptFailed = refusal
                    break
                try:
                    if charge := await admit():
                        charge.open(connection, generates=generates)
                        result = await _charged(attempts.make(send), connection, charge)
                    else:
                        result = await attempts.make(send)
                    return result, round(attempts.last_seconds * 1000)
                except AttemptFailed as error:
                    failure = error
                    if acts and ((failure.status or 0) >= 500 or isinstance(failure, ReplyTooLarge)):
                        failure.repeat = "if_repeatable"
                    if not attempts.go_on_after(failure):
                        break
                finally:
                    queue.leave()
        tries = f" after {attempts.count} attempts" if attempts.count > 1 else ""
        # Raised outside any `except`, so that no exception that holds the request's headers is chained to it.
        raise CallFailed(
            f"The call to {host_of(url)} failed{tries}: {failure.describe(connection.secrets)}",
            failure.status,
            round(attempts.seconds * 1000),
            may_have_acted=isinstance(failure, TimedOut) or failure.repeat == "if_repeatable",
            # A judge's address or name that is not found says nothing of the agent. The agent's own does.
            outage=provider_fault(failure) is not None or (repeatable and failure.status == 404),
            codes=failure.codes.without(connection.secrets),
            retry_after=failure.retry_after,
        )


async def _charged(attempt: Awaitable[Result], connection: Connection, charge: CallCharge) -> Result:
    # Unless it is known otherwise, as after a timeout or a cancel, the provider did the work.
    usage: Usage | None = Usage() if is_model(connection) else _NO_MODEL
    try:
        result = await attempt
        usage = getattr(result, "usage", usage)
        return result
    except AttemptFailed as failure:
        if failure.status or isinstance(failure, NotSent):
            usage = None
        raise
    finally:
        if usage:
            charge.settle_call(usage)
        else:
            charge.void()
