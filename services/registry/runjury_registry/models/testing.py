"""One small call to a model, and what its failure most likely means."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.models import Connection, ModelProtocol, ModelTest, ModelView
from runjury_registry.keys import store as keys
from runjury_registry.models import store
from runjury_registry.models.domain import pin
from runjury_registry.tenant import Registry, Tenant

_LONGEST_WAIT_MS = 30_000
_QUESTION = "Reply with the word OK."
_ROUTES: dict[ModelProtocol, str] = {"chat": "/chat/completions", "responses": "/responses", "anthropic": "/messages"}
_PROTOCOLS: dict[ModelProtocol, str] = {
    "chat": "OpenAI chat completions",
    "responses": "OpenAI Responses",
    "anthropic": "Anthropic Messages",
}


async def test_model(registry: Registry, caller: Caller, name: str) -> ModelTest:
    # The registry makes no other call to a model, so it does not load this code until it does.
    from runjury_judging.embeddings.embedder import NoEmbeddings
    from runjury_judging.embeddings.remote import RemoteEmbedder
    from runjury_models.chat.call import chat
    from runjury_models.outbound import CallFailed
    from runjury_models.process import outbound_of

    model = await registry.read(caller.organization, store.get, name)
    await registry.read(caller.organization, _refuse_limited, caller)
    stored = await registry.read(caller.organization, store.connection, model.id)
    connection = stored.model_copy(update={"timeout_ms": min(stored.timeout_ms, _LONGEST_WAIT_MS)})
    outbound = (await outbound_of(registry.context)).for_live_callers()
    messages = [{"role": "user", "content": _QUESTION}]
    try:
        reply = await chat(outbound, connection, model.name, messages, model.parameters, admit=_uncharged)
    except CallFailed as failure:
        if failure.status and not failure.outage:
            with suppress(NoEmbeddings):
                await RemoteEmbedder(outbound, pin(model), connection, _uncharged, len(_QUESTION)).embed([_QUESTION])
                return ModelTest(works=True, does="embeddings")
        return ModelTest(
            works=False, cause=str(failure), advice=_advice(model, connection, failure.status, str(failure))
        )
    return ModelTest(works=True, does="chat", duration_ms=reply.duration_ms)


def _refuse_limited(tenant: Tenant, caller: Caller) -> None:
    """Tests count towards no limit, so they would be a way round one."""
    if caller.person is None:
        key = keys.get(tenant, caller.key)
        if key.monthly_limit or any(keys.get(tenant, maker).monthly_limit for maker in key.draws_on):
            why = "A test is charged to no key, so a key that is held to a monthly limit cannot make one."
            raise Refused(403, f"{why} Use the console, or a key without a limit.")


async def _uncharged() -> None:
    pass


def _advice(model: ModelView, connection: Connection, status: int | None, cause: str) -> str | None:
    path = urlsplit(connection.url).path.rstrip("/")
    for protocol, route in _ROUTES.items():
        if protocol != model.protocol and path.endswith(route):
            return (
                f"The address ends in {route}, which is the route of {_PROTOCOLS[protocol]}. "
                f"Choose that protocol, or take {route} off the address."
            )
    if status in (401, 403):
        return "Enter the API key again." if connection.headers else "The model has no API key. Enter one."
    if status in (402, 429):
        return "The provider limits this account. Check its credit and its rate limits."
    if status in (400, 404, 422) and (model.name in cause or re.search(r"model.{0,20}not (found|exist)", cause, re.I)):
        return f"Check that the provider has a model named {model.name!r}, and that it takes the parameters."
    if status in (404, 405) or "the reply is not" in cause:
        return (
            f"Nothing at this address speaks {_PROTOCOLS[model.protocol]}. Check the protocol and the address, "
            f"which is the part before {_ROUTES[model.protocol]} and mostly ends in /v1."
        )
    if status in (400, 422):
        return "The provider refused the request. Check the model's name and parameters."
    if status is None:
        return "Check the address, and that Runjury's servers may reach it."
    return "The provider has a fault. Try again later." if status >= 500 else None
