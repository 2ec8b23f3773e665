"""Planning the runs of a suite that is not to be published.

The suite is saved and planned as any other, so a private run plays just what applying the suite would publish.
"""

from asyncio import to_thread
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from runjury_base.addresses import host_of
from runjury_base.ids import Prefix, derived_id
from runjury_base.problems import FieldError, Location, Refused, errors_under, invalid, invalid_field, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentSpec
from runjury_contracts.agents.models import Connection, ModelView
from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_contracts.evaluations.evaluations import EvaluationSpec
from runjury_contracts.evaluations.suites import Applied, Suite
from runjury_contracts.runs.private import PlannedSuite, PrivateCopy, PrivatePlan, address_key
from runjury_contracts.runs.runs import RunPlan, RunRequest
from runjury_contracts.runs.unsaved import unsaved_id
from runjury_kit.addresses import sealed_in
from runjury_registry import credentials
from runjury_registry.agents import store as agents
from runjury_registry.equality import canonical
from runjury_registry.evaluations import store as evaluations
from runjury_registry.evaluations.domain import checks_of
from runjury_registry.models import store as models
from runjury_registry.models.domain import pin
from runjury_registry.plans import borrowed_secrets, service
from runjury_registry.refusals import warned
from runjury_registry.suites import service as suites
from runjury_registry.suites.service import checked_suite
from runjury_registry.tenant import Registry, Tenant

_PRICES = ("input_price", "output_price")


@dataclass(frozen=True)
class _Published:
    """How things stood before the suite was saved over them."""

    models: Mapping[str, ModelView]
    connections: Mapping[str, Connection]
    """Of models and endpoint agents, by id."""
    scenario_ids: Mapping[str, set[str]]
    """By the identifier of an evaluation."""


async def plan_suite(
    registry: Registry,
    caller: Caller,
    suite: Suite,
    request: RunRequest,
    *,
    evaluation: str | None = None,
    models_only: bool = False,
    restored: Collection[str] = (),
) -> PlannedSuite:
    """Plan private runs of the suite's evaluations, or of one. It works on a copy, and so takes no database lock."""
    from runjury_registry.plans import scratch

    names = [evaluation] if evaluation else [spec.identifier for spec in suite.evaluations]
    agent_names = {*(spec.identifier for spec in suite.agents), (request.agent or "").partition("@")[0]}
    evaluation_names = {*(spec.identifier for spec in suite.evaluations), *names}

    def plan_on_copy(rows: scratch.Rows, whole: Suite) -> PlannedSuite:
        with scratch.holding(rows) as connection, registry.tenant(connection, caller.organization) as tenant:
            return _plan(tenant, caller, whole, [] if models_only else names, request, restored)

    with errors_under("suite"):
        async with checked_suite(suite, registry.limits) as (whole, warnings), registry.copying:
            rows = await registry.context.db.read(
                lambda connection: scratch.rows_for(connection, caller.organization, agent_names, evaluation_names)
            )
            return warned(await to_thread(plan_on_copy, rows, whole), warnings)


def _plan(
    tenant: Tenant, caller: Caller, suite: Suite, names: Sequence[str], request: RunRequest, restored: Collection[str]
) -> PlannedSuite:
    """`names` are the evaluations to plan. `restored` are the addresses whose hidden part was filled in."""
    suites.require_reach(caller, suite)
    refuse_any(borrowed_secrets.errors(tenant, caller, suite, restored))
    published = _published(tenant, suite)
    if caller.key:
        # A key pays for its own runs, and need not be one that could name that payer.
        unpaid = [spec.model_copy(update={"run_as": None}) for spec in suite.evaluations]
        suite = suite.model_copy(update={"evaluations": unpaid})
    applied = suites.save(tenant, caller, suite, may_change_models=True)
    own_models, new_ids = _models(tenant, caller, applied, published)
    planner = _Planner(tenant, caller, suite, published, own_models, new_ids)
    return PlannedSuite(
        plans=[planner.plan(name, request) for name in names], models=own_models, warnings=applied.warnings
    )


