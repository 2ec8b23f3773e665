"""Lets the process exit while a function hangs in a thread pool of its own, as LangGraph's tools can.

The threads of such a pool are daemons as their parent is, yet the standard library joins them at exit, before any
`atexit` handler. It has no public way to prevent that, so this file uses two of its private names. Were they gone, only
that exit would wait.
"""

import threading
from concurrent.futures import thread as standard_pools
from contextlib import suppress

unfinished_calls: set[object] = set()
"""One for each call that is under way, or was given up."""


def _leave_spawned_threads() -> None:
    joined_at_exit = getattr(standard_pools, "_threads_queues", {})
    for thread in threading.enumerate() if unfinished_calls else ():
        if thread.daemon:
            joined_at_exit.pop(thread, None)


with suppress(AttributeError, RuntimeError):
    threading._register_atexit(_leave_spawned_threads)  # type: ignore[attr-defined]
