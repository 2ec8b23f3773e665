"""Which version a request reads or edits."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query

from runjury_base.problems import FieldError, Refused, not_found
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationVersion
from runjury_kit.web import audit
from runjury_kit.web.routing import MayManage
from runjury_registry.store import evaluation_drafts, evaluations
from runjury_registry.tenant import Tenant

BasedOn = Annotated[
    int | None, Query(description="The version that was edited. If a newer one exists, the answer is 409.")
]
Version = Annotated[
    int | None, Query(ge=1, lt=2**31, description="Of the evaluation. By default the newest published one.")
]
Base = Annotated[
    int | None, Query(ge=1, lt=2**31, description="The published version that was edited. By default the newest.")
]
Draft = Annotated[
    int | None,
    Query(ge=1, lt=2**31, description="For an admin: edit this draft. The answer is the draft that takes its place."),
]


@dataclass(frozen=True)
class Edit:
    caller: Caller
    name: str
    based_on: int | None = None
    draft: int | None = None

    def open(self, tenant: Tenant) -> EvaluationVersion:
        evaluation = evaluations.get_for(tenant, self.caller, self.name)
        if self.draft:
            if not self.caller.sees_drafts:
                raise not_found("draft", self.draft)
            evaluation = evaluation_drafts.opened(tenant, self.name, self.draft)
            audit.note(draft=True)
        if self.based_on not in (None, evaluation.version):
            now_at = f"the {'draft' if self.draft else 'evaluation'} is now at version {evaluation.version}"
            detail = f"This edit is based on version {self.based_on}, but {now_at}."
            raise Refused(409, detail, [FieldError.at(["based_on"], "is not the newest version")])
        return evaluation


async def _edit(caller: MayManage, evaluation: str, based_on: BasedOn = None, draft: Draft = None) -> Edit:
    return Edit(caller, evaluation, based_on, draft)


Editing = Annotated[Edit, Depends(_edit)]