def _published(tenant: Tenant, suite: Suite) -> _Published:
    stored_models = models.by_identifier(tenant)
    connections = {}
    # A secret that was sealed under another key cannot be read, and the suite may well bring its own.
    for model in filter(None, (stored_models.get(spec.identifier) for spec in suite.models)):
        with suppress(Refused):
            connections[model.id] = models.connection(tenant, model.id)
    for agent in filter(None, (agents.find(tenant, spec.identifier) for spec in suite.agents if spec.endpoint)):
        with suppress(Refused):
            connections[agent.id] = agents.connection(tenant, agent.id, agent.version)
    stored = filter(None, (evaluations.find(tenant, spec.identifier) for spec in suite.evaluations))
    scenario_ids = {one.identifier: {scenario.id for scenario in one.scenarios} for one in stored}
    return _Published(stored_models, connections, scenario_ids)


def _models(
    tenant: Tenant, caller: Caller, applied: Applied, published: _Published
) -> tuple[PrivateCopy, dict[str, str]]:
    """The suite's models, and the ids that those get which differ from the published ones."""
    pinned = {}
    connections = {}
    new_ids = {}
    for item in applied.models:
        model = pin(models.get(tenant, item.id))
        connection = models.connection(tenant, item.id)
        if item.change != "unchanged":
            new_ids[item.id] = _own_id(tenant, "MOD", connection, canonical(model.model_dump(exclude={"id"})))
            model = model.model_copy(update={"id": new_ids[item.id]})
            live = published.connections.get(item.id)
            is_alike = (
                live
                and _call_settings(live) == _call_settings(connection)
                and published.models[item.identifier].name == model.name
            )
            if not is_alike:
                connection = connection.model_copy(update={"id": _own_id(tenant, "MOD", connection, model.name)})
            if not borrowed_secrets.may_publish_models(caller):
                connection = _no_cheaper(connection, model.name, published.models)
        pinned[model.identifier] = model
        connections[model.id] = connection
    return PrivateCopy(models=pinned, connections=connections), new_ids


def _call_settings(connection: Connection) -> str:
    return canonical(connection.model_dump(exclude={"id", *_PRICES}))


def _own_id(tenant: Tenant, prefix: Prefix, connection: Connection, name: str) -> str:
    """An id for a private connection. Calls with one id slow down together, so live traffic must not share it."""
    return derived_id(
        prefix, tenant.organization, name, tenant.keyring.mac("copy", _call_settings(connection).encode()).hex()
    )


def _no_cheaper(connection: Connection, name: str, published: Mapping[str, ModelView]) -> Connection:
    """Raise the prices to the published ones, or a key could get round its budget by leaving them out."""
    host = host_of(connection.url)
    alike = [model for model in published.values() if model.name == name and host_of(model.base_url) == host]
    given = {price: [getattr(one, price) for one in (connection, *alike)] for price in _PRICES}
    highest = {price: max((one for one in known if one is not None), default=None) for price, known in given.items()}
    return connection.model_copy(update=highest)


