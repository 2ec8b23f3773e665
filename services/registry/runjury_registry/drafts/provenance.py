"""Which scenarios hold the text of a conversation, so that erasing it erases them."""

from collections.abc import Iterable, Sequence

from sqlalchemy import select

from runjury_base.ids import digest
from runjury_contracts.evaluations.evaluations import EvaluationVersion, SavedFrom, Scenario
from runjury_contracts.turns.erasures import Deletion
from runjury_kit.database.statements import chunks
from runjury_registry.drafts.tables import saved_scenarios
from runjury_registry.equality import canonical
from runjury_registry.evaluations.tables import evaluation_versions
from runjury_registry.tables import replies
from runjury_registry.tenant import Tenant

_SAVED = saved_scenarios.c
_TELLING_CHARACTERS = 40
"""Messages as short as "Where is my order?" are no sign that one evaluation has copied from another."""


def record_sources(tenant: Tenant, evaluation_id: str, scenario: Scenario, sources: Iterable[SavedFrom]) -> None:
    """Note where a new scenario came from. Another person's thread with the same messages is not its source."""
    tenant.delete(saved_scenarios, _SAVED.evaluation_id == evaluation_id, _SAVED.scenario == scenario.id)
    _record(tenant, evaluation_id, scenario, sources)


def _record(tenant: Tenant, evaluation_id: str, scenario: Scenario, sources: Iterable[SavedFrom]) -> None:
    messages = _messages_digest(scenario)
    rows = [
        {
            "id": digest(evaluation_id, scenario.id, messages, canonical(source)),
            "evaluation_id": evaluation_id,
            "scenario": scenario.id,
            "messages_digest": messages,
            "saved_from": source,
            "thread_digest": digest(tenant.organization, source.thread),
            "user_digest": digest(tenant.organization, source.user) if source.user else None,
        }
        for source in set(sources)
    ]
    tenant.insert_new(saved_scenarios, rows)


def follow(tenant: Tenant, evaluation_id: str, before: Sequence[Scenario], after: Sequence[Scenario]) -> None:
    """Keep tracing a saved scenario when its messages are edited, or come back under another id in any evaluation."""
    telling = [one for one in after if sum(len(step.message) for step in one.steps) >= _TELLING_CHARACTERS]
    related = (_SAVED.evaluation_id == evaluation_id) | _SAVED.messages_digest.in_(list(map(_messages_digest, telling)))
    rows = tenant.connection.execute(select(saved_scenarios).where(tenant.owns(saved_scenarios), related)).all()
    if not rows:
        return
    unchanged = {(scenario.id, _messages_digest(scenario)) for scenario in before}
    ids = {scenario.id for scenario in after}
    dropped = [scenario for scenario in before if scenario.id not in ids]
    for scenario in after:
        if (scenario.id, messages := _messages_digest(scenario)) not in unchanged:
            predecessors = {old.id for old in dropped if _mostly_repeats(scenario, old)}
            own = [row for row in rows if row.scenario == scenario.id]
            alike = [
                row
                for row in rows
                if row.scenario in predecessors or (scenario.steps and row.messages_digest == messages)
            ]
            _record(tenant, evaluation_id, scenario, [row.saved_from for row in own or alike])


def sources_of(tenant: Tenant, evaluation: EvaluationVersion) -> dict[str, list[SavedFrom]]:
    ids = {scenario.id for scenario in evaluation.scenarios}
    found: dict[str, list[SavedFrom]] = {}
    for row in tenant.connection.execute(select(saved_scenarios).where(_SAVED.evaluation_id == evaluation.id)):
        if row.scenario in ids and row.saved_from not in found.setdefault(row.scenario, []):
            found[row.scenario].append(row.saved_from)
    return found


def erase(tenant: Tenant, deletion: Deletion) -> None:
    """Take the scenarios of that thread or user out of every version. Call it within a change of the registry."""
    if deletion.kind not in ("thread", "user"):
        return
    found = [(_SAVED[f"{deletion.kind}_digest"] == digest(tenant.organization, deletion.id))]
    for threads in chunks(digest(tenant.organization, thread) for thread in deletion.threads):
        found.append(_SAVED.thread_digest.in_(threads) & _SAVED.user_digest.is_(None))
    to_erase: dict[str, set[str]] = {}
    for row in (row for wanted in found for row in tenant.connection.execute(select(saved_scenarios).where(wanted))):
        if deletion.before is None or row.saved_from.time <= deletion.before:
            to_erase.setdefault(row.evaluation_id, set()).add(row.scenario)
    for evaluation_id, ids in to_erase.items():
        _take_out(tenant, evaluation_id, ids)


def _take_out(tenant: Tenant, evaluation_id: str, ids: set[str]) -> None:
    versions = evaluation_versions.c
    of_evaluation = versions.evaluation_id == evaluation_id
    # One at a time, as all versions of a large evaluation need not fit in memory.
    for version in tenant.connection.scalars(select(versions.version).where(of_evaluation)).all():
        this_one = of_evaluation & (versions.version == version)
        scenarios = tenant.scalar(versions.scenarios, this_one) or []
        if len(kept := [scenario for scenario in scenarios if scenario.id not in ids]) < len(scenarios):
            tenant.update(evaluation_versions, this_one, scenarios=kept)
    tenant.delete(saved_scenarios, _SAVED.evaluation_id == evaluation_id, _SAVED.scenario.in_(ids))
    # A reply that is kept for an `Idempotency-Key` holds a whole version.
    tenant.delete(replies, replies.c.evaluation_id == evaluation_id)


def _mostly_repeats(new: Scenario, old: Scenario) -> bool:
    """A suite file has no ids, so a scenario that is renamed and edited at once looks like another one."""
    messages = {step.message for step in new.steps}
    repeated = sum(len(step.message) for step in old.steps if step.message in messages)
    return repeated > 0 and 2 * repeated >= sum(len(step.message) for step in old.steps)


def _messages_digest(scenario: Scenario) -> str:
    return digest(canonical([step.message for step in scenario.steps]))
