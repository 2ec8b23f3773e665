"""Loads a local model on first use, and runs it off the event loop."""

import asyncio
import logging
import math
import time
from collections.abc import Callable
from concurrent.futures import Future
from threading import Lock, Thread
from typing import Generic, TypeVar

from runjury_checks import local_models

log = logging.getLogger(__name__)

Network = TypeVar("Network")
Result = TypeVar("Result")

RETRY_SECONDS = 60
"""For so long a failure to load is repeated, and not met again by each of a run's thousands of checks."""

_ONE_LOAD = Lock()
"""While it builds a model, the library changes defaults that all threads share."""


class NoLocalModel(Exception):
    """The message says why, and is safe to show to users."""

    def __init__(self, reason: str, *, outage: bool) -> None:
        super().__init__(reason)
        self.outage = outage


class ModelRunner(Generic[Network]):
    """Callers take turns call by call, so a long text does not hold up the others."""

    def __init__(self, name: str, setting: str, load: Callable[[str], Network]) -> None:
        """`setting` is the variable that names the model."""
        self.name = name
        self._setting = setting
        self._load_network = load
        self._turn = asyncio.Lock()
        self._loading: Future[Network | None] | None = None
        self._retry_at = math.inf

    async def network(self) -> Network:
        """May download. Raises NoLocalModel."""
        loading = self._loading
        if loading is None or time.monotonic() >= self._retry_at:
            if not local_models.are_installed():
                raise NoLocalModel(local_models.NOT_INSTALLED, outage=False)
            loading = self._loading = Future()
            self._retry_at = math.inf
            # A running future cannot be cancelled by one of those who wait for it.
            loading.set_running_or_notify_cancel()
            # A daemon, so that a download does not keep a stopping process alive.
            Thread(target=self._load, args=[loading], daemon=True).start()
        loaded = loading.result() if loading.done() else await asyncio.wrap_future(loading)
        if loaded is None:
            why = f"The local model {self.name} ({self._setting}) could not be loaded. The log says why."
            raise NoLocalModel(why, outage=True)
        return loaded

    async def in_turn(self, work: Callable[[], Result]) -> Result:
        async with self._turn:
            return await asyncio.to_thread(work)

    def _load(self, loading: "Future[Network | None]") -> None:
        try:
            with _ONE_LOAD:
                loading.set_result(self._load_network(self.name))
        except Exception as error:
            # The hub's client, the tokenizer and the reader of weights share no type of error. A message of
            # theirs can hold a proxy's or a mirror's address, so it is for the operator and not for the outcome.
            log.error("The local model %s could not be loaded: %s", self.name, error)
            self._retry_at = time.monotonic() + RETRY_SECONDS
            loading.set_result(None)
