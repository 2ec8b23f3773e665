"""Reads what an operation is about before and after it, so that its entry can say what changed."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from runjury_base.problems import Refused
from runjury_contracts.access.audit import FieldChange
from runjury_kit.changes import changes_between
from runjury_registry import credentials
from runjury_registry.agents import store as agents
from runjury_registry.evaluations import store as evaluations
from runjury_registry.keys import store as keys
from runjury_registry.models.tables import models
from runjury_registry.organizations import store as organizations
from runjury_registry.people import store as people
from runjury_registry.rollouts.tables import rollouts
from runjury_registry.tenant import Operation, Tenant

State = dict[str, Any]


def _agent(tenant: Tenant, name: str) -> State:
    agent = agents.get(tenant, name)
    sealed = credentials.all_stored(tenant, agent.id)
    if of_endpoint := agents.headers_at(tenant, agent.id, agents.url_of(agent)):
        sealed["endpoint"] = of_endpoint
    return dict(agent) | {"secret_headers": sealed}


def _evaluation(tenant: Tenant, name: str) -> State:
    if found := evaluations.summary(tenant, name):
        return dict(found) | {"secret_headers": credentials.all_stored(tenant, found.id)}
    return {}


def _model(tenant: Tenant, name: str) -> State:
    """A sealed secret stays the same text until another is entered."""
    if row := tenant.row(models, tenant.names(models, name)):
        view = dict(row.content) | {"has_api_key": None, "header_names": None}
        return view | {"api_key": row.sealed_api_key, "secret_headers": row.sealed_headers}
    return {}


def _provider(tenant: Tenant, _name: str) -> State:
    # `runjury run` loads this module, and nothing of single sign-on.
    from runjury_registry.openid.tables import identity_providers

    if row := tenant.row(identity_providers):
        return dict(row.provider) | {"has_client_secret": None, "client_secret": row.sealed_secret}
    return {}


def _rollout(tenant: Tenant, name: str) -> State:
    rollout = tenant.scalar(rollouts.c.content, rollouts.c.id == name)
    return {"share": rollout.share} if rollout else {}


def _key(tenant: Tenant, name: str) -> State:
    fields = ("id", "name", "scopes", "agents", "rate_limit", "monthly_limit")
    key = keys.get(tenant, name)
    return {field: getattr(key, field) for field in fields}


def _person(tenant: Tenant, name: str) -> State:
    return people.get(tenant, name).model_dump(include={"id", "email", "role"})


def _child(tenant: Tenant, name: str) -> State:
    return {"capabilities": organizations.get_child(tenant, tenant.organization, name).capabilities}


_READERS: dict[str, Callable[[Tenant, str], State]] = {
    "agent": _agent,
    "evaluation": _evaluation,
    "model": _model,
    "rollout": _rollout,
    "key": _key,
    "person": _person,
    "organization": _child,
    "provider": _provider,
    "settings": lambda tenant, _name: dict(organizations.settings(tenant)),
}
_NAMING = ("identifier", "email", "name")
_DESCRIBED_WHEN_NEW = ("key", "person", "provider")


class Subjects:
    """Make it before the change, and call `describe` after it."""

    def __init__(self, tenant: Tenant, operation: Operation) -> None:
        self._tenant = tenant
        self._operation = operation
        named = [(kind, str(name)) for kind, name in operation.target.items() if kind in _READERS]
        self._before = {subject: self._read(*subject) for subject in (*named, *operation.subjects)}

    def describe(self, result: Any) -> tuple[list[FieldChange], dict[str, str]]:
        """The changes, and the names of the things by their ids."""
        changes = []
        names = {}
        made = self._operation.returns if self._operation.action.startswith("create_") else None
        subjects = self._before or ({(made, result.id): {}} if made in _DESCRIBED_WHEN_NEW else {})
        for (kind, name), before in subjects.items():
            # By its id, since it may have been renamed.
            after = self._read(kind, before.get("id", name))
            state = before or after
            naming = next((field for field in _NAMING if field in state), None)
            if naming:
                names[state["id"]] = state[naming]
            found = []
            if before and after:
                found = changes_between(before, after)
            elif after and kind in _DESCRIBED_WHEN_NEW:
                found = [one for one in changes_between(None, after) if one.field != [naming]]
            within = [f"{kind} {name}"] if len(self._operation.subjects) > 1 else []
            changes += [one.model_copy(update={"field": [*within, *one.field]}) for one in found]
        return changes, names

    def _read(self, kind: str, name: str) -> State:
        with suppress(Refused):
            return _READERS[kind](self._tenant, name)
        return {}
