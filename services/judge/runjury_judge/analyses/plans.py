"""Decides what an analysis reads, and which models it asks."""

from collections.abc import Mapping
from datetime import timedelta

from runjury_base.problems import Refused, invalid_field
from runjury_checks.judged import JudgedCheck
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.agents.resolved import ResolvedAgent, ResolveRequest
from runjury_contracts.runs.analyses import AnalysisRequest, RunOrigins
from runjury_contracts.runs.runs import RECORDED, UNFINISHED
from runjury_judge.analyses.domain.failures import AnalysisPlan
from runjury_judge.analyses.resources import AnalysisResources
from runjury_kit.database.columns import now
from runjury_kit.peers import segment
from runjury_kit.service import Context

DEFAULT_PERIOD = timedelta(days=7)


async def plan_analysis(resources: AnalysisResources, caller: Caller, request: AnalysisRequest) -> AnalysisPlan:
    """Plan the analysis. If nobody asked for it, the run's own key pays. Raises Refused, or Unavailable."""
    organization = caller.organization
    changes: dict[str, object] = {}
    private: Mapping[str, PinnedModel] = {}
    if request.run:
        origins = await _origins(resources, caller, request.run)
        private = origins.private_models or {}
        plan = await _of_run(resources, organization, request, origins)
    else:
        plan = await _of_traffic(resources, caller, request)
    if caller.actor:
        changes["key"] = await resources.directory.payer(caller, request.key or plan.key, *{plan.agent} - {RECORDED})
    if request.embedding_model:
        changes["embedder"] = await _model_named(
            resources, organization, "embedding_model", request.embedding_model, private
        )
    if request.judge_model:
        changes |= {
            "judge": await _model_named(resources, organization, "judge_model", request.judge_model, private),
            "checks_judges": {},
        }
    if request.rules_only:
        changes |= {"judge": None, "checks_judges": {}}
    return plan.model_copy(update=changes)


async def _origins(resources: AnalysisResources, caller: Caller, run: str) -> RunOrigins:
    target = f"/internal/runs/{segment(run)}/origins"
    origins = await resources.context.peer("orchestrator").ask(caller, target, RunOrigins)
    if origins.run.status in UNFINISHED:
        raise Refused(409, f"The run is {origins.run.status}. Only a finished run can be analysed.")
    if origins.run.content in ("erased", "expired"):
        raise Refused(409, f"The run's content is {origins.run.content}, so there is nothing to analyse.")
    return origins


async def _of_run(
    resources: AnalysisResources, organization: str, request: AnalysisRequest, origins: RunOrigins
) -> AnalysisPlan:
    judge = origins.judge
    named = origins.named_judges
    if origins.run.private and origins.private_models is None:
        # Its own judges are out of reach. Published ones of their names stand in, or else the rules alone.
        judge = judge and await _published_model(resources, organization, judge.identifier)
        named = {name: model for name in named if (model := await _published_model(resources, organization, name))}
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


async def _published_model(resources: AnalysisResources, organization: str, identifier: str) -> PinnedModel | None:
    try:
        return await _model_named(resources, organization, "judge_model", identifier, {})
    except Refused:
        return None


async def _of_traffic(resources: AnalysisResources, caller: Caller, request: AnalysisRequest) -> AnalysisPlan:
    caller.require("threads")
    organization = caller.organization
    until = min(request.until or now(), now())
    since = request.since or until - DEFAULT_PERIOD
    if since >= until:
        raise invalid_field("since", "must be in the past, and before until")
    resolved = await resolve_agent(resources.context, caller, request.agent or "")
    judges = {p.judge.identifier: p.judge for p in resolved.live if p.judge and isinstance(p.check, JudgedCheck)}
    judge = resolved.model if resolved.model and not resolved.model.router else None
    if judge is None and (default := (await resources.directory.organization(organization)).settings.default_judge):
        judge = await _model_named(resources, organization, "judge_model", default, {})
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


async def _model_named(
    resources: AnalysisResources, organization: str, field: str, identifier: str, private: Mapping[str, PinnedModel]
) -> PinnedModel:
    """`private` are a private run's own models, which go before the stored ones."""
    model = private.get(identifier) or await _stored_model(resources, organization, field, identifier)
    if model.router:
        raise invalid_field(field, f"{identifier!r} is a router, and this must be the same model on every call")
    return model


async def _stored_model(resources: AnalysisResources, organization: str, field: str, identifier: str) -> PinnedModel:
    reader = Caller(organization=organization, key="", scopes=["read"])
    reply = await resources.context.peer("registry").forward(
        reader, "GET", f"/v1/models/{segment(identifier)}", {}, b""
    )
    if reply.status == 404:
        raise invalid_field(field, f"there is no model {identifier!r}")
    return reply.read(PinnedModel)
