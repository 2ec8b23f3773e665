"""A guarded turn, in OpenAI's chat or Responses protocol or in Anthropic's Messages."""

from runjury_contracts.access.callers import Capability
from runjury_contracts.agents.models import ModelProtocol

PATHS: dict[ModelProtocol, str] = {
    "chat": "/v1/chat/completions",
    "responses": "/v1/responses",
    "anthropic": "/v1/messages",
}
CAPABILITIES: list[Capability] = ["agents"]
