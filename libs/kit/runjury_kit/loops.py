"""Background loops that outlive faults."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from contextlib import aclosing, asynccontextmanager, suppress
from typing import Any, TypeVar

from runjury_base.problems import Unavailable

log = logging.getLogger(__name__)
Result = TypeVar("Result")
Loop = Callable[[], Coroutine[Any, Any, None]]


class Backoff:
    def __init__(self) -> None:
        self._failures = 0

    def reset(self) -> None:
        self._failures = 0

    async def wait(self, error: Exception) -> None:
        # A rollback that fails replaces the cancellation that began it. Trying again would then never stop.
        if (task := asyncio.current_task()) and task.cancelling():
            raise asyncio.CancelledError from error
        if isinstance(error, Unavailable):
            log.warning("%s Trying again.", error)
        else:
            log.error("Unexpected failure. Trying again.", exc_info=error)
        self._failures += 1
        await asyncio.sleep(min(0.05 * 2 ** min(self._failures, 10), 3))


async def until_available(attempt: Callable[[], Awaitable[Result]]) -> Result:
    """Try until what it depends on is available."""
    backoff = Backoff()
    while True:
        try:
            return await attempt()
        except Unavailable as error:
            await backoff.wait(error)


async def rest(wake: asyncio.Event, seconds: float) -> None:
    """Wait until `wake` is set, or for that long."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await wake.wait()


async def repeat(
    step: Callable[[], Awaitable[object]], every: float, wake: asyncio.Event | None = None, gather: float = 0
) -> None:
    """Run `step` for ever: at once while it returns something true, else after `every` seconds or on `wake`.

    Steps that `wake` sets off are at least `gather` seconds apart, so that a steady trickle of work comes in batches.
    """
    wake = wake or asyncio.Event()
    backoff = Backoff()
    woken_at = -gather
    while True:
        wake.clear()
        try:
            more = await step()
        except Exception as error:
            await backoff.wait(error)
            continue
        backoff.reset()
        if not more:
            await rest(wake, every)
            if wake.is_set():
                await asyncio.sleep(woken_at + gather - time.monotonic())
                woken_at = time.monotonic()


def in_background(work: Awaitable[Result]) -> asyncio.Future[Result]:
    """Starts work for which nobody may be waiting any more when it fails."""
    running = asyncio.ensure_future(work)
    running.add_done_callback(lambda done: done.cancelled() or done.exception())
    return running


class LoopGroup:
    """Loops that run in the background, and stop together."""

    def __init__(self) -> None:
        self._tasks: list[asyncio.Task[None]] = []
        self._is_closed = False

    def start(self, *loops: Loop) -> None:
        """Once the group is closed, this does nothing."""
        if not self._is_closed:
            self._tasks += [asyncio.create_task(loop()) for loop in loops]

    async def aclose(self) -> None:
        """Cancel the loops, and wait until they have tidied up."""
        self._is_closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)


@asynccontextmanager
async def running(loops: Iterable[Loop]) -> AsyncIterator[None]:
    """Run the loops in the background, until the block is left."""
    async with aclosing(LoopGroup()) as group:
        group.start(*loops)
        yield
