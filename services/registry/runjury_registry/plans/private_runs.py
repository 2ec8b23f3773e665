"""Planning the runs of a suite that is not to be published.

The suite is saved and planned as any other, so a private run plays just what applying the suite would publish.
"""

from asyncio import to_thread
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress

from runjury_base.addresses import host_of
from runjury_base.ids import Prefix, derived_id
from runjury_base.problems import FieldError, Location, Refused, errors_under, invalid, invalid_field, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentSpec
from runjury_contracts.agents.models import Connection, ModelView, PinnedModel
from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_contracts.evaluations.evaluations import EvaluationSpec
from runjury_contracts.evaluations.suites import AppliedItem, Suite
from runjury_contracts.runs.private import PlannedSuite, PrivateCopy, PrivatePlan, address_key
from runjury_contracts.runs.runs import RunPlan, RunRequest
from runjury_contracts.runs.unsaved import unsaved_id
from runjury_kit.addresses import sealed_in
from runjury_registry import credentials
from runjury_registry.agents import store as agents
from runjury_registry.equality import canonical
from runjury_registry.evaluations import store as evaluations
from runjury_registry.evaluations.domain import checks_of
from runjury_registry.evaluations.uploads import checked
from runjury_registry.models import store as models
from runjury_registry.models.domain import pin
from runjury_registry.plans import borrowed_secrets, service
from runjury_registry.refusals import warned
from runjury_registry.suites import service as suites
from runjury_registry.suites.domain import suite_errors
from runjury_registry.tenant import Registry, Tenant

_PRICES = ("input_price", "output_price")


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
    """Plan private runs of the suite's evaluations, or of one. It works on a copy, and so takes no database lock.

    `restored` are the addresses whose hidden part was filled in.
    """
    from runjury_registry.plans import scratch

    names = [evaluation] if evaluation else [spec.identifier for spec in suite.evaluations]
    agent_names = {*(spec.identifier for spec in suite.agents), (request.agent or "").partition("@")[0]}
    evaluation_names = {*(spec.identifier for spec in suite.evaluations), *names}

    def plan_on_copy(rows: scratch.Rows, whole: Suite) -> PlannedSuite:
        with scratch.holding(rows) as connection:
            return registry.call(connection, caller.organization, plan, whole)

    def plan(tenant: Tenant, whole: Suite) -> PlannedSuite:
        suites.require_reach(caller, whole)
        refuse_any(borrowed_secrets.errors(tenant, caller, whole, restored))
        planner = _Planner(tenant, caller, whole)
        plans = [] if models_only else planner.plan_all(names, request)
        return PlannedSuite(plans=plans, models=planner.models, warnings=planner.applied.warnings)

    with errors_under("suite"):
        async with checked(suite, registry.limits, suite_errors) as (whole, warnings), registry.copying:
            rows = await registry.context.db.read(
                lambda connection: scratch.rows_for(connection, caller.organization, agent_names, evaluation_names)
            )
            return warned(await to_thread(plan_on_copy, rows, whole), warnings)


def _connections(tenant: Tenant, suite: Suite) -> dict[str, Connection]:
    """By id, the stored connections of the suite's models and endpoint agents."""
    connections = {}
    # A secret that was sealed under another key cannot be read, and the suite may well bring its own.
    for model in filter(None, (models.find(tenant, spec.identifier) for spec in suite.models)):
        with suppress(Refused):
            connections[model.id] = models.connection(tenant, model.id)
    for agent in filter(None, (agents.find(tenant, spec.identifier) for spec in suite.agents if spec.endpoint)):
        with suppress(Refused):
            connections[agent.id] = agents.connection(tenant, agent.id, agent.version)
    return connections


def _call_settings(connection: Connection) -> str:
    return canonical(connection.model_dump(exclude={"id", *_PRICES}))


def _own_id(tenant: Tenant, prefix: Prefix, connection: Connection, name: str) -> str:
    """An id for a private connection. Calls with one id slow down together, so live traffic must not share it."""
    settings = tenant.keyring.mac("copy", _call_settings(connection).encode()).hex()
    return derived_id(prefix, tenant.organization, name, settings)


def _no_cheaper(connection: Connection, name: str, published: Mapping[str, ModelView]) -> Connection:
    """Raise the prices to the published ones, or a key could get round its budget by leaving them out."""
    host = host_of(connection.url)
    alike = [model for model in published.values() if model.name == name and host_of(model.base_url) == host]
    given = {price: [getattr(one, price) for one in (connection, *alike)] for price in _PRICES}
    highest = {price: max((one for one in known if one is not None), default=None) for price, known in given.items()}
    return connection.model_copy(update=highest)


