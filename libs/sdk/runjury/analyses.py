"""Loss analyses, through a client's `api`: `await start(client.api, run=run.id)`."""

import asyncio
from collections.abc import AsyncIterator, Callable
from datetime import datetime

from runjury.runs import PATIENCE_SECONDS
from runjury_checks.judged import Metric
from runjury_checks.kinds import KINDS
from runjury_client.api import Api
from runjury_contracts.runs.analyses import Analysis, AnalysisSummary, Cluster, Member
from runjury_contracts.runs.runs import UNFINISHED, Report

OnProgress = Callable[[Analysis], object]

_PAGE = 200


async def start(api: Api, **request: object) -> AnalysisSummary:
    """Start an analysis with the fields of `AnalysisRequest`: `run`, or `agent`, `since` and `until`, and models.

    What a judge has told an earlier analysis is not paid for again.
    """
    body = {name: value.isoformat() if isinstance(value, datetime) else value for name, value in request.items()}
    return await api.at("analyses").create(AnalysisSummary, body)


async def ensure(api: Api, run_id: str) -> AnalysisSummary:
    """The analysis that the run has or is about to get. With none, one starts that downloads nothing."""
    return await api.at("runs", run_id, "loss-clusters").call("POST", AnalysisSummary)


async def wait(api: Api, analysis_id: str, *, on_progress: OnProgress | None = None) -> Analysis:
    """Return the analysis once it has ended, which it may have by failing: look at its `status`."""
    while True:
        analysis = await get(api.with_patience(PATIENCE_SECONDS), analysis_id)
        if on_progress:
            on_progress(analysis)
        if analysis.status not in UNFINISHED:
            return analysis
        await asyncio.sleep(api.poll_seconds * (4 if analysis.failures - analysis.examined > 200 else 1))


async def get(api: Api, analysis_id: str) -> Analysis:
    return await api.at("analyses", analysis_id).get(Analysis)


async def cancel(api: Api, analysis_id: str) -> AnalysisSummary:
    return await api.at("analyses", analysis_id, "cancel").call("POST", AnalysisSummary)


async def with_all_clusters(api: Api, analysis: Analysis) -> Analysis:
    """The analysis with every cluster: the API gives it with only the largest."""
    if analysis.cluster_count <= len(analysis.clusters):
        return analysis
    clusters = api.at("analyses", analysis.id, "clusters").items(Cluster, limit=_PAGE)
    return analysis.model_copy(update={"clusters": [cluster async for cluster in clusters]})


def members(api: Api, analysis_id: str, cluster_id: int) -> AsyncIterator[Member]:
    """All failures of a cluster, the most typical first."""
    return api.at("analyses", analysis_id, "clusters", cluster_id, "members").items(Member, limit=_PAGE)


def is_analysed_automatically(report: Report) -> bool:
    """Whether the run completed with a failed rubric metric."""
    failed = (KINDS.get(check.kind) for check in report.checks if check.failed)
    return report.status == "completed" and any(kind and issubclass(kind, Metric) for kind in failed)
