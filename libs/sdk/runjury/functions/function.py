"""A user's function as a run calls it: with the arguments that it names."""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from runjury.functions.answers import read_answer
from runjury.functions.calls import FunctionCall
from runjury.functions.tool_runs import ToolRuns
from runjury.functions.verdicts import read_verdict
from runjury_base.documents import JsonObject
from runjury_base.field_errors import suggest
from runjury_base.functions import FunctionFailed, FunctionReply, FunctionRole

DEFAULT_TIMEOUT_MS = 120_000
ARGUMENTS: dict[FunctionRole, tuple[str, ...]] = {
    "agent": ("message", "messages", "thread", "user", "values"),
    "check": ("answer", "message", "expected", "turn"),
}
_NO_EXPECTED = "The function names `expected`, and neither its check nor its case gives one."


class UserFunction:
    def __init__(self, function: object, role: FunctionRole, timeout_ms: int | None = None) -> None:
        """Raises ValueError for what cannot be called with the arguments of its role."""
        if not callable(function):
            raise ValueError(f"is of the type {type(function).__name__}, which cannot be called; wrap it in a function")
        self._function = function
        self._role = role
        self._timeout_ms = timeout_ms or DEFAULT_TIMEOUT_MS
        self._is_async = inspect.iscoroutinefunction(function)
        offered = ARGUMENTS[role]
        parameters = inspect.signature(function).parameters.values()
        self._takes_all = any(one.kind is one.VAR_KEYWORD for one in parameters)
        self._parameters = [one for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
        choice = f"the arguments of {'an agent' if role == 'agent' else 'a check'} are {', '.join(offered)}"
        for parameter in self._parameters:
            if parameter.name not in offered and parameter.default is parameter.empty:
                raise ValueError(f"needs {parameter.name!r}, and {choice}{suggest(parameter.name, offered)}")
        # As pydantic-ai's `run(user_prompt=None)`, which would be called without the message.
        positional = [one.name for one in parameters if one.kind not in (one.KEYWORD_ONLY, one.VAR_KEYWORD)]
        if positional and not any(one.name in offered for one in parameters) and not self._takes_all:
            raise ValueError(f"would be given nothing: it takes {positional[0]!r}, and {choice}")

    async def call(self, arguments: Mapping[str, object], timeout_ms: int | None) -> FunctionReply:
        invoke = self._bound_to(arguments)
        if self._role == "agent":
            runs = ToolRuns()
            read = partial(_read_turn, str(arguments["message"]), runs)
            call = FunctionCall(invoke, read, runs.watching, is_async=self._is_async)
        else:
            call = FunctionCall(invoke, read_verdict, is_async=self._is_async)
        return await call.reply(timeout_ms or self._timeout_ms)

    def _bound_to(self, arguments: Mapping[str, object]) -> Callable[[], object]:
        names = arguments.keys() if self._takes_all else arguments.keys() & {one.name for one in self._parameters}
        named: dict[str, Any] = {name: arguments[name] for name in names}
        positional = []
        for parameter in self._parameters:
            if parameter.name not in named and parameter.default is parameter.empty:
                raise FunctionFailed(_NO_EXPECTED)
            if parameter.kind is parameter.POSITIONAL_ONLY:
                positional.append(named.pop(parameter.name, parameter.default))
        return partial(self._function, *positional, **named)


def _read_turn(message: str, runs: ToolRuns, returned: object) -> JsonObject:
    return runs.completed(read_answer(returned, message))


def reference_to(function: object) -> str:
    """A name for a function that is at hand, which is the same in the next process. Nothing is imported by it."""
    while isinstance(function, partial):
        function = function.func
    module = getattr(function, "__module__", None) or "unknown"
    name = getattr(function, "__name__", type(function).__name__)
    return f"{_as_name(module, 120)}:{_as_name(name, 60)}"


def _as_name(text: str, most: int) -> str:
    parts = re.findall(r"[^\W\d]\w*", text[:most])
    return ".".join(parts) or "function"