class _Planner:
    """Notes what is published, saves the suite over it, and then plans runs."""

    def __init__(self, tenant: Tenant, caller: Caller, suite: Suite) -> None:
        self.tenant = tenant
        self.caller = caller
        self.published_models = models.by_identifier(tenant)
        self.published_connections = _connections(tenant, suite)
        stored = filter(None, (evaluations.find(tenant, spec.identifier) for spec in suite.evaluations))
        self.published_scenarios = {one.identifier: {scenario.id for scenario in one.scenarios} for one in stored}
        if caller.key:
            # A key pays for its own runs, and need not be one that could name that payer.
            unpaid = [spec.model_copy(update={"run_as": None}) for spec in suite.evaluations]
            suite = suite.model_copy(update={"evaluations": unpaid})
        self.suite = suite
        self.applied = suites.save(tenant, caller, suite, may_change_models=True)
        self.new_ids: dict[str, str] = {}
        """For the models that differ from the published ones."""
        own = [self._model(item) for item in self.applied.models]
        self.models = PrivateCopy(
            models={model.identifier: model for model, _ in own},
            connections={model.id: connection for model, connection in own},
        )

    def _model(self, item: AppliedItem) -> tuple[PinnedModel, Connection]:
        model = pin(models.get(self.tenant, item.id))
        connection = models.connection(self.tenant, item.id)
        if item.change == "unchanged":
            return model, connection
        self.new_ids[item.id] = _own_id(self.tenant, "MOD", connection, canonical(model.model_dump(exclude={"id"})))
        live = self.published_connections.get(item.id)
        is_alike = live and _call_settings(live) == _call_settings(connection)
        if not (is_alike and self.published_models[item.identifier].name == model.name):
            connection = connection.model_copy(update={"id": _own_id(self.tenant, "MOD", connection, model.name)})
        if not borrowed_secrets.may_publish_models(self.caller):
            connection = _no_cheaper(connection, model.name, self.published_models)
        return model.model_copy(update={"id": self.new_ids[item.id]}), connection

    def plan_all(self, names: Sequence[str], request: RunRequest) -> list[PrivatePlan]:
        """The request's models are for the evaluations that have a use for them. It is refused only if none has."""
        takers = [name for name in names if self._takes_models(name, request)]
        without = request.model_copy(update={"model": None, "models": []}) if takers else request
        return [self._plan(name, request if name in takers else without) for name in names]

    def _takes_models(self, name: str, request: RunRequest) -> bool:
        if request.agent or not (request.model or request.models):
            return True
        evaluation = evaluations.find(self.tenant, name)
        played = evaluations.agents_of(self.tenant, evaluation) if evaluation else []
        return any(agent.form == "model" and (request.models or not agent.model) for agent in played)

    def _plan(self, name: str, request: RunRequest) -> PrivatePlan:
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
            if connection != self.published_connections.get(agent.id):
                own_id = _own_id(self.tenant, "AGT", connection, agent.identifier)
                connection = connection.model_copy(update={"id": own_id})
            connections[agent.id] = connection
        return PrivateCopy(models=self.models.models, connections=connections)

    def _addresses(self, owner: str, spec: AgentSpec | EvaluationSpec) -> Iterator[tuple[str, Connection]]:
        """The connections of a spec's tools and `http` checks, by their plain address."""
        parts = agents.parts_of(spec) if isinstance(spec, AgentSpec) else checks_of(spec)
        for url in filter(None, {credentials.address_of(part) for _, part in parts}):
            connection = credentials.connection(self.tenant, owner, url, None)
            own_id = _own_id(self.tenant, "AGT", connection, spec.identifier)
            key = address_key("agent" if isinstance(spec, AgentSpec) else "evaluation", connection.url)
            yield key, connection.model_copy(update={"id": own_id})

    def _with_stable_ids(self, plan: RunPlan) -> RunPlan:
        """Replace the random ids that unpublished things just got by ones that the file's next run gets too."""
        name = plan.evaluation.identifier
        published = self.published_scenarios.get(name)
        seen: Counter[str] = Counter()
        ids = {}
        for scenario in plan.evaluation.scenarios:
            seen[scenario.title] += 1
            derived = derived_id("SCN", name, scenario.title, seen[scenario.title])
            ids[scenario.id] = scenario.id if scenario.id in (published or ()) else derived
        scenarios = [scenario.model_copy(update={"id": ids[scenario.id]}) for scenario in plan.evaluation.scenarios]
        evaluation_id = unsaved_id(self.tenant.organization, name) if published is None else plan.evaluation.id
        evaluation = plan.evaluation.model_copy(update={"id": evaluation_id, "scenarios": scenarios})
        saved_from = {ids[scenario]: sources for scenario, sources in plan.saved_from.items()}
        return plan.model_copy(update={"evaluation": evaluation, "saved_from": saved_from})
