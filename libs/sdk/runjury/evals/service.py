"""Grading a dataset and clustering its failures, each as one call that waits for the end."""

import asyncio
import json
import warnings
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from typing import Any, TypeVar

from runjury import analyses
from runjury.datasets import DatasetError, Source, mistakes_in, read_dataset
from runjury.evals.functions import FunctionsAtHand
from runjury.evals.results import EvalResult, LossClusters
from runjury.evals.rows import RunRows, read_rows
from runjury.json_values import jsonable
from runjury.runs import RunsClient
from runjury.types import kind_named
from runjury_base.functions import ONLY_LOCAL, Functions, giving
from runjury_base.problems import Refused, Unavailable
from runjury_contracts.runs.analyses import Analysis, AnalysisSummary, Member
from runjury_contracts.runs.runs import Report, Run
from runjury_contracts.turns.outcomes import CheckedTurn
from runjury_kit.settings import SetupError

Metric = str | Mapping[str, Any] | Callable[..., object]
"""A kind's name, a check as a suite file has it, or a Python function."""
Job = TypeVar("Job", Run, AnalysisSummary)
T = TypeVar("T")

_EXPLAINING_SECONDS = 60
_CLUSTERS_WITH_TURNS = 20


class AsyncEvals:
    """`client.evals`: grades a dataset, and clusters failures."""

    def __init__(self, client: RunsClient) -> None:
        self._client = client

    async def evaluate(
        self,
        dataset: Source,
        metrics: Metric | Iterable[Metric] | None = None,
        *,
        judge_model: str | None = None,
        agent: str | Callable[..., object] | None = None,
        key: str | None = None,
        tools: Sequence[Mapping[str, Any]] | None = None,
        columns: Mapping[str, str | None] | None = None,
        sheet: str | None = None,
        name: str | None = None,
        repeats: int | None = None,
        concurrency: int | None = None,
        release: str | None = None,
        timeout_ms: int | None = None,
        baseline: EvalResult | Report | str | None = None,
        on_progress: Callable[[list[Run]], object] | None = None,
    ) -> EvalResult:
        """Put a dataset's questions to `agent`, or with no agent, grade the conversations that it holds.

        Without `metrics`, it is graded by `general_quality` and by the methods that read what its rows expect.
        `tools` are the definitions for recorded conversations that bring none. `columns` gives a field's header.
        `agent` and each metric may be a Python function, on `Client.local()`. `timeout_ms` bounds each call of one.
        A person, who has no key, gives as `key` the id of one to charge.
        A malformed row raises DatasetError before any model is called. An interruption cancels the run.
        """
        if agent and tools:
            raise SetupError("`tools` describes recorded conversations. An agent has tools of its own.")
        at_hand = FunctionsAtHand(timeout_ms)
        agent = agent if agent is None or isinstance(agent, str) else at_hand.add(agent, "agent", "agent")
        given = [metrics] if isinstance(metrics, str | Mapping) or callable(metrics) else metrics
        methods = None if given is None else [_method_of(at_hand.named(one, at)) for at, one in enumerate(given)]
        if at_hand.functions and not self._client.is_local:
            raise SetupError(f"This client talks to a server, and {ONLY_LOCAL}.")
        table = await read_dataset(self._client.api, dataset, sheet)
        for warning in table.warnings:
            warnings.warn(f"{table.name}: {warning}", stacklevel=2)
        rows = read_rows(table, columns or {}, asked=bool(agent), tools=jsonable(tools))
        before = await self._report(baseline) if baseline else None
        request = {
            "methods": methods,
            "judge_model": judge_model,
            "agent": agent,
            "key": key,
            "name": name or _name_for(rows, agent),
            "repeats": repeats,
            "concurrency": concurrency,
            "release": release,
            "rubrics": before and before.rubrics,
        }
        [run] = await _wait_or_cancel(
            self._start(rows, request, at_hand.functions),
            lambda run: self._client.wait([run], on_progress=on_progress),
            self._client.cancel,
        )
        return await self.result(run, baseline=before)

    async def result(self, run: Run | str, *, baseline: EvalResult | Report | str | None = None) -> EvalResult:
        """Any run as far as it has come. After a failed rubric metric, this waits a minute at most for its clusters."""
        result = EvalResult(await self._report(run))
        if baseline:
            from runjury_statistics.comparison import compare

            result.comparison = compare(await self._report(baseline), result.report)
        if analyses.is_analysed_automatically(result.report):
            # Whatever goes wrong with what nobody asked for must not cost the result.
            with suppress(TimeoutError, Refused, Unavailable):
                async with asyncio.timeout(_EXPLAINING_SECONDS):
                    started = await analyses.ensure(self._client.api, result.report.id)
                    result.analysis = await analyses.wait(self._client.api, started.id)
        return result

    async def generate_loss_clusters(
        self,
        eval_result: EvalResult | Run | str | None = None,
        *,
        agent: str | None = None,
        key: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
        judge_model: str | None = None,
        rules_only: bool = False,
        embedding_model: str | None = None,
        similarity: float | None = None,
        max_failures: int | None = None,
        on_progress: Callable[[Analysis], object] | None = None,
    ) -> LossClusters:
        """Cluster the failures of a result, a run or a run's id, or else the live failures of `agent`.

        A result that is given here shows these clusters from then on. An interruption cancels the analysis.
        `key` is for a person: the id of the key to charge.
        """
        if (eval_result is None) == (agent is None):
            raise SetupError("Give either `eval_result`, or an `agent` whose live failures are analysed.")
        api = self._client.api
        report = None if eval_result is None else await self._report(eval_result)
        starting = analyses.start(
            api,
            run=report and report.id,
            agent=agent,
            key=key,
            since=since.astimezone() if since else None,
            until=until.astimezone() if until else None,
            judge_model=judge_model,
            rules_only=rules_only,
            embedding_model=embedding_model,
            similarity=similarity,
            max_failures=max_failures,
        )
        analysis = await _wait_or_cancel(
            starting,
            lambda started: analyses.wait(api, started.id, on_progress=on_progress),
            lambda analysis_id: analyses.cancel(api, analysis_id),
        )
        analysis = await analyses.with_all_clusters(api, analysis)
        if isinstance(eval_result, EvalResult):
            eval_result.analysis = analysis
        turns = [] if report else await self._live_examples(analysis)
        return LossClusters(analysis, await self._members(analysis), report, turns)

    async def _start(self, rows: RunRows, request: Mapping[str, Any], functions: Functions) -> Run:
        try:
            with giving(functions):
                return await self._client.start_unsaved_run(**{**request, rows.field: rows.documents})
        except Refused as refusal:
            if mistakes := list(mistakes_in(refusal, rows.field, rows.places)):
                raise DatasetError(rows.name, mistakes) from None
            if errors := [error for error in refusal.problem.errors if error.location[:1] == ["methods"]]:
                raise SetupError("\n".join(f"metrics{str(one).removeprefix('methods')}" for one in errors)) from None
            raise

    async def _report(self, run: EvalResult | Run | str) -> Report:
        if isinstance(run, EvalResult | Report):
            return run.report if isinstance(run, EvalResult) else run
        return await self._client.report(run if isinstance(run, str) else run.id)

    async def _members(self, analysis: Analysis) -> dict[int, list[Member]]:
        members = {cluster.id: cluster.examples for cluster in analysis.clusters}
        for cluster in analysis.clusters:
            if cluster.count > len(cluster.examples):
                members[cluster.id] = [one async for one in analyses.members(self._client.api, analysis.id, cluster.id)]
        return members

    async def _live_examples(self, analysis: Analysis) -> list[CheckedTurn]:
        """A turn that has been erased since is left out."""
        examples = (member for cluster in analysis.clusters[:_CLUSTERS_WITH_TURNS] for member in cluster.examples)
        turns = []
        for turn_id in dict.fromkeys(member.turn_id for member in examples):
            with suppress(Refused):
                turns.append(await self._client.api.at("turns", turn_id).get(CheckedTurn))
        return turns


def _method_of(metric: Metric) -> Any:
    return {"kind": kind_named(metric)} if isinstance(metric, str) else jsonable(metric)


def _name_for(rows: RunRows, agent: str | None) -> str:
    """The default name of a run. Runs of one name share rubrics, which fit one agent's instructions and tools."""
    if agent:
        setups = {agent.partition("@")[0]}
    else:
        setups = {
            json.dumps([[m for m in row["messages"] if m.get("role") in ("system", "developer")], row.get("tools")])
            for row in rows.documents
        }
    return f"unsaved-{sha256(json.dumps(sorted(setups)).encode()).hexdigest()[:12]}"


async def _wait_or_cancel(
    start: Coroutine[Any, Any, Job], wait: Callable[[Job], Awaitable[T]], cancel: Callable[[str], Awaitable[object]]
) -> T:
    """Start a job and await it. An interruption cancels it, even one that was only just asked for: it costs tokens."""
    starting = asyncio.create_task(start)
    try:
        return await wait(await asyncio.shield(starting))
    except asyncio.CancelledError:
        with suppress(Exception):
            await cancel((await starting).id)
        raise
