"""For code that is not thread-safe. A request's `concurrency` alone bounds each of its runs, and none of its checks."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from runjury_base.functions import FunctionReply, Functions, GivenFunction


@dataclass(frozen=True)
class _Waiting:
    function: GivenFunction
    lock: asyncio.Lock

    async def call(self, arguments: Mapping[str, object], timeout_ms: int | None) -> FunctionReply:
        async with self.lock:
            return await self.function.call(arguments, timeout_ms)


def in_turn(functions: Functions) -> Functions:
    """The same functions, of which only one is called at a time. The wait is no part of a call's time."""
    lock = asyncio.Lock()
    return {name: _Waiting(function, lock) for name, function in functions.items()}
