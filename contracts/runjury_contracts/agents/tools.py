"""The tools of a model agent."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from runjury_base.addresses import Address
from runjury_base.documents import Count, JsonObject, Label, SecretHeaders, Spec, Text


class Tool(Spec):
    """Served by `url`, by `mcp` or by a canned `result`. With none of them, a call is the caller's to run."""

    name: Label
    """Unique in the version."""
    description: Text = ""
    """What the model is told about it."""
    parameters: JsonObject = {"type": "object", "properties": {}}
    """A JSON Schema of the arguments."""
    url: Address | None = None
    """Each call is a POST of its arguments, and the reply is its result."""
    mcp: Address | None = None
    """An MCP server (streamable HTTP) that has a tool of this name."""
    result: Any = None
    """What every call returns."""
    headers: SecretHeaders | None = Field(None, exclude=True)
    """Sent with every call to the tool's address, and secret. Left out, the stored ones are kept; null removes them."""
    timeout_ms: Count = 30_000
    """The deadline of one call."""

    @model_validator(mode="after")
    def _has_one_server(self) -> Self:
        if sum(server is not None for server in (self.url, self.mcp, self.result)) > 1:
            raise ValueError("is served by one of url, mcp and result, not by several")
        return self

    @property
    def address(self) -> str | None:
        return self.url or self.mcp

    @property
    def is_served(self) -> bool:
        return self.address is not None or self.result is not None


class ToolRouter(Spec):
    """The model sees a search tool and a few preselected tools, instead of the whole list."""

    preselect: Annotated[int, Field(ge=0, le=50)] = 5
    """How many tools are offered for the user's message before any search."""
    results: Annotated[Count, Field(le=50)] = 5
    """How many tools a search returns."""
