"""One call to an OpenAI-compatible chat model."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from runjury_contracts.base import JsonObject
from runjury_contracts.models import Connection
from runjury_models.completion import Completion, CompletionBuilder, Delta
from runjury_models.outbound import Admit, Outbound
from runjury_models.reply import Reply
from runjury_models.stream import CompletionStream

__all__ = ["Completion", "chat"]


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
    """Raises CallFailed, or whatever `admit` raises. `repeatable` says that the call has no effect but its reply."""

    async def pass_on(deltas: list[Delta]) -> None:
        for delta in deltas:
            if on_delta:
                await on_delta(delta)

    async def read(reply: Reply) -> Completion:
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

    base = urlsplit(connection.url)
    url = base._replace(path=f"{base.path.rstrip('/')}/chat/completions").geturl()
    body = {**parameters, "model": model, "messages": list(messages)}
    completion, duration_ms = await outbound.post(
        connection, url, body, read, admit=admit, headers=headers, repeatable=repeatable, generates=True
    )
    return replace(completion, duration_ms=duration_ms)
