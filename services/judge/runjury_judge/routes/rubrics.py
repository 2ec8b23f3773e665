"""The stored rubrics: for people to read and discard, and for a panel in another service."""

from typing import Annotated

from fastapi import Query

from runjury_base.pages import Page
from runjury_base.problems import Refused, not_found
from runjury_base.text import clean_text
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.runs.rubrics import CaseRubrics, WrittenRubrics
from runjury_contracts.runs.unsaved import unsaved_id
from runjury_judge import rubrics
from runjury_judging.rubrics import CaseKey
from runjury_kit.peers import segment
from runjury_kit.service import Context
from runjury_kit.web.routing import AnyCaller, MayManage, MayRead, Paged, TheContext, internal_router, public_router

router, internal = public_router("Rubrics"), internal_router()
OneCase = Annotated[str | None, Query(description="A `case` of the list. By default, every case.")]


@router.get("/evaluations/{evaluation}/rubrics")
async def list_rubrics(caller: MayRead, context: TheContext, evaluation: str, paging: Paged) -> Page[CaseRubrics]:
    """What the adaptive metrics grade each case by."""
    permanent = await _permanent_id(context, caller, evaluation)
    return await context.db.read(lambda connection: rubrics.page(connection, caller, permanent, paging))


@router.delete("/evaluations/{evaluation}/rubrics", status_code=204)
async def delete_rubrics(caller: MayManage, context: TheContext, evaluation: str, case: OneCase = None) -> None:
    """The next run has them written anew. Finished runs keep their own."""
    permanent, case = await _permanent_id(context, caller, evaluation), case and clean_text(case)
    deleted = await context.db.write(lambda connection: rubrics.forget(connection, caller, permanent, case))
    if case is not None and not deleted:
        raise not_found("case with rubrics", case)


@internal.get("/evaluations/{evaluation}/rubrics/{case}")
async def find_rubrics(
    caller: AnyCaller, context: TheContext, evaluation: str, case: str, draft: bool = False
) -> WrittenRubrics:
    key = CaseKey(caller.organization, evaluation, case, draft)
    if found := await rubrics.use(context.db, key):
        return found
    raise not_found("case with rubrics", case)


@internal.post("/evaluations/{evaluation}/rubrics/{case}")
async def keep_rubrics(
    caller: AnyCaller, context: TheContext, evaluation: str, case: str, written: WrittenRubrics, draft: bool = False
) -> WrittenRubrics:
    key = CaseKey(caller.organization, evaluation, case, draft)
    return await context.db.write(lambda connection: rubrics.keep(connection, key, written))


async def _permanent_id(context: Context, caller: Caller, name: str) -> str:
    """Of a stored evaluation, or else of the runs of none that were given this name."""
    target = f"/internal/evaluations/{segment(name)}"
    try:
        return (await context.peer("registry").ask(caller, target, EvaluationSummary)).id
    except Refused:
        unsaved = unsaved_id(caller.organization, name)
        # Runs of any agent share them, so they are not for a key that is limited to some.
        if caller.agents is None and await context.db.read(lambda c: rubrics.exist(c, caller, unsaved)):
            return unsaved
        raise
