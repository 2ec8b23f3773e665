"""One call to a chat model, in its protocol and in a form that its provider accepts."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence

from runjury_base.documents import JsonObject
from runjury_contracts.agents.models import Connection
from runjury_models.adaptations import Adaptation, adaptation_for, adapted
from runjury_models.addressing import route_of
from runjury_models.chat.completion import Completion, CompletionBuilder, CompletionStream, Delta
from runjury_models.chat.conversation import TOKEN_CAPS
from runjury_models.chat.memory import model_key
from runjury_models.codecs import codec_of
from runjury_models.http.reply import HttpReply
from runjury_models.outbound import Admit, CallFailed, Outbound

_REQUEST_REFUSED = (400, 422)
_BYTES_AT_ONCE = 8192
"""Of a stream. Between these the event loop serves others, or a burst would hold up every other caller."""
_LONG_BURST_BYTES = 32 * 1024
_BURST_PAUSE_SECONDS = 0.001
"""A loop that never rests keeps the interpreter's lock from the thread that commits other callers' turns."""

OnDeltas = Callable[[Sequence[Delta]], Awaitable[None]]
"""Takes the chunks of a streamed reply that have arrived together."""


async def chat(
    outbound: Outbound,
    connection: Connection,
    model: str,
    messages: Sequence[JsonObject],
    parameters: JsonObject,
    *,
    admit: Admit,
    headers: Mapping[str, str] = {},
    repeatable: bool = False,
    on_deltas: OnDeltas | None = None,
) -> Completion:
    """Raises CallFailed, or whatever `admit` raises. `repeatable` says that the call has no effect but its reply.

    A request that is refused for its form alone is adapted and sent again, and later ones start in that form.
    """
    accepted = False
    codec = codec_of(connection.protocol)

    async def read(reply: HttpReply) -> Completion:
        nonlocal accepted
        accepted = True
        return await _read(reply, codec.builder(outbound.limits), connection, on_deltas)

    url = route_of(connection, codec.route)
    headers = codec.headers(connection, headers)
    key = model_key(connection, model)
    made: tuple[Adaptation, ...] = outbound.memory.get(key, ())
    body = adapted({**codec.write(messages, _usual(parameters)), "model": model}, made)
    while True:
        try:
            completion, duration_ms = await outbound.post(
                connection, url, body, read, admit=admit, headers=headers, repeatable=repeatable, generates=True
            )
        except CallFailed as failure:
            refused = failure.status in _REQUEST_REFUSED and not accepted
            untried = (one for one in codec.adaptations if one not in made)
            if not (refused and (adaptation := adaptation_for(str(failure), body, untried))):
                raise
            made = (*made, adaptation)
            body = adaptation.apply(body)
        else:
            if made:
                outbound.memory.keep(key, made)
            completion.duration_ms = duration_ms
            return completion


def parameters_as_sent(outbound: Outbound, connection: Connection, model: str, parameters: JsonObject) -> JsonObject:
    """What `chat` makes of them, by what it has learned of the model so far."""
    made = outbound.memory.get(model_key(connection, model), ())
    codec = codec_of(connection.protocol)
    body = adapted(codec.write([], _usual(parameters)), made)
    del body[codec.conversation_field]
    return body


def _usual(parameters: JsonObject) -> JsonObject:
    """With one token cap, and with a request for a stream's usage, which most providers report only when asked."""
    usual = dict(parameters)
    if all(name in usual for name in TOKEN_CAPS):
        caps = {name: cap for name in TOKEN_CAPS if (cap := usual.pop(name)) is not None}
        if caps and all(isinstance(cap, int) for cap in caps.values()):
            lowest = min(caps, key=caps.__getitem__)
            caps = {lowest: caps[lowest]}
        usual |= caps
    if usual.get("stream"):
        options = usual.get("stream_options")
        usual["stream_options"] = {**(options if isinstance(options, dict) else {}), "include_usage": True}
    return usual


async def _read(
    reply: HttpReply, builder: CompletionBuilder, connection: Connection, on_deltas: OnDeltas | None
) -> Completion:
    if not reply.is_event_stream:
        builder.add(await reply.text(), streamed=False)
        return builder.build(connection)
    stream = CompletionStream(builder)
    async for chunk in reply.chunks():
        for start in range(0, len(chunk), _BYTES_AT_ONCE):
            if start:
                await asyncio.sleep(_BURST_PAUSE_SECONDS if len(chunk) > _LONG_BURST_BYTES else 0)
            if (deltas := stream.feed(chunk[start : start + _BYTES_AT_ONCE])) and on_deltas:
                await on_deltas(deltas)
        if stream.done:
            break
    if (deltas := stream.flush()) and on_deltas:
        await on_deltas(deltas)
    return stream.close(connection)
