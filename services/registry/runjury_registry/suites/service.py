"""Applying a suite without undoing what was done on the server since the last one, and pulling one."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from runjury_base.addresses import rewritten, writing
from runjury_base.documents import JsonObject
from runjury_base.problems import MOST_ERRORS, FieldError, Refused, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationSpec, EvaluationSummary
from runjury_contracts.evaluations.suites import SECTIONS, WOULD_UNDO, Applied, AppliedItem, Difference, Section, Suite
from runjury_grading.validation import live_warnings
from runjury_kit import audit
from runjury_kit.idempotency import Attempt
from runjury_kit.keyring import Keyring
from runjury_registry.agents import store as agents
from runjury_registry.equality import canonical
from runjury_registry.evaluations import store as evaluations
from runjury_registry.evaluations import versions
from runjury_registry.evaluations.schedules import schedule_warnings
from runjury_registry.evaluations.uploads import checked
from runjury_registry.models import store as models
from runjury_registry.refusals import in_each, under, warned
from runjury_registry.suites import domain
from runjury_registry.suites.tables import applied_parts
from runjury_registry.tenant import Operation, Registry, Tenant

Spec = TypeVar("Spec")
_NAMED_IN_DETAIL = 5
_SECRET_KEY = "secret key"
_SECRETS = "the key or secret headers"
_ON_THE_SERVER = {
    "removed": "was added on the server, and would be lost",
    "changed": "was edited on the server, and would be lost",
    "added": "was removed on the server, and would come back",
}


async def apply_suite(
    registry: Registry, caller: Caller, attempt: Attempt, suite: Suite, *, force: bool = False, dry_run: bool = False
) -> Applied:
    operation = Operation(caller, "apply_suite")
    for kind, specs in (("model", suite.models), ("agent", suite.agents), ("evaluation", suite.evaluations)):
        operation.subjects += [(kind, spec.identifier) for spec in specs]

    def apply(tenant: Tenant) -> Applied:
        applied = _apply_by_force(tenant, caller, whole)
        if not force and (lost := [one for one in applied.differences if one.undoes]):
            raise _refusal(whole, lost)
        sections = {"model": applied.models, "agent": applied.agents, "evaluation": applied.evaluations}
        operation.results = [
            audit.result(kind, item) for kind, items in sections.items() for item in items if item.change != "unchanged"
        ]
        # Differences name scenarios and cases, and this reply may be kept where no erasure finds it.
        return applied.model_copy(update={"differences": []})

    if suite.agents or suite.evaluations:
        caller.require("agents")
    if suite.evaluations:
        caller.require("evaluations")
    before = await registry.read(caller.organization, _stored_evaluations, suite)
    async with checked(suite, registry.limits, domain.suite_errors) as (whole, warnings):
        if dry_run:
            applied = await registry.rehearse(caller.organization, _apply_by_force, caller, whole)
        else:
            applied = await registry.perform_once(operation, attempt, Applied, apply)
    of_schedules: list[FieldError] = []
    for at, (old, new) in enumerate(zip(before, suite.evaluations, strict=True)):
        of_schedules += under(await schedule_warnings(registry, caller, old, new.agents), "evaluations", at)
    return warned(applied, [*warnings, *of_schedules])


def _stored_evaluations(tenant: Tenant, suite: Suite) -> list[EvaluationSummary | None]:
    return [evaluations.summary(tenant, spec.identifier) for spec in suite.evaluations]


def pull_suite(tenant: Tenant, caller: Caller) -> JsonObject:
    """All that the caller reaches, as a suite file would have it."""
    with rewritten(writing, tenant.addresses.without_secrets):
        sections = {"models": [domain.model_document(model) for model in models.by_identifier(tenant).values()]}
        if "agents" not in caller.off:
            sections["agents"] = [domain.agent_document(agent) for agent in agents.newest(tenant, caller)]
        if not caller.off.keys() & {"agents", "evaluations"}:
            sections["evaluations"] = [
                domain.evaluation_document(evaluation, evaluations.load_test_set(tenant, evaluation))
                for evaluation in evaluations.newest(tenant)
                if caller.reaches(*evaluation.agents)
            ]
    return {section: sorted(items, key=lambda item: item["identifier"]) for section, items in sections.items()}


def _apply_by_force(tenant: Tenant, caller: Caller, suite: Suite) -> Applied:
    """Apply the suite whatever that undoes, and list the differences."""
    keyring = _own_keyring(tenant)
    before = {item: _parts(tenant, keyring, *item) for item in _positions(suite)}
    require_reach(caller, suite)
    applied = save(tenant, caller, suite, may_change_models=caller.agents is None)
    differences = [
        difference
        for section in SECTIONS
        for item in getattr(applied, section)
        for difference in _record(tenant, keyring, section, item, before[section, item.identifier])
    ]
    return applied.model_copy(update={"differences": differences})


def _positions(suite: Suite) -> dict[tuple[Section, str], int]:
    return {(section, spec.identifier): at for section in SECTIONS for at, spec in enumerate(getattr(suite, section))}


def _parts(tenant: Tenant, keyring: Keyring, section: Section, identifier: str) -> domain.SuiteParts:
    """What is stored under that identifier, with a digest in the place of its secrets."""
    document: JsonObject = {}
    connect = None
    if section == "models" and (model := models.find(tenant, identifier)):
        document = domain.model_document(model)
        connect = partial(models.connection, tenant, model.id)
    elif section == "agents" and (agent := agents.find(tenant, identifier)):
        document = domain.agent_document(agent)
        connect = partial(agents.connection, tenant, agent.id, agent.version) if agent.endpoint else None
    elif section == "evaluations" and (evaluation := evaluations.find(tenant, identifier)):
        document = domain.evaluation_document(evaluation, evaluations.load_test_set(tenant, evaluation))
    # A secret that was sealed under another key cannot be read, and is there to be replaced.
    with suppress(Refused):
        if connect and (headers := connect().headers):
            document[_SECRETS] = keyring.mac("applied", canonical(headers).encode()).hex()
    return domain.parts_of(document)


def _record(
    tenant: Tenant, keyring: Keyring, section: Section, item: AppliedItem, before: domain.SuiteParts
) -> Iterator[Difference]:
    """Note what the suite has put into the item, for the next one, and list how the item has changed."""
    after = before if item.change == "unchanged" else _parts(tenant, keyring, section, item.identifier)
    last = tenant.scalar(applied_parts.c.contents, applied_parts.c.owner == item.id)
    contents = domain.contents_of(after) | {_SECRET_KEY: keyring.mac("applied").hex()[:16]}
    if last != contents:
        evaluation_id = item.id if section == "evaluations" else None
        tenant.put(applied_parts, owner=item.id, evaluation_id=evaluation_id, contents=contents)
    if last is None:
        # It was made on the server.
        last = {}
    elif last.get(_SECRET_KEY) != contents[_SECRET_KEY]:
        # It is the first release's, or its addresses read differently under another secret key. Nothing is known.
        last = None
    if item.change == "updated":
        for part, change, undoes in domain.changes(before, after, last):
            yield Difference(section=section, identifier=item.identifier, part=part, change=change, undoes=undoes)


def _own_keyring(tenant: Tenant) -> Keyring:
    """The organization's key for the digests of what suites applied. It is sealed, so that it outlives a rotation."""
    owner = f"{_SECRET_KEY} of {tenant.organization}"
    if stored := tenant.scalar(applied_parts.c.contents, applied_parts.c.owner == owner):
        with suppress(Refused):
            return Keyring(tenant.keyring.unseal(stored[_SECRET_KEY]))
    key = secrets.token_urlsafe(32)
    tenant.put(applied_parts, owner=owner, evaluation_id=None, contents={_SECRET_KEY: tenant.keyring.seal(key)})
    return Keyring(key)