@dataclass(frozen=True)
class _Planner:
    tenant: Tenant
    caller: Caller
    suite: Suite
    published: _Published
    models: PrivateCopy
    new_ids: Mapping[str, str]

    def plan(self, name: str, request: RunRequest) -> PrivatePlan:
        position = next((at for at, spec in enumerate(self.suite.evaluations) if spec.identifier == name), None)
        if position is None and not self.caller.may_be_sent_texts:
            raise invalid_field("evaluations", f"has none that is called {name!r}")
        place: Location = ["evaluations"] if position is None else ["evaluations", position]
        try:
            plan = service.plan_runs(self.tenant, self.caller, name, request)
            resolved = [self._with_new_ids(sealed_in(one, self.tenant.addresses.seal)) for one in plan.casts]
        except Refused as refusal:
            causes = [str(error) for error in refusal.problem.errors] or [refusal.problem.detail]
            raise invalid(*(FieldError.at(place, f"cannot be run: {cause}") for cause in causes)) from None
        of_checks: dict[str, Connection] = {}
        if position is not None:
            of_checks.update(self._addresses(plan.evaluation.id, self.suite.evaluations[position]))
            plan = self._with_stable_ids(plan)
        copies = [self._copy(one, of_checks) for one in resolved]
        plan = plan.model_copy(update={"casts": resolved, "sealed": True})
        return PrivatePlan(plan=plan, copies=copies, own_agents=[spec.identifier for spec in self.suite.agents])

    def _spec_of(self, resolved: ResolvedAgent) -> AgentSpec | None:
        return next((spec for spec in self.suite.agents if spec.identifier == resolved.agent.identifier), None)

    def _with_new_ids(self, resolved: ResolvedAgent) -> ResolvedAgent:
        """A model is pinned in five places of a resolved agent, and its id is a text that nothing else holds."""
        written = before = resolved.model_dump_json()
        for old, new in self.new_ids.items():
            written = written.replace(old, new)
        if written == before:
            return resolved
        if self._spec_of(resolved) is None and not self.caller.may_be_sent_texts:
            message = f"{resolved.agent.identifier!r} is not in the file, and its prompt would go to a model that is"
            raise invalid_field("agents", f"{message}. Add the agent, or use a key with the scope 'read'")
        return ResolvedAgent.model_validate_json(written)

    def _copy(self, resolved: ResolvedAgent, of_checks: Mapping[str, Connection]) -> PrivateCopy:
        connections = {**self.models.connections, **of_checks}
        agent = resolved.agent
        if spec := self._spec_of(resolved):
            connections |= self._addresses(agent.id, spec)
        if spec and spec.endpoint:
            connection = agents.connection(self.tenant, agent.id, agent.version)
            if connection != self.published.connections.get(agent.id):
                own_id = _own_id(self.tenant, "AGT", connection, agent.identifier)
                connection = connection.model_copy(update={"id": own_id})
            connections[agent.id] = connection
        return PrivateCopy(models=self.models.models, connections=connections)

    def _addresses(self, owner: str, spec: AgentSpec | EvaluationSpec) -> Iterator[tuple[str, Connection]]:
        """The connections of a spec's tools and `http` checks, by the sealed address that a run's snapshot has."""
        parts = agents.parts_of(spec) if isinstance(spec, AgentSpec) else checks_of(spec)
        for url in filter(None, {credentials.address_of(part) for _, part in parts}):
            connection = credentials.connection(self.tenant, owner, url, None)
            own_id = _own_id(self.tenant, "AGT", connection, spec.identifier)
            key = address_key("agent" if isinstance(spec, AgentSpec) else "evaluation", self.tenant.addresses.seal(url))
            yield key, connection.model_copy(update={"id": own_id})

    def _with_stable_ids(self, plan: RunPlan) -> RunPlan:
        """Replace the random ids that unpublished things just got by ones that the file's next run gets too."""
        name = plan.evaluation.identifier
        published = self.published.scenario_ids.get(name)
        seen: Counter[str] = Counter()
        ids = {}
        for scenario in plan.evaluation.scenarios:
            seen[scenario.title] += 1
            is_published = published is not None and scenario.id in published
            ids[scenario.id] = (
                scenario.id if is_published else derived_id("SCN", name, scenario.title, seen[scenario.title])
            )
        changes = {
            "id": unsaved_id(self.tenant.organization, name) if published is None else plan.evaluation.id,
            "scenarios": [
                scenario.model_copy(update={"id": ids[scenario.id]}) for scenario in plan.evaluation.scenarios
            ],
        }
        saved_from = {ids[scenario]: sources for scenario, sources in plan.saved_from.items()}
        return plan.model_copy(
            update={"evaluation": plan.evaluation.model_copy(update=changes), "saved_from": saved_from}
        )
