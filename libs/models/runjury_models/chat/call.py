"""One call to an OpenAI-compatible chat model."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from runjury_base.documents import JsonObject
from runjury_contracts.agents.models import Connection
from runjury_models.chat.adaptations import Adaptation, adaptation_for, adapted
from runjury_models.chat.completion import Completion, CompletionBuilder, CompletionStream, Delta
from runjury_models.chat.memory import ModelMemory, model_key
from runjury_models.http.reply import HttpReply
from runjury_models.outbound import Admit, CallFailed, Outbound

TOKEN_CAPS = ("max_tokens", "max_completion_tokens")
_REQUEST_REFUSED = (400, 422)
_learned: WeakKeyDictionary[Outbound, ModelMemory[tuple[Adaptation, ...]]] = WeakKeyDictionary()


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
    on_delta: Callable[[Delta], Awaitable[None]] | None = None,
) -> Completion:
    """Raises CallFailed, or whatever `admit` raises. `repeatable` says that the call has no effect but its reply.

    A request that is refused for its form alone is adapted and sent again, and later ones start in that form.
    """
    accepted = False

    async def read(reply: HttpReply) -> Completion:
        nonlocal accepted
        accepted = True
        return await _read(reply, outbound, connection, on_delta)

    base = urlsplit(connection.url)
    url = base._replace(path=f"{base.path.rstrip('/')}/chat/completions").geturl()
    memory = _memory_of(outbound)
    key = model_key(connection, model)
    made = memory.get(key, ())
    body = adapted({**_usual(parameters), "model": model, "messages": list(messages)}, made)
    while True:
        try:
            completion, duration_ms = await outbound.post(
                connection, url, body, read, admit=admit, headers=headers, repeatable=repeatable, generates=True
            )
        except CallFailed as failure:
            refused = failure.status in _REQUEST_REFUSED and not accepted
            if not (refused and (adaptation := adaptation_for(str(failure), body, made))):
                raise
            made = (*made, adaptation)
            body = adaptation.apply(body)
        else:
            if made:
                memory.keep(key, made)
            return replace(completion, duration_ms=duration_ms)


def parameters_as_sent(outbound: Outbound, connection: Connection, model: str, parameters: JsonObject) -> JsonObject:
    """What `chat` makes of them, by what it has learned of the model so far."""
    made = _memory_of(outbound).get(model_key(connection, model), ())
    body = adapted({**_usual(parameters), "messages": []}, made)
    del body["messages"]
    return body


def _memory_of(outbound: Outbound) -> ModelMemory[tuple[Adaptation, ...]]:
    return _learned.setdefault(outbound, ModelMemory())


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
    reply: HttpReply, outbound: Outbound, connection: Connection, on_delta: Callable[[Delta], Awaitable[None]] | None
) -> Completion:
    async def pass_on(deltas: list[Delta]) -> None:
        for delta in deltas:
            if on_delta:
                await on_delta(delta)

    if not reply.is_event_stream:
        builder = CompletionBuilder(outbound.limits)
        builder.add(await reply.text(), streamed=False)
        return builder.build(connection)
    stream = CompletionStream(outbound.limits)
    async for chunk in reply.chunks():
        await pass_on(stream.feed(chunk))
        if stream.done:
            break
    await pass_on(stream.flush())
    return stream.close(connection)
