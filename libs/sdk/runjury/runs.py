"""The calls on suites and runs, on which the rest of the SDK builds."""

import asyncio
import os
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

from runjury.functions.references import NamedFunction, load, named_in_checks, named_in_suite
from runjury.suite.file import SuiteFile, read_suite
from runjury_base.documents import JsonObject
from runjury_base.functions import NO_FUNCTIONS, Functions, given_functions, giving, is_reference
from runjury_base.problems import FieldError, Refused
from runjury_client.api import Api
from runjury_contracts.evaluations.suites import WOULD_UNDO, Applied
from runjury_contracts.runs.private import PrivateRuns
from runjury_contracts.runs.runs import UNFINISHED, Regrading, Report, Run, RunStatus, StartedRuns
from runjury_contracts.runs.statistics import BaselineCounts, Comparison

PATIENCE_SECONDS = 120
AnySuite = SuiteFile | Mapping[str, Any] | str | os.PathLike[str]


class RunsClient:
    """The part of AsyncClient that applies suites, and starts, awaits and reads runs."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._api: Api | None = None
        self.is_local = False
        """Whether Runjury runs in this process, and so can call the user's Python functions."""

    @property
    def api(self) -> Api:
        """For routes that have no method here."""
        if self._api is None:
            raise RuntimeError("The client is not open: use it inside `async with`.")
        return self._api

    async def apply(self, suite: AnySuite, *, force: bool = False, dry_run: bool = False) -> Applied:
        """Publish a document or a suite file, all or nothing. A file's mistakes raise SuiteError, with their lines.

        Undoing what was added or edited on the server takes `force`. A `dry_run` only lists the `differences`.
        """
        with _document_of(suite) as document:
            return await self.api.at("apply").call(
                "POST", Applied, document, force=force or None, dry_run=dry_run or None
            )

    async def pull(self) -> JsonObject:
        """The published models, agents and evaluations, as a document that holds no secret and applies unchanged."""
        return await self.api.at("suite").json("GET")

    async def start_private_runs(
        self, suite: AnySuite, /, *, idempotency_key: str | None = None, **request: object
    ) -> PrivateRuns:
        """Play a private copy of a document or a suite file, as `runjury run` does. Nothing is published.

        The other arguments are the fields of `POST /v1/runs/private`, such as `repeats`, `filter` and `release`.
        """
        async with self._to_play(suite, [], request.get("concurrency")) as document:
            body = {**request, "suite": document}
            return await self.api.at("runs", "private").create(PrivateRuns, body, idempotency_key)

    async def start_runs(
        self,
        evaluation: str,
        *,
        agent: str | None = None,
        version: int | None = None,
        model: str | None = None,
        models: Sequence[str] = (),
        repeats: int | None = None,
        on_behalf_of: str | None = None,
        release: str | None = None,
        filter: str | None = None,
        concurrency: int | None = None,
        rubrics: Mapping[str, Sequence[str]] | None = None,
        baseline: Mapping[str, BaselineCounts] | None = None,
        idempotency_key: str | None = None,
    ) -> list[Run]:
        """Start a run for each of the evaluation's agents, or for the one named, and on each of the `models`.

        A person may name a draft as `version`, or in `agent` as `support@3`, and runs as the evaluation's `run_as`.
        `rubrics` are those of a baseline's report. `baseline` has that report's counts by agent, and makes a run replay
        what seems to have broken. Asking again with the same `idempotency_key` returns the same runs.
        """
        request = {
            "agent": agent,
            "version": version,
            "model": model,
            "models": list(models) or None,
            "repeats": repeats,
            "on_behalf_of": on_behalf_of,
            "release": release,
            "filter": filter,
            "concurrency": concurrency,
            "rubrics": rubrics or None,
            "baseline": baseline or None,
        }
        started = await self.api.at("evaluations", evaluation, "runs").create(StartedRuns, request, idempotency_key)
        return started.runs

    async def start_unsaved_run(
        self, /, *, suite: AnySuite | None = None, idempotency_key: str | None = None, **request: object
    ) -> Run:
        """Grade `cases` that an `agent` is asked, or recorded `conversations`, with no stored evaluation.

        The arguments are the fields of `POST /v1/runs`, as plain data.
        """
        named = list(named_in_checks(request.get("methods"), "methods"))
        if isinstance(agent := request.get("agent"), str) and is_reference(agent):
            named.append(NamedFunction("agent", agent, ["agent"]))
        async with self._to_play(suite, named, request.get("concurrency")) as document:
            started = await self.api.at("runs").create(StartedRuns, {**request, "suite": document}, idempotency_key)
        [run] = started.runs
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
        api = self.api.at("runs", run_id, "regrade")
        async with self._to_play(suite, list(named_in_checks(checks, "checks")), concurrency) as document:
            return await api.create(Regrading, {**request, "suite": document}, idempotency_key)

    async def run(self, run_id: str) -> Run:
        return await self.api.at("runs", run_id).get(Run)

    async def runs(self, *, evaluation: str | None = None, status: Iterable[RunStatus] = ()) -> AsyncIterator[Run]:
        """Every run that matches, fetched a page at a time."""
        statuses = [status] if isinstance(status, str) else list(status)
        async for run in self.api.at("runs").items(Run, evaluation=evaluation, status=statuses):
            yield run

    async def wait(self, runs: Iterable[Run], *, on_progress: Callable[[list[Run]], object] | None = None) -> list[Run]:
        """Return the runs once all have ended. `on_progress` is given their newest state after each look."""
        newest = {run.id: run for run in runs}
        unfinished = deque(run.id for run in newest.values() if run.status in UNFINISHED)
        # One look per pause, in turn, so that the load on the server does not grow with the number of runs.
        while unfinished:
            run = newest[unfinished.popleft()]
            # Looking costs the run some speed, and matters only near its end.
            far_to_go = run.steps_total - run.steps_done > 200
            pause = self.api.poll_seconds * (4 if far_to_go else 1)
            next_look = time.monotonic() + pause
            run = await self.api.at("runs", run.id).with_patience(self._patience).get(Run, wait=pause)
            newest[run.id] = run
            if on_progress:
                on_progress(list(newest.values()))
            if run.status in UNFINISHED:
                unfinished.append(run.id)
                # A server of the first release does not wait.
                await asyncio.sleep(next_look - time.monotonic())
        return list(newest.values())

    async def report(self, run_id: str) -> Report:
        """Every step with its answer and outcomes, as far as the run has come."""
        return await self.api.at("runs", run_id, "report").with_patience(self._patience).get(Report)

    async def compare(self, baseline_id: str, run_id: str) -> Comparison:
        """Whether the second run is worse than the first. For reports at hand there is `runjury.compare`."""
        return await self.api.at("runs", run_id, "comparison").get(Comparison, baseline=baseline_id)

    async def cancel(self, run_id: str) -> Run:
        """Stop a run at its next step. One that has ended stays as it is."""
        return await self.api.at("runs", run_id, "cancel").call("POST", Run)

    @asynccontextmanager
    async def _to_play(
        self, suite: AnySuite | None, named: Sequence[NamedFunction], concurrency: object
    ) -> AsyncIterator[JsonObject | None]:
        """The suite's document, for a request that starts runs. They get its functions, and the `named` ones."""
        suite = suite if suite is None else _read(suite)
        with _document_of(suite, "suite") as document:
            functions = NO_FUNCTIONS
            if self.is_local:
                functions = {**given_functions(), **await functions_of(suite or {}), **await load(named, Path.cwd())}
            if functions and concurrency == 1:
                from runjury.functions.in_turn import in_turn

                functions = in_turn(functions)
            with giving(functions):
                yield document


async def functions_of(suite: AnySuite) -> Functions:
    """Those of a file are imported from its folder, and those of a document from the current one."""
    suite = _read(suite)
    document, folder = (suite.document, suite.folder) if isinstance(suite, SuiteFile) else (suite, Path.cwd())
    return await load(named_in_suite(document, "suite"), folder)


def _read(suite: AnySuite) -> SuiteFile | Mapping[str, Any]:
    return suite if isinstance(suite, SuiteFile | Mapping) else read_suite(suite)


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
