"""What a model agent's call is sent. No I/O."""

from runjury_base.documents import JsonObject
from runjury_base.problems import invalid_field
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.turns.chat import ChatRequest
from runjury_models.chat import TOKEN_CAPS


def parameters_for(request: ChatRequest, model: PinnedModel | None) -> JsonObject:
    """The pinned parameters, and over them the caller's. Only the caller decides whether the reply streams."""
    pinned = model.parameters if model else {}
    asked = request.model_extra or {}
    if any(asked.get(name) is not None for name in TOKEN_CAPS):
        pinned = {name: value for name, value in pinned.items() if name not in TOKEN_CAPS}
    parameters = {**pinned, **asked}
    if request.stream:
        return {**parameters, "stream": True}
    return {name: value for name, value in parameters.items() if name not in ("stream", "stream_options")}


def wants_usage(request: ChatRequest) -> bool:
    options = (request.model_extra or {}).get("stream_options")
    return isinstance(options, dict) and bool(options.get("include_usage"))


def refuse_unreadable(request: ChatRequest, why: str) -> None:
    """For when Runjury must read all that the model says: these would carry some of it to the caller unread."""
    asked = request.model_extra or {}
    leaks = {
        "n": asked.get("n") not in (None, 1),
        "logprobs": asked.get("logprobs") not in (None, False),
        "top_logprobs": bool(asked.get("top_logprobs")),
        "audio": asked.get("audio") is not None,
        "modalities": asked.get("modalities") not in (None, ["text"]),
        "functions": asked.get("functions") is not None,
    }
    for name, leaks_text in leaks.items():
        if leaks_text:
            raise invalid_field(name, f"is refused {why}")
