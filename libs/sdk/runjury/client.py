"""The API from Python, against a deployment or embedded in this process."""

import asyncio
import os
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from pydantic import RootModel

from runjury.connection import Connection, connect, path_of, with_query
from runjury.publishing import CLOSING_SECONDS, MOST_WAITING, Delivery, Publisher, TurnFields
from runjury.suite.file import SuiteFile, read_suite
from runjury_base.documents import JsonObject
from runjury_base.pages import Page
from runjury_base.problems import FieldError, Refused
from runjury_contracts.evaluations.suites import WOULD_UNDO, Applied
from runjury_contracts.runs.private import PrivateRuns
from runjury_contracts.runs.runs import UNFINISHED, Regrading, Report, Run, RunStatus, StartedRuns
from runjury_contracts.runs.statistics import BaselineCounts, Comparison

if TYPE_CHECKING:
    from runjury.evals.service import AsyncEvals
    from runjury.spreadsheets import Spreadsheets

PATIENCE_SECONDS = 120
AnySuite = SuiteFile | Mapping[str, Any] | str | os.PathLike[str]


class AsyncClient:
    """Use it in `async with`. A call raises Refused when the request is at fault, and Unavailable when the server is.

    `url` and `api_key` default to RUNJURY_URL and RUNJURY_API_KEY, and without that to the token that
    `runjury login` stored for this server. `patience` is how many seconds `wait` and `report` keep trying while the
    server is away, so that a restart does not lose a run. `max_waiting_turns` bounds the queue of `publish`.
    """

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        patience: float = PATIENCE_SECONDS,
        max_waiting_turns: int = MOST_WAITING,
    ) -> None:
        self._url = os.environ.get("RUNJURY_URL", "") if url is None else url
        self._key = (os.environ.get("RUNJURY_API_KEY") or None) if api_key is None else api_key
        self._patience = patience
        self._connection: Connection | None = None
        self._publisher = Publisher(max_waiting_turns)
        self._closing = AsyncExitStack()

    @classmethod
    @asynccontextmanager
    async def local(cls, data: str | os.PathLike[str] = ".runjury", *, resume: bool = False) -> AsyncIterator[Self]:
        """Run all of Runjury in this process, on a data folder. With `resume`, its interrupted runs go on."""
        from runjury_embedded.local import open_local

        async with open_local(Path(data), resume=resume) as embedded:
            client = cls()
            async with client._using(Connection(embedded.transport, embedded.key, poll_seconds=0.06)):
                yield client

    async def __aenter__(self) -> Self:
        key = self._key and self._key.strip()
        await self._closing.enter_async_context(self._using(connect(self._url.strip(), key)))
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._closing.aclose()

    @asynccontextmanager
    async def _using(self, connection: Connection) -> AsyncIterator[None]:
        self._connection = connection
        try:
            async with aclosing(connection.transport), self._publisher.sending(connection):
                yield
        finally:
            self._connection = None

    @property
    def api(self) -> Connection:
        """For routes that have no method here."""
        if self._connection is None:
            raise RuntimeError("The client is not open: use it inside `async with`.")
        return self._connection

    @property
    def spreadsheets(self) -> "Spreadsheets":
        """Import, preview and export of test sets, and export of a run's results."""
        from runjury.spreadsheets import Spreadsheets

        return Spreadsheets(self.api)

    @property
    def evals(self) -> "AsyncEvals":
        """Grading a dataset, and clustering failures."""
        from runjury.evals.service import AsyncEvals

        return AsyncEvals(self)

    def publish(self, **turn: Unpack[TurnFields]) -> bool:
        """Queue a turn that your service has served, and say whether there was room. Never waits or raises."""
        return self._publisher.publish(turn)

    async def flush(self, seconds: float = CLOSING_SECONDS) -> Delivery:
        """Wait that long at most for the turns that are queued, and say what has become of all so far."""
        return await self._publisher.flush(seconds)

    async def apply(self, suite: AnySuite, *, force: bool = False, dry_run: bool = False) -> Applied:
        """Publish a document or a suite file, all or nothing. A file's mistakes raise SuiteError, with their lines.

        Undoing what was added or edited on the server takes `force`. A `dry_run` only lists the `differences`.
        """
        target = with_query("/v1/apply", {"force": force or None, "dry_run": dry_run or None})
        with _document_of(suite) as document:
            return await self.api.call("POST", target, Applied, document)

    async def pull(self) -> JsonObject:
        """The published models, agents and evaluations, as a document that holds no secret and applies unchanged."""
        return (await self.api.call("GET", "/v1/suite", RootModel[JsonObject])).root

    async def start_private_runs(
        self, suite: AnySuite, /, *, idempotency_key: str | None = None, **request: object
    ) -> PrivateRuns:
        """Play a private copy of a document or a suite file, as `runjury run` does. Nothing is published.

        The other arguments are the fields of `POST /v1/runs/private`, such as `repeats`, `filter` and `release`.
        """
        with _document_of(suite, "suite") as document:
            body = {**request, "suite": document}
            return await self.api.create("/v1/runs/private", PrivateRuns, body, idempotency_key)

    async def start_runs(
        self,
        evaluation: str,
        *,
        agent: str | None = None,
        version: int | None = None,
        model: str | None = None,
        repeats: int | None = None,
        on_behalf_of: str | None = None,
        release: str | None = None,
        filter: str | None = None,
        concurrency: int | None = None,
        rubrics: Mapping[str, Sequence[str]] | None = None,
        baseline: Mapping[str, BaselineCounts] | None = None,
        idempotency_key: str | None = None,
    ) -> list[Run]:
        """Start a run for each of the evaluation's agents, or for the one named.

        A person may name a draft as `version`, or in `agent` as `support@3`, and runs as the evaluation's `run_as`.
        `rubrics` are those of a baseline's report. `baseline` has that report's counts by agent, and makes a run replay
        what seems to have broken. Asking again with the same `idempotency_key` returns the same runs.
        """
        request = {
            "agent": agent,
            "version": version,
            "model": model,
            "repeats": repeats,
            "on_behalf_of": on_behalf_of,
            "release": release,
            "filter": filter,
            "concurrency": concurrency,
            "rubrics": rubrics or None,
            "baseline": baseline or None,
        }
        target = path_of("evaluations", evaluation, "runs")
        return (await self.api.create(target, StartedRuns, request, idempotency_key)).runs

    async def start_unsaved_run(
        self, /, *, suite: AnySuite | None = None, idempotency_key: str | None = None, **request: object
    ) -> Run:
        """Grade `cases` that an `agent` is asked, or recorded `conversations`, with no stored evaluation.

        The arguments are the fields of `POST /v1/runs`, as plain data.
        """
        with _document_of(suite, "suite") as document:
            [run] = (
                await self.api.create("/v1/runs", StartedRuns, {**request, "suite": document}, idempotency_key)
            ).runs
        return run

    async def regrade(
        self,
        run_id: str,
        *,
        suite: AnySuite | None = None,
        checks: Sequence[Mapping[str, object]] | None = None,
        judge_model: str | None = None,
        key: str | None = None,
        concurrency: int | None = None,
        rubrics: Mapping[str, Sequence[str]] | None = None,
        idempotency_key: str | None = None,
    ) -> Regrading:
        """Start a run that holds a finished one's answers to `checks`, or else to its evaluation's newest.

        With a `suite`, its checks and models are used, and nothing of it is published.
        `key` is for a person: the id of the key to charge, by default the evaluation's `run_as` or the run's key.
        """
        request = {
            "checks": checks,
            "judge_model": judge_model,
            "key": key,
            "concurrency": concurrency,
            "rubrics": rubrics or None,
        }
        target = path_of("runs", run_id, "regrade")
        with _document_of(suite, "suite") as document:
            return await self.api.create(target, Regrading, {**request, "suite": document}, idempotency_key)

    async def run(self, run_id: str) -> Run:
        return await self.api.call("GET", path_of("runs", run_id), Run)

    async def runs(self, *, evaluation: str | None = None, status: Iterable[RunStatus] = ()) -> AsyncIterator[Run]:
        """Every run that matches, fetched a page at a time."""
        statuses = [status] if isinstance(status, str) else list(status)
        async for run in self.api.items("/v1/runs", Page[Run], evaluation=evaluation, status=statuses):
            yield run

    async def wait(self, runs: Iterable[Run], *, on_progress: Callable[[list[Run]], object] | None = None) -> list[Run]:
        """Return the runs once all have ended. `on_progress` is given their newest state after each look."""
        newest = {run.id: run for run in runs}
        unfinished = deque(run.id for run in newest.values() if run.status in UNFINISHED)
        # One look per pause, in turn, so that the load on the server does not grow with the number of runs.
        while unfinished:
            run = await self.api.call("GET", path_of("runs", unfinished.popleft()), Run, patience=self._patience)
            newest[run.id] = run
            if on_progress:
                on_progress(list(newest.values()))
            if run.status in UNFINISHED:
                unfinished.append(run.id)
                # Looking costs the run some speed, and matters only near its end.
                far_to_go = run.steps_total - run.steps_done > 200
                await asyncio.sleep(self.api.poll_seconds * (4 if far_to_go else 1))
        return list(newest.values())

    async def report(self, run_id: str) -> Report:
        """Every step with its answer and outcomes, as far as the run has come."""
        return await self.api.call("GET", path_of("runs", run_id, "report"), Report, patience=self._patience)

    async def compare(self, baseline_id: str, run_id: str) -> Comparison:
        """Whether the second run is worse than the first. For reports at hand there is `runjury.compare`."""
        target = with_query(path_of("runs", run_id, "comparison"), {"baseline": baseline_id})
        return await self.api.call("GET", target, Comparison)

    async def cancel(self, run_id: str) -> Run:
        """Stop a run at its next step. One that has ended stays as it is."""
        return await self.api.call("POST", path_of("runs", run_id, "cancel"), Run)


@contextmanager
def _document_of(suite: AnySuite | None, *place: str) -> Iterator[JsonObject | None]:
    """Gives a file's lines to what the server refuses of it. `place` is where the document stands in the request."""
    if suite is None or isinstance(suite, Mapping):
        yield None if suite is None else dict(suite)
        return
    file = suite if isinstance(suite, SuiteFile) else read_suite(suite)
    try:
        yield file.document
    except Refused as refusal:
        problem = refusal.problem
        if not problem.errors and (problem.status not in (400, 413, 422) or (place and problem.status == 422)):
            raise
        if any(tuple(error.location[: len(place)]) != place for error in problem.errors):
            raise
        errors = [FieldError.at(error.location[len(place) :], error.message) for error in problem.errors]
        if problem.status == 409 and problem.detail.startswith(WOULD_UNDO):
            errors.append(FieldError.at([], problem.detail))
        raise file.refusal(problem.model_copy(update={"errors": errors})) from None
