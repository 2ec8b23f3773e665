"""Writing an evaluation's versions, once they have been checked."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from sqlalchemy import select, update

from runjury_contracts.evaluations.evaluations import EvaluationFields, EvaluationVersion, Scenario
from runjury_contracts.evaluations.test_sets import TestSet, TestSetSummary
from runjury_kit.database.columns import now
from runjury_registry.domain.pending import Pending
from runjury_registry.domain.sameness import same
from runjury_registry.store import cases, credentials, drafts, evaluations, provenance
from runjury_registry.tables import versions as tables
from runjury_registry.tenant import Tenant

OWNER = tables.evaluation_versions.c.evaluation_id


class Measured(NamedTuple):
    """What a version holds."""

    agents: list[str]
    judge_model: str | None
    scenarios: Sequence[Scenario]
    test_set: TestSetSummary | None = None
    case_ids: Sequence[str] = ()

    @classmethod
    def stored(cls, tenant: Tenant, old: EvaluationVersion) -> Self:
        return cls(old.agents, old.judge_model, old.scenarios, old.test_set, cases.ids_of(tenant, old))

    def with_test_set(self, tenant: Tenant, evaluation_id: str, test_set: TestSet | None) -> Self:
        """Stores the cases that are new."""
        if test_set is None:
            return self._replace(test_set=None, case_ids=[])
        summary = TestSetSummary(methods=test_set.methods, values=test_set.values, case_count=len(test_set.cases))
        return self._replace(test_set=summary, case_ids=cases.keep(tenant, evaluation_id, test_set.cases))

    def same_as(self, other: Self) -> bool:
        return same(self._replace(agents=sorted(self.agents)), other._replace(agents=sorted(other.agents)))


def revise(
    tenant: Tenant, old: EvaluationVersion, measured: Measured, parts: credentials.Parts = (), author: str | None = None
) -> EvaluationVersion:
    """Write an edit, and return the version as it now is. That is a draft if `old` is one, or with an `author`."""
    if old.draft:
        version = _redraft(tenant, old, measured, parts)
    elif author:
        pending = Pending(based_on=old.version, author=author, headers=credentials.hold(tenant, old.id, parts, {}))
        version = _add(tenant, old.id, measured, old, pending)
    else:
        credentials.keep(tenant, old.id, parts, old.id)
        version = publish(tenant, old.id, measured, old)
    return evaluations.with_warnings(tenant, evaluations.get(tenant, old.id, version, drafts=True))


def publish(tenant: Tenant, evaluation_id: str, measured: Measured, old: EvaluationVersion | None) -> int:
    """Only a change to what is measured makes a version."""
    if old and measured.same_as(Measured.stored(tenant, old)):
        return old.version
    version = _add(tenant, evaluation_id, measured, old)
    set_head(tenant, evaluation_id, version=version)
    return version


def described(fields: EvaluationFields) -> dict[str, object]:
    """What belongs to no version."""
    return {name: getattr(fields, name) for name in ("identifier", "description", "min_score", "run_as")}


def set_head(tenant: Tenant, evaluation_id: str, **values: object) -> None:
    this_one = tables.evaluations.c.evaluation_id == evaluation_id
    tenant.connection.execute(update(tables.evaluations).where(this_one).values(values))


def close(tenant: Tenant, draft: EvaluationVersion) -> None:
    """A run has its own snapshot, and needs only the secret headers."""
    drafts.close(tenant, OWNER, draft.id, draft.version, scenarios=[], test_set=None, case_ids=None)


def _redraft(tenant: Tenant, old: EvaluationVersion, measured: Measured, parts: credentials.Parts) -> int:
    pending = drafts.opened(tenant, OWNER, old.id, old.version)
    headers = credentials.hold(tenant, old.id, parts, pending.headers)
    if headers == pending.headers and measured.same_as(Measured.stored(tenant, old)):
        return old.version
    close(tenant, old)
    return _add(tenant, old.id, measured, old, pending.model_copy(update={"headers": headers}))


def _add(
    tenant: Tenant, evaluation_id: str, new: Measured, old: EvaluationVersion | None, pending: Pending | None = None
) -> int:
    head = tables.evaluations.c
    taken = tenant.connection.execute(select(head.version, head.last_draft).where(head.evaluation_id == evaluation_id))
    version = 1 + max(number or 0 for number in taken.one())
    row = {**new._asdict(), "case_ids": list(new.case_ids), "pending": pending, "created_at": now()}
    tenant.insert(tables.evaluation_versions, evaluation_id=evaluation_id, version=version, **row)
    if pending:
        set_head(tenant, evaluation_id, last_draft=version)
    provenance.follow(tenant, evaluation_id, old.scenarios if old else [], new.scenarios)
    return version
