"""Making, replacing and deleting evaluations, and what all edits of one have in common."""

from asyncio import to_thread
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

from runjury_base.limits import Limits
from runjury_base.problems import FieldError, Refused, not_found, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationSpec, EvaluationVersion
from runjury_kit.idempotency import Attempt
from runjury_registry.evaluations import store, versions
from runjury_registry.evaluations.domain import evaluation_errors
from runjury_registry.refusals import errors_moved, warned
from runjury_registry.tenant import Operation, Registry, Tenant
from runjury_registry.test_sets import store as test_sets
from runjury_registry.test_sets.uploads import Uploads


@dataclass(frozen=True)
class Edit:
    """Which version of an evaluation a caller means to change: the newest, or a draft."""

    evaluation: str
    based_on: int | None = None
    draft: int | None = None

    def open(self, tenant: Tenant, caller: Caller) -> EvaluationVersion:
        """That version. Raises Refused if the caller cannot see it, or if it is no longer the one that they edited."""
        found = store.get_for(tenant, caller, self.evaluation)
        if self.draft:
            if not caller.sees_drafts:
                raise not_found("draft", self.draft)
            found = store.get_draft(tenant, self.evaluation, self.draft)
        if self.based_on not in (None, found.version):
            now_at = f"the {'draft' if self.draft else 'evaluation'} is now at version {found.version}"
            detail = f"This edit is based on version {self.based_on}, but {now_at}."
            raise Refused(409, detail, [FieldError.at(["based_on"], "is not the newest version")])
        return found

    def operation(self, caller: Caller, action: str, **target: object) -> Operation:
        named = {"evaluation": self.evaluation, **target}
        return Operation(caller, action, named, returns="evaluation", draft=bool(self.draft))


async def get_evaluation(
    registry: Registry, caller: Caller, name: str, version: int | None = None
) -> EvaluationVersion:
    def read(tenant: Tenant) -> EvaluationVersion:
        return store.with_warnings(tenant, store.get_for(tenant, caller, name, version))

    return await registry.read(caller.organization, read)


async def create_evaluation(
    registry: Registry, caller: Caller, attempt: Attempt, spec: EvaluationSpec
) -> EvaluationVersion:
    operation = Operation(caller, "create_evaluation", returns="evaluation")
    async with checked(spec, registry.limits) as (whole, warnings):
        create = partial(_save, caller=caller, spec=whole, old=None)
        return warned(await registry.perform_once(operation, attempt, EvaluationVersion, create), warnings)


async def replace_evaluation(registry: Registry, caller: Caller, edit: Edit, spec: EvaluationSpec) -> EvaluationVersion:
    def replace(tenant: Tenant, whole: EvaluationSpec) -> EvaluationVersion:
        old = edit.open(tenant, caller)
        kept: dict[str, object] = {} if "scenarios" in spec.model_fields_set else {"scenarios": old.scenarios}
        if "test_set" not in spec.model_fields_set:
            kept["test_set"] = test_sets.get(tenant, old)
        return _save(tenant, caller, whole.model_copy(update=kept), old)

    async with checked(spec, registry.limits) as (whole, warnings):
        return warned(await registry.perform(edit.operation(caller, "replace_evaluation"), replace, whole), warnings)


async def delete_evaluation(registry: Registry, caller: Caller, name: str) -> None:
    def delete(tenant: Tenant) -> None:
        versions.remove(tenant, store.get_for(tenant, caller, name))

    await registry.perform(Operation(caller, "delete_evaluation", {"evaluation": name}), delete)


@asynccontextmanager
async def checked(spec: EvaluationSpec, limits: Limits) -> AsyncIterator[tuple[EvaluationSpec, list[FieldError]]]:
    """The valid spec with its file read, and the file's warnings. What the block refuses of a case names its row."""
    uploads = Uploads(limits)
    whole = await uploads.with_cases(spec)
    with errors_moved(uploads.placed):
        await to_thread(refuse_any, evaluation_errors(whole, limits))
        yield whole, uploads.warnings


def _save(tenant: Tenant, caller: Caller, spec: EvaluationSpec, old: EvaluationVersion | None) -> EvaluationVersion:
    saved = store.get(tenant, versions.save(tenant, caller, spec, old).id)
    # These are the warnings of `spec`, which has the cases at hand.
    return warned(saved, store.warnings(tenant, spec))
