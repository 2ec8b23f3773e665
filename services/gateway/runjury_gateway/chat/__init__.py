"""`POST /v1/chat/completions`: a guarded turn in OpenAI's protocol."""

from runjury_contracts.access.callers import Capability

PATH = "/v1/chat/completions"
CAPABILITIES: list[Capability] = ["agents"]
