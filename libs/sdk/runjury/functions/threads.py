"""The threads and event loops on which users' functions run. All are daemons, so none holds up the process's exit."""

import asyncio
import contextvars
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from typing import Any, TypeVar

from runjury.functions.loop import LoopForAllThreads

T = TypeVar("T")

STUCK_SECONDS = 1.0
"""A loop that runs no callback for so long counts as blocked."""


class DaemonPool(ThreadPoolExecutor):
    """Starts a thread whenever none is idle, so no call waits behind one that hangs.

    It shares nothing with its base class, which asyncio demands of a loop's default executor.
    """

    def __init__(self) -> None:
        super().__init__()
        self._tasks: SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = SimpleQueue()
        self._idle = threading.Semaphore(0)

    def submit(self, fn: Callable[..., T], /, *arguments: Any, **named: Any) -> Future[T]:
        future: Future[T] = Future()
        if not self._idle.acquire(blocking=False):
            threading.Thread(target=self._serve, name="runjury-function", daemon=True).start()
        self._tasks.put((future, lambda: fn(*arguments, **named)))
        return future

    def _serve(self) -> None:
        while True:
            future, work = self._tasks.get()
            if future.set_running_or_notify_cancel():
                try:
                    asyncio.set_event_loop(shared_loop().current().loop)
                    future.set_result(contextvars.Context().run(work))
                except BaseException as error:
                    future.set_exception(error)
            del future, work
            self._idle.release()


class FunctionLoop:
    """An event loop on a thread of its own."""

    def __init__(self) -> None:
        self.thread = threading.Thread(target=self._run, name="runjury-function-loop", daemon=True)
        self.loop = LoopForAllThreads(self.thread)
        self.loop.set_default_executor(daemon_pool())
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_retired = False
        self.thread.start()

    def start(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        self.soon(lambda: self._keep(self.loop.create_task(work())))

    def soon(self, callback: Callable[[], object]) -> None:
        """Does nothing once the loop has closed."""
        with suppress(RuntimeError):
            self.loop.call_soon_threadsafe(callback, context=contextvars.Context())

    def retire(self) -> None:
        """Close once the work that was started has ended, if it ever does."""
        self.soon(self._retire)

    async def is_stuck(self) -> bool:
        answered = threading.Event()
        self.soon(answered.set)
        waiting = daemon_pool().submit(answered.wait, STUCK_SECONDS)
        return not await asyncio.wrap_future(waiting) and self.thread.is_alive()

    def _keep(self, task: asyncio.Task[None]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._forget)

    def _forget(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if self._is_retired:
            self._retire()

    def _retire(self) -> None:
        self._is_retired = True
        if not self._tasks:
            self.loop.stop()

    def _run(self) -> None:
        asyncio.set_event_loop(self.loop)
        while self._tasks or not self._is_retired:
            # asyncio lets these two escape from any task, and a function may also stop the loop.
            with suppress(SystemExit, KeyboardInterrupt):
                self.loop.run_forever()
        self.loop.close()


class SharedLoop:
    """All async functions run on one loop, since a module's HTTP client works only on the loop that first used it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._current: FunctionLoop | None = None

    def current(self) -> FunctionLoop:
        with self._lock:
            self._current = self._current or FunctionLoop()
            return self._current

    def give_up(self, stuck: FunctionLoop) -> None:
        with self._lock:
            if self._current is stuck:
                self._current = None
        stuck.retire()


daemon_pool = cache(DaemonPool)
shared_loop = cache(SharedLoop)
# A forked process has the objects, but not their threads.
os.register_at_fork(after_in_child=daemon_pool.cache_clear)
os.register_at_fork(after_in_child=shared_loop.cache_clear)
