"""The user's own Python functions, as the services see them.

No service imports a function. The SDK loads it in the user's process, and gives it along with a request that never
leaves that process. A request to a server is given none, so a document that names one is refused there.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType
from typing import Annotated, Literal, NamedTuple, Protocol

from pydantic import AfterValidator, Field

from runjury_base.documents import JsonObject
from runjury_base.problems import FieldError

FunctionRole = Literal["agent", "check"]
ONLY_LOCAL = (
    "a Python function runs only in your own process, from its suite file or `evaluate`: under `runjury run`, "
    "pytest or `Client.local()`. A server never runs one, and none can be published"
)

_REFERENCE = re.compile(r"[^\W\d]\w*(\.\w+)*:[^\W\d]\w*(\.\w+)*")


def is_reference(text: str) -> bool:
    return _REFERENCE.fullmatch(text) is not None


def _reference(text: str) -> str:
    if not is_reference(text):
        raise ValueError("must be a module and a function in it, as in shop.agent:answer")
    return text


FunctionReference = Annotated[str, Field(max_length=200), AfterValidator(_reference)]


def function_name(reference: str) -> str:
    return reference.partition(":")[2]


class FunctionFailed(Exception):
    """A function raised, ran out of time, or returned what cannot be read. The message is safe to show."""

    def __init__(self, message: str, duration_ms: int = 0) -> None:
        super().__init__(message)
        self.duration_ms = duration_ms


class FunctionReply(NamedTuple):
    document: JsonObject
    """An agent's has the `answer` and any other parts of a turn that are known. A check's has `passed` or `score`."""
    duration_ms: int


class GivenFunction(Protocol):
    async def call(self, arguments: Mapping[str, object], timeout_ms: int | None) -> FunctionReply:
        """Passes those of the arguments that the function names, which may change them. Raises FunctionFailed."""


Functions = Mapping[tuple[FunctionRole, str], GivenFunction]
"""By role and reference."""
NO_FUNCTIONS: Functions = MappingProxyType({})

_given: ContextVar[Functions] = ContextVar("given functions", default=NO_FUNCTIONS)


def given_functions() -> Functions:
    return _given.get()


@contextmanager
def giving(functions: Functions) -> Iterator[None]:
    """Within the block, documents may name these too, and a run that starts keeps them."""
    token = _given.set({**_given.get(), **functions})
    try:
        yield
    finally:
        _given.reset(token)


def function_errors(role: FunctionRole, reference: str, field: str = "function") -> list[FieldError]:
    return [] if (role, reference) in _given.get() else [FieldError.at([field], ONLY_LOCAL)]
