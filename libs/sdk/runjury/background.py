"""An event loop on a thread of its own, so that blocking calls work whether or not the caller runs a loop too."""

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any, Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_UNWINDING_SECONDS = 10
_WATCHING_SECONDS = 0.1


class BackgroundContext(Generic[T]):
    """Keeps an async context open until `close`, or until the main thread ends."""

    def __init__(self, enter: Callable[[], AbstractAsyncContextManager[T]]) -> None:
        self._process = os.getpid()
        self._opened: Future[T] = Future()
        self._closed: Future[None] = Future()
        self._closing = asyncio.Event()
        self._is_closing = False
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(_LastingExecutor())
        # No daemon, so that a process waits for it to close. `atexit` would not do: `multiprocessing` skips that.
        # One that is opened after the main thread's end has no such moment to wait for, and stays open until `close`.
        is_late = not threading.main_thread().is_alive()
        self._thread = threading.Thread(target=self._run, args=[enter], name="runjury", daemon=is_late)
        self._thread.start()
        try:
            self.value = self._opened.result()
        except BaseException:
            self.close()
            raise

    @property
    def is_inherited(self) -> bool:
        """A forked process has the object, but not its thread."""
        return self._process != os.getpid()

    @property
    def is_open(self) -> bool:
        return not (self._is_closing or self.is_inherited or self._closed.done())

    def call(self, work: Callable[[T], Coroutine[Any, Any, R]]) -> R:
        """Blocks. When interrupted, it cancels the work and lets that tidy up before it raises."""
        if threading.current_thread() is self._thread:
            raise RuntimeError("A callback of the client cannot call the client, which is waiting for it.")
        if not self.is_open:
            raise RuntimeError("The client is closed.") from self._closed.exception() if self._closed.done() else None
        unwound = threading.Event()

        async def run() -> R:
            try:
                return await work(self.value)
            finally:
                unwound.set()

        future = asyncio.run_coroutine_threadsafe(run(), self._loop)
        try:
            return future.result()
        except BaseException:
            if future.cancel():
                unwound.wait(_UNWINDING_SECONDS)
            raise

    def close(self) -> None:
        if self._is_closing or self.is_inherited:
            return
        self._is_closing = True
        # The loop is gone already if the context could not be entered.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._closing.set)
        self._closed.result()

    def _run(self, enter: Callable[[], AbstractAsyncContextManager[T]]) -> None:
        async def hold() -> None:
            async with enter() as value:
                self._opened.set_result(value)
                while not self._closing.is_set() and (self._thread.daemon or threading.main_thread().is_alive()):
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._closing.wait(), _WATCHING_SECONDS)
                self._is_closing = True

        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(hold())
        except BaseException as error:
            (self._closed if self._opened.done() else self._opened).set_exception(error)
        if not self._closed.done():
            self._closed.set_result(None)


class _LastingExecutor(ThreadPoolExecutor):
    """Once the main thread has ended, pools take no more work, and closing still needs DNS and `to_thread`."""

    def submit(self, fn: Callable[..., T], /, *arguments: Any, **named: Any) -> Future[T]:
        try:
            return super().submit(fn, *arguments, **named)
        except RuntimeError:
            done: Future[T] = Future()
        done.set_result(fn(*arguments, **named))
        return done
