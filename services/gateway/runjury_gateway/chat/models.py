"""To an OpenAI client, the models are the agents that it can name in a chat request."""

from fastapi import Request
from fastapi.responses import JSONResponse

from runjury_base.problems import Refused
from runjury_contracts.turns.chat import ChatModels
from runjury_gateway.door import Door
from runjury_kit.web.routing import require_scope


def is_from_openai_client(request: Request) -> bool:
    """OpenAI's libraries send their class and language, as in `AsyncOpenAI/Python 2.1.0` or `OpenAI/JS 6.0.0`."""
    return "OpenAI/" in request.headers.get("user-agent", "")


async def describe_agents(request: Request, door: Door, agent: str | None) -> JSONResponse:
    """All of them as OpenAI lists models, or the one that is named. Raises Refused."""
    caller = await door.authenticate(request)
    if "read" not in caller.scopes:
        require_scope(caller, "turns")
    caller.require("agents")
    models = (await door.peers["registry"].forward(caller, "GET", "/internal/chat-models", {}, b"")).read(ChatModels)
    if agent is None:
        return JSONResponse(models.model_dump())
    for model in models.data:
        if model.id == agent:
            return JSONResponse(model.model_dump())
    raise Refused(404, "This key can call no such agent.")
