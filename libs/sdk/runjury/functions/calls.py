"""One call of a user's function, away from the loop that plays the run, and with a deadline."""

import asyncio
import inspect
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from time import monotonic
from traceback import walk_stack
from types import FrameType
from typing import Any

from runjury.functions.exiting import unfinished_calls
from runjury.functions.threads import FunctionLoop, daemon_pool, shared_loop
from runjury.functions.tracebacks import showable, stack_of, summary_of, traceback_of
from runjury_base.documents import JsonObject
from runjury_base.functions import FunctionFailed, FunctionReply
from runjury_base.problems import Refused

_BLOCKED_LOOP = " The event loop that all async functions share was blocked."


class FunctionCall:
    """`invoke` calls the function. `read` makes a document of what it returns, or raises ValueError or Refused.

    `around` is entered wherever the function runs.
    """

    def __init__(
        self,
        invoke: Callable[[], object],
        read: Callable[[object], JsonObject],
        around: Callable[[], AbstractContextManager[None]] = nullcontext,
        *,
        is_async: bool,
    ) -> None:
        self._invoke = invoke
        self._read = read
        self._around = around
        self._is_async = is_async
        self._outcome: Future[FunctionReply | FunctionFailed] = Future()
        self._outcome.set_running_or_notify_cancel()
        self._started: float | None = None
        self._thread: int | None = None
        self._loop: FunctionLoop | None = None
        self._task: asyncio.Task[Any] | None = None
        self._awaitable: Awaitable[object] | None = None
        self._claim = threading.Lock()
        """Taken by the loop that awaits the function, or by whoever gives it up before any has."""

    async def reply(self, timeout_ms: int) -> FunctionReply:
        """Raises FunctionFailed. The time counts from when the function starts."""
        ended = asyncio.wrap_future(self._outcome)
        unfinished_calls.add(ended)
        if self._is_async:
            self._start_on(shared_loop().current())
        else:
            daemon_pool().submit(self._call)
        try:
            while not (await asyncio.wait([ended], timeout=timeout_ms / 1000 - self._seconds()))[0]:
                if self._loop and self._task is None:
                    await self._leave_a_stuck_loop(self._loop)
                elif self._seconds() * 1000 >= timeout_ms:
                    raise await self._too_late(timeout_ms)
        except BaseException:
            ended.cancel()
            self._abandon()
            raise
        unfinished_calls.discard(ended)
        if isinstance(outcome := ended.result(), FunctionFailed):
            raise outcome
        return outcome

    def _seconds(self) -> float:
        started = self._started
        return 0 if started is None else monotonic() - started

    def _start_on(self, loop: FunctionLoop) -> None:
        self._loop = loop
        loop.start(lambda: self._await_on(loop))

    def _call(self) -> None:
        self._thread = threading.get_ident()
        self._started = monotonic()
        try:
            with self._around():
                returned = self._invoke()
        except BaseException as error:
            self._fail(error)
            return
        if inspect.isawaitable(returned):
            # As from `lambda message: agent.run(message)`.
            self._awaitable = returned
            self._started = None
            self._start_on(shared_loop().current())
        else:
            self._finish(returned)

    async def _await_on(self, loop: FunctionLoop) -> None:
        if not self._claim.acquire(blocking=False):
            return
        self._loop = loop
        self._started = monotonic()
        self._task = asyncio.current_task()
        try:
            with self._around():
                returned: Any = self._invoke() if self._awaitable is None else self._awaitable
                while inspect.isawaitable(returned):
                    returned = await returned
        except BaseException as error:
            self._fail(error)
        else:
            self._finish(returned)

    def _finish(self, returned: object) -> None:
        duration_ms = round(self._seconds() * 1000)
        try:
            self._outcome.set_result(FunctionReply(self._read(returned), duration_ms))
        except BaseException as error:
            cause = showable(str(error)) if isinstance(error, ValueError | Refused) else summary_of(error)
            self._outcome.set_result(FunctionFailed(f"What the function returned cannot be used: {cause}", duration_ms))

    def _fail(self, error: BaseException) -> None:
        duration_ms = round(self._seconds() * 1000)
        message = f"The function raised {summary_of(error)}{traceback_of(error)}"
        self._outcome.set_result(FunctionFailed(message, duration_ms))

    async def _leave_a_stuck_loop(self, loop: FunctionLoop) -> None:
        """A call that could not start in all its time gets a loop of its own, where it waits for nobody."""
        if await loop.is_stuck() and self._task is None:
            shared_loop().give_up(loop)
            own = FunctionLoop()
            self._start_on(own)
            own.retire()

    async def _too_late(self, timeout_ms: int) -> FunctionFailed:
        cause = f"The function did not return within {timeout_ms:,} ms (timeout_ms)."
        if self._loop is None or self._task is None:
            frames = _frames_of_thread(self._thread)
            # It may be waiting in `run_sync` for work that blocks the loop.
            if await (loop := shared_loop().current()).is_stuck():
                shared_loop().give_up(loop)
        elif await self._loop.is_stuck():
            shared_loop().give_up(self._loop)
            cause += _BLOCKED_LOOP
            frames = _frames_of_thread(self._loop.thread.ident)
        else:
            frames = list(_frames_of_task(self._task))
        return FunctionFailed(cause + stack_of(frames), timeout_ms)

    def _abandon(self) -> None:
        """A task is cancelled. A thread cannot be, and is left to itself."""
        if not self._claim.acquire(blocking=False) and self._loop:
            self._loop.soon(lambda: self._task and self._task.cancel())


def _frames_of_thread(ident: int | None) -> list[FrameType]:
    innermost = sys._current_frames().get(ident or 0)
    return [frame for frame, _ in walk_stack(innermost)][::-1] if innermost else []


def _frames_of_task(task: asyncio.Task[Any]) -> Iterator[FrameType]:
    awaited: Any = task.get_coro()
    while frame := getattr(awaited, "cr_frame", None):
        yield frame
        awaited = awaited.cr_await
