"""Reading, keeping and discarding rubrics."""

from functools import partial

from sqlalchemy import Connection

from runjury_base.pages import Page
from runjury_base.problems import Refused, not_found
from runjury_base.text import clean_text
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.runs.rubrics import CaseRubrics, WrittenRubrics
from runjury_contracts.runs.unsaved import unsaved_id
from runjury_judge.rubrics import store
from runjury_judging.rubrics import CaseKey
from runjury_kit import audit
from runjury_kit.database import Database
from runjury_kit.database.pagination import Paging
from runjury_kit.loops import until_available
from runjury_kit.peers import segment
from runjury_kit.service import Context


class StoredRubrics:
    """The rubrics as a job uses them: it waits for the database rather than pay again for the calls it has made."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def find(self, key: CaseKey) -> WrittenRubrics | None:
        return await until_available(lambda: _use(self._db, key))

    async def keep(self, key: CaseKey, written: WrittenRubrics) -> WrittenRubrics:
        return await until_available(lambda: keep_rubrics(self._db, key, written))


async def list_rubrics(context: Context, caller: Caller, evaluation: str, paging: Paging) -> Page[CaseRubrics]:
    permanent = await _permanent_id(context, caller, evaluation)
    return await context.db.read(lambda connection: store.page(connection, caller, permanent, paging))


async def delete_rubrics(context: Context, caller: Caller, evaluation: str, case: str | None) -> None:
    permanent = await _permanent_id(context, caller, evaluation)
    case = case and clean_text(case)

    def write(connection: Connection) -> None:
        if drafts := store.forget(connection, caller, permanent, case):
            target = {"evaluation": evaluation}
            audit.record(context, connection, caller, "delete_rubrics", target=target, draft=all(drafts))
        elif case is not None:
            raise not_found("case with rubrics", case)

    await context.db.write(write)


async def find_rubrics(db: Database, key: CaseKey) -> WrittenRubrics:
    if found := await _use(db, key):
        return found
    raise not_found("case with rubrics", key.case)


async def keep_rubrics(db: Database, key: CaseKey, written: WrittenRubrics) -> WrittenRubrics:
    return await db.write(lambda connection: store.keep(connection, key, written))


async def _use(db: Database, key: CaseKey) -> WrittenRubrics | None:
    row = await db.read(partial(store.find, key=key))
    if row and row.draft and not key.draft:
        return await db.write(partial(store.adopt, key=key))
    return row.written if row else None


async def _permanent_id(context: Context, caller: Caller, name: str) -> str:
    """The id of the stored evaluation with this name, or else the id that unsaved runs with this name share."""
    target = f"/internal/evaluations/{segment(name)}"
    try:
        return (await context.peer("registry").ask(caller, target, EvaluationSummary)).id
    except Refused:
        unsaved = unsaved_id(caller.organization, name)
        # Runs of any agent share them, so they are not for a key that is limited to some.
        if caller.agents is None and await context.db.read(lambda c: store.exist(c, caller, unsaved)):
            return unsaved
        raise
