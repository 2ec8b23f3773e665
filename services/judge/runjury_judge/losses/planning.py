"""Settles what an analysis reads, and which models it asks."""

from collections.abc import Mapping
from datetime import timedelta

from runjury_base.problems import Refused, invalid_field
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.agents.resolved import ResolvedAgent, ResolveRequest
from runjury_contracts.checks import JudgedCheck
from runjury_contracts.runs.analyses import AnalysisRequest, RunOrigins
from runjury_contracts.runs.runs import RECORDED, UNFINISHED
from runjury_judge.losses.domain.failures import Plan
from runjury_judge.losses.means import Means
from runjury_kit.database.columns import now
from runjury_kit.peers import segment

DEFAULT_PERIOD = timedelta(days=7)


async def plan_analysis(means: Means, caller: Caller, request: AnalysisRequest) -> Plan:
    """For a caller that is neither key nor person, the run's own key pays. Raises Refused, or Unavailable."""
    organization, changes = caller.organization, dict[str, object]()
    own: Mapping[str, PinnedModel] = {}
    if request.run:
        origins = await _origins(means, caller, request.run)
        own = origins.private_models or {}
        plan = await _of_run(means, organization, request, origins)
    else:
        plan = await _of_traffic(means, caller, request)
    if caller.actor:
        changes["key"] = await means.directory.payer(caller, request.key or plan.key, *{plan.agent} - {RECORDED})
    if request.embedding_model:
        changes["embedder"] = await _named(means, organization, "embedding_model", request.embedding_model, own)
    if request.judge_model:
        changes |= {
            "judge": await _named(means, organization, "judge_model", request.judge_model, own),
            "checks_judges": {},
        }
    if request.rules_only:
        changes |= {"judge": None, "checks_judges": {}}
    return plan.model_copy(update=changes)


async def _origins(means: Means, caller: Caller, run: str) -> RunOrigins:
    target = f"/internal/runs/{segment(run)}/origins"
    origins = await means.context.peer("orchestrator").ask(caller, target, RunOrigins)
    if origins.run.status in UNFINISHED:
        raise Refused(409, f"The run is {origins.run.status}. Only a finished run can be analysed.")
    if origins.run.content in ("erased", "expired"):
        raise Refused(409, f"The run's content is {origins.run.content}, so there is nothing to analyse.")
    return origins


async def _of_run(means: Means, organization: str, request: AnalysisRequest, origins: RunOrigins) -> Plan:
    judge = origins.judge
    named = origins.named_judges
    if origins.run.private and origins.private_models is None:
        # Its own judges are out of reach. Published ones of their names stand in, or else the rules alone.
        judge = judge and await _published(means, organization, judge.identifier)
        named = {name: model for name in named if (model := await _published(means, organization, name))}
    return Plan(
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


async def _published(means: Means, organization: str, identifier: str) -> PinnedModel | None:
    try:
        return await _named(means, organization, "judge_model", identifier, {})
    except Refused:
        return None


async def _of_traffic(means: Means, caller: Caller, request: AnalysisRequest) -> Plan:
    caller.require("threads")
    organization = caller.organization
    until = min(request.until or now(), now())
    since = request.since or until - DEFAULT_PERIOD
    if since >= until:
        raise invalid_field("since", "must be in the past, and before until")
    cast = await cast_for(means, caller, request.agent or "")
    judges = {p.judge.identifier: p.judge for p in cast.live if p.judge and isinstance(p.check, JudgedCheck)}
    judge = cast.model if cast.model and not cast.model.router else None
    if judge is None and (default := (await means.directory.organization(organization)).settings.default_judge):
        judge = await _named(means, organization, "judge_model", default, {})
    return Plan(
        request=request.model_copy(update={"agent": cast.agent.identifier, "since": since, "until": until}),
        agent=cast.agent.identifier,
        key=caller.key,
        judge=judge or next(iter(judges.values()), None),
        checks_judges=judges,
        about={planned.check.label: about for planned in cast.live if (about := planned.check.about)},
    )


async def cast_for(means: Means, caller: Caller, agent: str) -> ResolvedAgent:
    """Not from the directory, which does not know whether the caller reaches an agent that is named by its id."""
    return await means.context.peer("registry").ask(
        caller, "/internal/casts", ResolvedAgent, ResolveRequest(agent=agent)
    )


async def _named(
    means: Means, organization: str, field: str, identifier: str, own: Mapping[str, PinnedModel]
) -> PinnedModel:
    """`own` are a private run's."""
    model = own.get(identifier) or await _stored(means, organization, field, identifier)
    if model.router:
        raise invalid_field(field, f"{identifier!r} is a router, and this must be the same model on every call")
    return model


async def _stored(means: Means, organization: str, field: str, identifier: str) -> PinnedModel:
    reader = Caller(organization=organization, key="", scopes=["read"])
    reply = await means.context.peer("registry").forward(reader, "GET", f"/v1/models/{segment(identifier)}", {}, b"")
    if reply.status == 404:
        raise invalid_field(field, f"there is no model {identifier!r}")
    return reply.read(PinnedModel)
