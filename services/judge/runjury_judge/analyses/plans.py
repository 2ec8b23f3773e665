"""Decides what an analysis reads, and which models it asks."""

from datetime import timedelta

from runjury_base.problems import Refused, invalid_field
from runjury_checks.judged import JudgedCheck
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.agents.resolved import ResolvedAgent, ResolveRequest
from runjury_contracts.runs.analyses import AnalysisRequest, RunOrigins
from runjury_contracts.runs.runs import RECORDED, UNFINISHED
from runjury_directory.client import directory_of
from runjury_judge.analyses.domain.failures import AnalysisPlan
from runjury_kit.database.columns import now
from runjury_kit.peers import segment
from runjury_kit.service import Context

DEFAULT_PERIOD = timedelta(days=7)


class _ModelFinder:
    """Finds the models that an analysis is to ask. A private run's own go before the stored ones."""

    def __init__(self, context: Context, organization: str, origins: RunOrigins | None) -> None:
        self._registry = context.peer("registry")
        self._reader = Caller(organization=organization, key="", scopes=["read"])
        self._private = (origins and origins.private_models) or {}

    async def named(self, identifier: str, field: str = "judge_model") -> PinnedModel:
        if (model := self._private.get(identifier)) is None:
            reply = await self._registry.forward(self._reader, "GET", f"/v1/models/{segment(identifier)}", {}, b"")
            if reply.status == 404:
                raise invalid_field(field, f"there is no model {identifier!r}")
            model = reply.read(PinnedModel)
        if model.router:
            raise invalid_field(field, f"{identifier!r} is a router, and this must be the same model on every call")
        return model

    async def if_usable(self, identifier: str) -> PinnedModel | None:
        try:
            return await self.named(identifier)
        except Refused:
            return None


async def plan_analysis(context: Context, caller: Caller, request: AnalysisRequest) -> AnalysisPlan:
    """Plan the analysis. If nobody asked for it, the run's own key pays. Raises Refused, or Unavailable."""
    origins = await _origins(context, caller, request.run) if request.run else None
    models = _ModelFinder(context, caller.organization, origins)
    plan = await (_of_run(request, origins, models) if origins else _of_traffic(context, caller, request, models))
    changes: dict[str, object] = {}
    if caller.actor:
        directory = await directory_of(context)
        changes["key"] = await directory.payer(caller, request.key or plan.key, *{plan.agent} - {RECORDED})
    if request.embedding_model:
        changes["embedder"] = await models.named(request.embedding_model, "embedding_model")
    if request.judge_model:
        changes |= {"judge": await models.named(request.judge_model), "checks_judges": {}}
    if request.rules_only:
        changes |= {"judge": None, "checks_judges": {}}
    return plan.model_copy(update=changes)


async def _origins(context: Context, caller: Caller, run: str) -> RunOrigins:
    target = f"/internal/runs/{segment(run)}/origins"
    origins = await context.peer("orchestrator").ask(caller, target, RunOrigins)
    if origins.run.status in UNFINISHED:
        raise Refused(409, f"The run is {origins.run.status}. Only a finished run can be analysed.")
    if origins.run.content in ("erased", "expired"):
        raise Refused(409, f"The run's content is {origins.run.content}, so there is nothing to analyse.")
    return origins


async def _of_run(request: AnalysisRequest, origins: RunOrigins, models: _ModelFinder) -> AnalysisPlan:
    judge = origins.judge
    named = origins.named_judges
    if origins.run.private and origins.private_models is None:
        # Its own judges are out of reach. Published ones of their names stand in, or else the rules alone.
        judge = judge and await models.if_usable(judge.identifier)
        named = {name: model for name in named if (model := await models.if_usable(name))}
    return AnalysisPlan(
        request=request,
        draft=origins.run.draft,
        run_key=origins.run.key,
        agent=origins.run.agent,
        evaluation_id=origins.evaluation_id,
        key=origins.key,
        judge=judge,
        checks_judges=named,
        private_run=None if origins.private_models is None else origins.run.id,
    )


async def _of_traffic(context: Context, caller: Caller, request: AnalysisRequest, models: _ModelFinder) -> AnalysisPlan:
    caller.require("threads")
    until = min(request.until or now(), now())
    since = request.since or until - DEFAULT_PERIOD
    if since >= until:
        raise invalid_field("since", "must be in the past, and before until")
    resolved = await resolve_agent(context, caller, request.agent or "")
    judges = {p.judge.identifier: p.judge for p in resolved.live if p.judge and isinstance(p.check, JudgedCheck)}
    judge = resolved.model if resolved.model and not resolved.model.router else None
    directory = await directory_of(context)
    if judge is None and (default := (await directory.organization(caller.organization)).settings.default_judge):
        judge = await models.named(default)
    return AnalysisPlan(
        request=request.model_copy(update={"agent": resolved.agent.identifier, "since": since, "until": until}),
        agent=resolved.agent.identifier,
        key=caller.key,
        judge=judge or next(iter(judges.values()), None),
        checks_judges=judges,
        about={planned.check.label: about for planned in resolved.live if (about := planned.check.about)},
    )


async def resolve_agent(context: Context, caller: Caller, agent: str) -> ResolvedAgent:
    """Asks the registry itself: the directory does not know whether the caller reaches an agent named by its id."""
    return await context.peer("registry").ask(caller, "/internal/casts", ResolvedAgent, ResolveRequest(agent=agent))
