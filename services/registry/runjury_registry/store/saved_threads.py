"""Saving a thread as a scenario, which makes a draft."""

from collections.abc import Sequence

from runjury_base.problems import Refused, invalid, invalid_field
from runjury_contracts.evaluations.evaluations import EvaluationVersion, SavedFrom, ScenarioSpec
from runjury_contracts.turns.erasures import marks_of
from runjury_kit.tombstones import Tombstones
from runjury_registry.domain.threads import in_request
from runjury_registry.store import provenance, scenarios
from runjury_registry.tables import schema
from runjury_registry.tenant import Tenant


def save(
    tenant: Tenant, old: EvaluationVersion, scenario: ScenarioSpec, sources: Sequence[SavedFrom], author: str
) -> EvaluationVersion:
    """An erasure that began after the thread was read has either left its tombstone, or will find this scenario."""
    left = Tombstones(schema).surviving(
        tenant.connection, sources, lambda one: (tenant.organization, marks_of(one.thread, one.user), one.time)
    )
    if len(left) < len(sources):
        raise invalid_field("turn", "that conversation has been erased, or is past the retention period")
    try:
        draft = scenarios.add(tenant, old, scenario, author)
    except Refused as refusal:
        if errors := [in_request(error, scenario) for error in refusal.problem.errors]:
            raise invalid(*errors) from None
        raise
    provenance.begin(tenant, draft.id, draft.scenarios[-1], sources)
    return draft
