"""Which stored secrets a private run may use, for a caller who could not have published its suite.

A stored secret goes only to its own address in any case. Here it also has to serve the call that it was stored for.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial

from runjury_base.addresses import may_hold_secret
from runjury_base.problems import FieldError, Location
from runjury_checks.check import BaseCheck
from runjury_checks.kinds.http import Http
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentContent, AgentSpec, Endpoint
from runjury_contracts.agents.models import ModelFields, ModelSpec
from runjury_contracts.agents.tools import Tool
from runjury_contracts.evaluations.evaluations import EvaluationSpec
from runjury_contracts.evaluations.suites import Suite
from runjury_registry import credentials
from runjury_registry.agents import store as agents
from runjury_registry.equality import same
from runjury_registry.evaluations import store as evaluations
from runjury_registry.evaluations.domain import checks_of, methods_of, scenario_checks
from runjury_registry.models import store as models
from runjury_registry.refusals import in_each, under
from runjury_registry.tenant import Tenant

_FREE_IN_A_MODEL = {"parameters", "timeout_ms"}
_ADVICE = "to use the stored secrets with this key. Put your own in the file, or use a key with the scope 'manage'"


def may_publish_models(caller: Caller) -> bool:
    return "manage" in caller.scopes and caller.agents is None


def errors(tenant: Tenant, caller: Caller, suite: Suite, restored: Collection[str]) -> Iterator[FieldError]:
    """Where the suite uses a stored secret that it may not. `restored` addresses had their hidden part filled in."""
    if not may_publish_models(caller):
        yield from in_each("models", suite.models, partial(_of_model, tenant), restored)
    if "manage" not in caller.scopes:
        yield from in_each("agents", suite.agents, partial(_of_agent, tenant), restored)
        own_agents = {agent.identifier for agent in suite.agents}
        for position, spec in enumerate(suite.evaluations):
            unseen = [] if caller.may_be_sent_texts else [name for name in spec.agents if name not in own_agents]
            yield from under(_of_evaluation(tenant, spec, restored, unseen), "evaluations", position)
        yield from _of_own_models(tenant, suite, restored)


def _of_model(tenant: Tenant, spec: ModelSpec, restored: Collection[str]) -> Iterator[FieldError]:
    if (stored := models.find(tenant, spec.identifier)) is None:
        if spec.base_url in restored:
            yield _unlike(["base_url"])
        return
    secrets = {"api_key": stored.has_api_key, "headers": bool(stored.header_names)}
    borrows = any(is_stored and name not in spec.model_fields_set for name, is_stored in secrets.items())
    # A save refuses an address that has moved, in better words.
    if spec.base_url in restored or (borrows and spec.base_url == stored.base_url):
        for name in ModelFields.model_fields:
            if name not in _FREE_IN_A_MODEL and getattr(spec, name) != getattr(stored, name):
                yield _unlike([name])


def _of_agent(tenant: Tenant, spec: AgentSpec, restored: Collection[str]) -> Iterator[FieldError]:
    owner = agents.id_of(tenant, spec.identifier) or ""
    stored = agents.find(tenant, spec.identifier) or AgentContent()
    if endpoint := spec.endpoint:
        borrows = "headers" not in endpoint.model_fields_set and agents.headers_at(tenant, owner, endpoint.url)
        if borrows or endpoint.url in restored:
            for name in (field for field in Endpoint.model_fields if field != "timeout_ms"):
                if not (stored.endpoint and same(getattr(stored.endpoint, name), getattr(endpoint, name))):
                    yield _unlike(["endpoint", name])
    known = (part for _, part in agents.parts_of(stored))
    yield from _of_parts(tenant, owner, agents.parts_of(spec), known, restored)


def _of_own_models(tenant: Tenant, suite: Suite, restored: Collection[str]) -> Iterator[FieldError]:
    """A model says which tools are called, and with what. So one at an address of the caller's gets no stored tool."""
    published = {model.base_url for model in models.by_identifier(tenant).values()}
    own = {model.identifier: at for at, model in enumerate(suite.models) if model.base_url not in published}
    given = {agent.identifier: agent for agent in suite.agents}
    for name in sorted({name for spec in suite.evaluations for name in spec.agents} if own else ()):
        agent = given.get(name) or agents.find(tenant, name)
        # An agent that names no model can be played on any.
        places = [at for model, at in own.items() if agent and agent.model in (model, None)]
        if places and _borrows_a_tool(tenant, name, given.get(name), restored):
            message = f"must be a published one for the tools of {name!r} {_ADVICE}"
            yield FieldError.at(["models", places[0], "base_url"], message)


def _borrows_a_tool(tenant: Tenant, name: str, spec: AgentSpec | None, restored: Collection[str]) -> bool:
    owner = agents.id_of(tenant, name)
    tools = (spec or agents.find(tenant, name) or AgentContent()).tools
    with_own = {tool.address for tool in tools if spec and "headers" in tool.model_fields_set}
    for url in filter(None, (tool.address for tool in tools)):
        if url in restored or (spec is None and may_hold_secret(url)):
            return True
        if owner and url not in with_own and credentials.stored_headers(tenant, owner, url):
            return True
    return False


def _of_evaluation(
    tenant: Tenant, spec: EvaluationSpec, restored: Collection[str], unseen: Sequence[str]
) -> Iterator[FieldError]:
    """`unseen` are the agents whose prompt the caller may not read."""
    parts = [(location, check) for location, check in checks_of(spec) if isinstance(check, Http)]
    stored = evaluations.find(tenant, spec.identifier) if parts else None
    known: list[BaseCheck] = []
    if stored:
        known += (check for scenario in stored.scenarios for _, check in scenario_checks(scenario))
        if test_set := evaluations.load_test_set(tenant, stored):
            known += (method for _, method in methods_of(test_set))
    if unseen:
        services = set(map(credentials.address_of, known))
        message = f"would be sent the prompt of {unseen[0]!r}. Add that agent, or use a key with the scope 'read'"
        yield from (FieldError.at(location, message) for location, check in parts if check.url not in services)
    yield from _of_parts(tenant, stored.id if stored else "", parts, known, restored)


def _of_parts(
    tenant: Tenant,
    owner: str,
    parts: credentials.LocatedParts,
    known: Iterable[BaseCheck | Tool],
    restored: Collection[str],
) -> Iterator[FieldError]:
    parts = list(parts)
    calls = set(map(_call_of, known))
    with_own = {credentials.address_of(part) for _, part in parts if "headers" in part.model_fields_set}
    for location, part in parts:
        url = credentials.address_of(part)
        if url is None or _call_of(part) in calls:
            continue
        if url in restored or (url not in with_own and credentials.stored_headers(tenant, owner, url)):
            yield _unlike(location)


def _call_of(part: BaseCheck | Tool) -> tuple[str | None, ...]:
    """What tells one call from another. An MCP server has other tools than those that the agent was given."""
    return (part.url, part.mcp, part.name) if isinstance(part, Tool) else (credentials.address_of(part),)


def _unlike(location: Location) -> FieldError:
    return FieldError.at(location, f"must be as it is published {_ADVICE}")
