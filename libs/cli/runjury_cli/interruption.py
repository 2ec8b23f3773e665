"""Ctrl-C and SIGTERM: the first asks the work to wind down, and the second stops waiting for that."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from typing import TypeVar

import typer
import uvloop

from runjury_cli.exits import ExitCode, tell

Result = TypeVar("Result")


def run_interruptibly(work: Callable[[asyncio.Event], Awaitable[Result]]) -> tuple[Result, bool]:
    """Run `work`, which watches the event that it is given. Also return whether a signal came."""
    stop = asyncio.Event()

    async def watched() -> Result:
        task = asyncio.ensure_future(work(stop))

        def interrupt() -> None:
            if stop.is_set():
                task.cancel()
            else:
                stop.set()
                tell("Cancelling. Interrupt again to leave at once, without reports.")

        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, interrupt)
        return await task

    try:
        return uvloop.run(watched()), stop.is_set()
    except asyncio.CancelledError:
        raise typer.Exit(ExitCode.UNFINISHED) from None
