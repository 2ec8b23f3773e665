"""Ctrl-C and SIGTERM: the first asks the work to wind down, and the second stops waiting for that."""

import asyncio
import signal
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

import typer
import uvloop

from runjury_cli.exits import ExitCode, tell

Result = TypeVar("Result")


def run_interruptibly(work: Callable[[asyncio.Event], Awaitable[Result]]) -> tuple[Result, bool]:
    """Run `work`, which watches the event that it is given. Also return whether a signal came."""
    stop = asyncio.Event()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    async def watched() -> Result:
        task = asyncio.ensure_future(work(stop))

        def interrupt() -> None:
            if stop.is_set():
                task.cancel()
            else:
                stop.set()
                tell("Cancelling. Interrupt again to leave at once, without reports.")

        for number in handlers:
            asyncio.get_running_loop().add_signal_handler(number, interrupt)
        return await task

    try:
        return uvloop.run(watched()), stop.is_set()
    except asyncio.CancelledError:
        raise typer.Exit(ExitCode.UNFINISHED) from None
    finally:
        # uvloop leaves its own in place, which would swallow every signal while the reports are written.
        for number, handler in handlers.items():
            signal.signal(number, handler)


async def unless_stopped(
    work: Coroutine[Any, Any, Result], stop: asyncio.Event, deadline: float | None = None
) -> Result | None:
    """None, with `work` cancelled, if `stop` is set or the loop's clock reaches `deadline` before it has ended."""
    working = asyncio.create_task(work)
    stopping = asyncio.create_task(stop.wait())
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                await asyncio.wait([working, stopping], return_when=asyncio.FIRST_COMPLETED)
    finally:
        working.cancel()
        stopping.cancel()
        await asyncio.wait([working, stopping])
    return None if working.cancelled() else working.result()
