"""Notes every LangChain tool that a function runs. A graph's state leaves out those of its subgraphs and subagents."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any
from uuid import UUID

from runjury.json_values import jsonable
from runjury_base.documents import JsonObject
from runjury_base.limits import Limits
from runjury_turns.agents.reported import read_calls, role_of

_handler: ContextVar[Any] = ContextVar("runjury_tool_runs", default=None)


_IMPORTED_LATE = (
    "LangChain was imported while the function ran, so the calls of its subagents could not be followed. "
    "Import it at the top of the function's module."
)


@dataclass
class _ToolRun:
    id: str | None
    """None if the tool was given bare arguments, and not a model's call."""
    name: str
    arguments: object
    result: object = None
    error: str | None = None


class ToolRuns:
    """Those of one call of a function, in the order in which they began."""

    def __init__(self) -> None:
        self._runs: dict[UUID, _ToolRun] = {}
        self._saw_all = "langchain_core" in sys.modules

    @contextmanager
    def watching(self) -> Iterator[None]:
        token = _handler.set(_handler_class()(self._runs) if self._saw_all else None)
        try:
            yield
        finally:
            _handler.reset(token)

    def completed(self, reply: JsonObject) -> JsonObject:
        """Calls that a function lists by itself stay as they are. Messages get the runs that they lack."""
        turn = reply.get("tool_calls")
        if not (isinstance(turn, list) and turn and all(map(role_of, turn))):
            return reply
        if not self._saw_all and "langchain_core" in sys.modules:
            return reply | {"inner_calls": _IMPORTED_LATE}
        return reply | {"tool_calls": self._added_to(turn)} if self._runs else reply

    def _added_to(self, turn: list[JsonObject]) -> list[JsonObject]:
        """Each goes before the next run that the messages hold."""
        max_depth = Limits().max_depth
        held = [(at, call) for at, one in enumerate(turn) for call in read_calls([one], max_depth)]
        before: dict[int, list[JsonObject]] = defaultdict(list)
        lacking: list[JsonObject] = []
        for run in list(self._runs.values()):
            own = next((one for one in held if one[1].name == run.name and run.id in (None, one[1].id)), None)
            if own is None:
                lacking.append(jsonable(run))
                continue
            held.remove(own)
            before[own[0]] += lacking
            lacking = []
        return [one for at, message in enumerate(turn) for one in (*before[at], message)] + lacking


@cache
def _handler_class() -> Any:
    """LangChain gives the handler in a registered context variable to everything that runs in that context."""
    from langchain_core.callbacks import BaseCallbackHandler
    from langchain_core.tracers.context import register_configure_hook

    class ToolRunHandler(BaseCallbackHandler):
        run_inline = True
        ignore_llm = True
        ignore_chat_model = True
        ignore_chain = True

        def __init__(self, runs: dict[UUID, _ToolRun]) -> None:
            self._runs = runs

        def on_tool_start(self, serialized: JsonObject, input_str: str, *, run_id: UUID, **more: Any) -> None:
            arguments = input_str if more.get("inputs") is None else more["inputs"]
            self._runs[run_id] = _ToolRun(more.get("tool_call_id"), serialized["name"], arguments)

        def on_tool_end(self, output: Any, *, run_id: UUID, **_: Any) -> None:
            is_a_message = hasattr(output, "tool_call_id")
            if is_a_message and output.status == "error":
                self._runs[run_id].error = str(output.content)
            else:
                self._runs[run_id].result = output.content if is_a_message else output

        def on_tool_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
            self._runs[run_id].error = type(error).__name__

    register_configure_hook(_handler, inheritable=True)
    return ToolRunHandler
