"""What the vendors' own clients ask for beside a turn. To them, the models are the agents that they can call."""

import re
from dataclasses import replace
from datetime import UTC, datetime

from runjury_base.documents import JsonObject
from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.turns.chat import ChatModel, ChatModels
from runjury_gateway.authenticator import Authenticator
from runjury_gateway.chat import CAPABILITIES
from runjury_gateway.chat.protocols.anthropic import Messages
from runjury_kit.asgi import Request
from runjury_kit.service import Context
from runjury_kit.transport import Reply

_MODELS = re.compile(r"/v1/models(?:/([^/]+))?")
_NO_COUNTING = "Runjury counts no tokens, since the provider would get text that no check has read."


async def answer_vendors_client(context: Context, authenticator: Authenticator, request: Request) -> Reply | None:
    """None for any other request. Their APIs and ours all have `/v1/models`."""
    if request.path == "/v1/messages/count_tokens":
        return _anthropics_error(Refused(404, _NO_COUNTING))
    if not (request.method == "GET" and (found := _MODELS.fullmatch(request.path))):
        return None
    if "anthropic-version" in request.headers:
        try:
            caller = await authenticator.caller_of(Messages().credentials(request.headers))
            return Reply.of_json(_as_anthropics(await _agents_as_models(context, caller, found[1])))
        except Refused as refusal:
            return _anthropics_error(refusal)
    # OpenAI's libraries send their class and language, as in `AsyncOpenAI/Python 2.1.0` or `OpenAI/JS 6.0.0`.
    if "OpenAI/" in request.headers.get("user-agent", ""):
        caller = await authenticator.caller_of(request.headers)
        return Reply.of_json((await _agents_as_models(context, caller, found[1])).model_dump())
    return None


async def _agents_as_models(context: Context, caller: Caller, agent: str | None) -> ChatModels | ChatModel:
    """The agents that the caller can name in a request, as OpenAI lists models, or only `agent`."""
    if "read" not in caller.scopes:
        caller.require_scope("turns")
    caller.require(*CAPABILITIES)
    reply = await context.peer("registry").forward(caller, "GET", "/internal/chat-models", {}, b"")
    models = reply.read(ChatModels)
    if agent is None:
        return models
    for model in models.data:
        if model.id == agent:
            return model
    raise Refused(404, "This key can call no such agent.")


def _as_anthropics(found: ChatModels | ChatModel) -> JsonObject:
    if isinstance(found, ChatModels):
        ids: list[str | None] = [model.id for model in found.data] or [None]
        listed = list(map(_as_anthropics, found.data))
        return {"data": listed, "has_more": False, "first_id": ids[0], "last_id": ids[-1]}
    created_at = datetime.fromtimestamp(found.created, UTC).isoformat()
    return {"type": "model", "id": found.id, "display_name": found.id, "created_at": created_at, "lifecycle": "active"}


def _anthropics_error(refusal: Refused) -> Reply:
    return replace(Reply.of_json(Messages().error(refusal)), status=refusal.problem.status)
