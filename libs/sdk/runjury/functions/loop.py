"""An event loop that many threads can use as their own at once.

A framework's `run_sync` drives its thread's current loop, and keeps HTTP connections that work only on that loop. With
a loop for each thread, the second call of a module's agent would fail. So all threads get this one, and whichever
"drives" it only waits while the loop's own thread does the work.
"""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")


class LoopForAllThreads(asyncio.SelectorEventLoop):
    def __init__(self, owner: threading.Thread) -> None:
        self._owner = owner
        super().__init__()

    def run_until_complete(self, future: Awaitable[T]) -> T:  # type: ignore[override]
        if self._is_owner():
            return super().run_until_complete(future)
        task: asyncio.Future[T] = self._on_own_thread(partial(asyncio.ensure_future, future, loop=self))
        ended = threading.Event()
        self.call_soon_threadsafe(task.add_done_callback, lambda _: ended.set())
        ended.wait()
        return task.result()

    def create_task(self, *arguments: Any, **named: Any) -> "asyncio.Task[Any]":
        create = partial(super().create_task, *arguments, **named)
        return create() if self._is_owner() else self._on_own_thread(create)

    def call_soon(self, *arguments: Any, **named: Any) -> asyncio.Handle:  # type: ignore[override]
        schedule = super().call_soon if self._is_owner() else self.call_soon_threadsafe
        return schedule(*arguments, **named)

    def is_running(self) -> bool:
        return self._is_owner() and super().is_running()

    def run_forever(self) -> None:
        if not self._is_owner():
            raise RuntimeError("This event loop is shared. To run one for ever, make your own with new_event_loop().")
        super().run_forever()

    def close(self) -> None:
        if self._is_owner():
            super().close()

    async def shutdown_asyncgens(self) -> None:
        """Does nothing, since the generators that are open may be those of other calls."""

    def _is_owner(self) -> bool:
        return threading.get_ident() == self._owner.ident

    def _on_own_thread(self, work: Callable[[], T]) -> T:
        done: Future[T] = Future()

        def run() -> None:
            try:
                done.set_result(work())
            except Exception as error:
                done.set_exception(error)

        self.call_soon_threadsafe(run)
        return done.result()