def _refusal(suite: Suite, lost: list[Difference]) -> Refused:
    positions = _positions(suite)
    errors = [
        FieldError.at([one.section, positions[one.section, one.identifier]], f"{one.part} {_ON_THE_SERVER[one.change]}")
        for one in lost[:MOST_ERRORS]
    ]
    named = ", ".join(f"{one.part} of {one.identifier!r}" for one in lost[:_NAMED_IN_DETAIL])
    more = f" and {len(lost) - _NAMED_IN_DETAIL:,} more" if len(lost) > _NAMED_IN_DETAIL else ""
    advice = "`runjury pull` shows the server's state, and --force applies the suite all the same."
    return Refused(409, f"{WOULD_UNDO} {named}{more}. {advice}", errors)


def require_reach(caller: Caller, suite: Suite) -> None:
    for position, agent in enumerate(suite.agents):
        caller.require_agent(agent.identifier, ["agents", position, "identifier"])


def save(tenant: Tenant, caller: Caller, suite: Suite, *, may_change_models: bool) -> Applied:
    saved_models = _save_each(tenant, "models", suite.models, models.save)
    changed = [at for at, model in enumerate(saved_models) if model.change != "unchanged"]
    if changed and not may_change_models:
        detail = "Models concern the whole organization, and the key is limited to some of its agents."
        raise Refused(403, detail, [FieldError.at(["models", at], "is not as it is stored") for at in changed])
    saved_agents = _save_each(tenant, "agents", suite.agents, agents.save)
    saved_evaluations = _save_each(tenant, "evaluations", suite.evaluations, partial(_save_evaluation, caller))
    warnings = list(in_each("agents", suite.agents, live_warnings))
    warnings += in_each("evaluations", suite.evaluations, partial(evaluations.warnings, tenant))
    return Applied(models=saved_models, agents=saved_agents, evaluations=saved_evaluations, warnings=warnings)


def _save_evaluation(caller: Caller, tenant: Tenant, spec: EvaluationSpec) -> AppliedItem:
    old = evaluations.find(tenant, spec.identifier)
    return versions.save(tenant, caller, spec, old if old and caller.reaches(*old.agents) else None)


def _save_each(
    tenant: Tenant, section: str, specs: Sequence[Spec], save: Callable[[Tenant, Spec], AppliedItem]
) -> list[AppliedItem]:
    """Report all of a section's errors together. Later sections wait, as theirs would mostly be consequences."""
    saved: list[AppliedItem] = []
    errors: list[FieldError] = []
    for position, spec in enumerate(specs):
        try:
            saved.append(save(tenant, spec))
        except Refused as refusal:
            causes = refusal.problem.errors or [FieldError.at([], refusal.problem.detail)]
            errors += under(causes, section, position)
    refuse_any(errors)
    return saved
