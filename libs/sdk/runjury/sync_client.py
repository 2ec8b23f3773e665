"""The client for code that does not await. Each method is that of AsyncClient, run on a background loop."""

import os
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from contextlib import AbstractAsyncContextManager
from functools import partial, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, Unpack

from runjury.background import BackgroundContext
from runjury.client import AsyncClient
from runjury.evals.service import AsyncEvals
from runjury.publisher import MOST_WAITING, TurnFields
from runjury.reviews import Reviews
from runjury.runs import PATIENCE_SECONDS, AnySuite
from runjury.spreadsheets import Spreadsheets
from runjury.suite.errors import SuiteError
from runjury_base.problems import Refused
from runjury_kit.settings import SetupError

P = ParamSpec("P")
R = TypeVar("R")

_local_clients: dict[Path, "Client"] = {}
_opening = threading.Lock()


class _BlockingProxy:
    """The blocking form of an AsyncClient, or of a `part` of it such as its `evals`."""

    def __init__(
        self, background: Callable[[], BackgroundContext[AsyncClient]], part: Callable[[AsyncClient], object]
    ) -> None:
        self._background = background
        self._part = part


def _blocking(
    method: Callable[Concatenate[Any, P], Coroutine[Any, Any, R]],
) -> Callable[Concatenate[_BlockingProxy, P], R]:
    @wraps(method)
    def call(self: _BlockingProxy, /, *arguments: P.args, **named: P.kwargs) -> R:
        try:
            return self._background().call(lambda client: method(self._part(client), *arguments, **named))
        except (Refused, SetupError, SuiteError) as error:
            # The message says it all, and a notebook would bury it under the frames of the background loop.
            raise error.with_traceback(None) from None

    return call


def _listing(
    method: Callable[Concatenate[Any, P], AsyncIterator[R]],
) -> Callable[Concatenate[_BlockingProxy, P], list[R]]:
    @wraps(method)
    async def gather(self: object, /, *arguments: P.args, **named: P.kwargs) -> list[R]:
        return [item async for item in method(self, *arguments, **named)]

    return _blocking(gather)


class Evals(_BlockingProxy):
    evaluate = _blocking(AsyncEvals.evaluate)
    result = _blocking(AsyncEvals.result)
    generate_loss_clusters = _blocking(AsyncEvals.generate_loss_clusters)


class BlockingSpreadsheets(_BlockingProxy):
    import_test_set = _blocking(Spreadsheets.import_test_set)
    preview_import = _blocking(Spreadsheets.preview_import)
    export_test_set = _blocking(Spreadsheets.export_test_set)
    export_results = _blocking(Spreadsheets.export_results)


class BlockingReviews(_BlockingProxy):
    start = _blocking(Reviews.start)
    get = _blocking(Reviews.get)
    list = _listing(Reviews.list)
    turn = _blocking(Reviews.turn)
    mark = _blocking(Reviews.mark)
    rates = _blocking(Reviews.rates)


class Client(_BlockingProxy):
    """Talks to a deployment, with the arguments of AsyncClient. Threads may share it, and it survives a fork.

    It is open until `close`, the end of a `with` block or the end of the program.
    """

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        patience: float = PATIENCE_SECONDS,
        max_waiting_turns: int = MOST_WAITING,
    ) -> None:
        self._open(partial(AsyncClient, url, api_key, patience=patience, max_waiting_turns=max_waiting_turns))

    @classmethod
    def local(
        cls,
        data: str | os.PathLike[str] = ".runjury",
        *,
        resume: bool = False,
        suites: Mapping[str, AnySuite] | None = None,
    ) -> "Client":
        """Run all of Runjury in this process. While a folder's client is open, asking again gives that client."""
        folder = Path(data).resolve()
        with _opening:
            if client := _local_clients.get(folder):
                if client._session.is_open and folder.exists() and not resume:
                    return client
                client.close()
            client = cls.__new__(cls)
            client._open(partial(AsyncClient.local, folder, resume=resume, suites=suites))
            _local_clients[folder] = client
            return client

    def _open(self, enter: Callable[[], AbstractAsyncContextManager[AsyncClient]]) -> None:
        super().__init__(self._own_session, lambda client: client)
        self._enter = enter
        self._session = BackgroundContext(enter)
        self.evals = Evals(self._own_session, lambda client: client.evals)
        self.reviews = BlockingReviews(self._own_session, lambda client: client.reviews)
        self.spreadsheets = BlockingSpreadsheets(self._own_session, lambda client: client.spreadsheets)

    def _own_session(self) -> BackgroundContext[AsyncClient]:
        if self._session.is_inherited:
            with _opening:
                if self._session.is_inherited:
                    self._session = BackgroundContext(self._enter)
        return self._session

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Send the turns that wait, and let go of the connection or the data folder."""
        self._session.close()

    def publish(self, **turn: Unpack[TurnFields]) -> bool:
        """Queue a turn that your service has served, and say whether there was room. Never waits or raises."""
        try:
            client = self._own_session().value
        except Exception as error:
            return self._session.value._publisher.drop(str(error))
        return client.publish(**turn)

    guard = _blocking(AsyncClient.guard)
    feedback = _blocking(AsyncClient.feedback)
    search = _blocking(AsyncClient.search)
    flush = _blocking(AsyncClient.flush)
    apply = _blocking(AsyncClient.apply)
    pull = _blocking(AsyncClient.pull)
    start_private_runs = _blocking(AsyncClient.start_private_runs)
    start_runs = _blocking(AsyncClient.start_runs)
    start_unsaved_run = _blocking(AsyncClient.start_unsaved_run)
    regrade = _blocking(AsyncClient.regrade)
    run = _blocking(AsyncClient.run)
    runs = _listing(AsyncClient.runs)
    wait = _blocking(AsyncClient.wait)
    report = _blocking(AsyncClient.report)
    compare = _blocking(AsyncClient.compare)
    cancel = _blocking(AsyncClient.cancel)
    start_rollout = _blocking(AsyncClient.start_rollout)
    rollouts = _blocking(AsyncClient.rollouts)
    set_rollout_share = _blocking(AsyncClient.set_rollout_share)
    rollout_verdict = _blocking(AsyncClient.rollout_verdict)
    promote = _blocking(AsyncClient.promote)
    roll_back = _blocking(AsyncClient.roll_back)
