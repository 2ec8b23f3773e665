"""Reading, keeping and discarding rubrics."""

from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, exists, select, update

from runjury_base.documents import Page
from runjury_base.ids import is_private
from runjury_base.problems import Refused, not_found
from runjury_base.text import clean_text
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.runs.rubrics import SAVED_CASE, SET_UP_FOLLOWS, CaseRubrics, WrittenRubrics
from runjury_contracts.runs.unsaved import is_unsaved, unsaved_id
from runjury_contracts.turns.erasures import Mark, marks_of
from runjury_erasure.tombstones import Tombstones
from runjury_judge.rubrics.tables import rubrics
from runjury_judge.tables import schema
from runjury_judging.rubrics import CaseKey
from runjury_kit import audit
from runjury_kit.database import Database
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.database.statements import insert_new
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
    def view(row: Row[Any]) -> CaseRubrics:
        case = row.case_digest.partition(SET_UP_FOLLOWS)[0]
        return CaseRubrics.model_validate({**vars(row.written), **row._mapping, "case": case})

    query = select(rubrics).where(*_visible(caller, await _permanent_id(context, caller, evaluation)))
    return await context.db.read(lambda connection: paging.fetch(connection, query, [rubrics.c.case_digest], view))


async def delete_rubrics(context: Context, caller: Caller, evaluation: str, case: str | None) -> None:
    deleting = delete(rubrics).where(*_visible(caller, await _permanent_id(context, caller, evaluation)))
    if case is not None:
        case = clean_text(case)
        stored = rubrics.c.case_digest
        deleting = deleting.where((stored == case) | stored.startswith(case + SET_UP_FOLLOWS, autoescape=True))

    def write(connection: Connection) -> None:
        if drafts := connection.scalars(deleting.returning(rubrics.c.draft)).all():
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
    """Store the rubrics and return them, or those that another writer stored first. An erased case's are not stored."""
    subject = written.subject
    written = written.model_copy(update={"subject": None})
    marks: list[Mark] = [("evaluation", key.evaluation)]
    owners: dict[str, object] = {}
    happened = subject.happened if subject else now()
    thread = subject.thread if subject else None
    user = subject.user if subject else None
    is_unpublished = is_unsaved(key.evaluation) or is_private(written.run)
    if written.run and (user or is_unpublished or key.case.startswith(SAVED_CASE)):
        owners = {"run_id": written.run, "thread": thread, "user_id": user, "happened_at": happened}
        marks += [("run", written.run), *marks_of(thread, user)]

    def write(connection: Connection) -> WrittenRubrics:
        if Tombstones(schema).surviving(connection, [written], lambda _: (key.organization, marks, happened)):
            row = {**_key_columns(key), **owners, "draft": key.draft, "created_at": now(), "written": written}
            insert_new(connection, rubrics, [row])
        return _adopt(connection, key) or written

    return await db.write(write)


async def _use(db: Database, key: CaseKey) -> WrittenRubrics | None:
    row = await db.read(partial(_find, key=key))
    if row and row.draft and not key.draft:
        return await db.write(partial(_adopt, key=key))
    return row.written if row else None


async def _permanent_id(context: Context, caller: Caller, name: str) -> str:
    """The id of the stored evaluation with this name, or else the id that unsaved runs with this name share."""
    target = f"/internal/evaluations/{segment(name)}"
    try:
        return (await context.peer("registry").ask(caller, target, EvaluationSummary)).id
    except Refused:
        unsaved = unsaved_id(caller.organization, name)
        # Runs of any agent share them, so they are not for a key that is limited to some.
        any_kept = select(exists().where(*_visible(caller, unsaved)))
        if caller.agents is None and await context.db.read(lambda connection: bool(connection.scalar(any_kept))):
            return unsaved
        raise


def _find(connection: Connection, key: CaseKey) -> Row[Any, Any] | None:
    query = select(rubrics.c.written, rubrics.c.draft).filter_by(**_key_columns(key))
    return connection.execute(query).first()


def _adopt(connection: Connection, key: CaseKey) -> WrittenRubrics | None:
    """A draft's rubrics become everyone's when a published version asks the same, and stop naming the draft's run."""
    if (row := _find(connection, key)) is None:
        return None
    written: WrittenRubrics = row.written
    if row.draft and not key.draft:
        written = written.model_copy(update={"run": None})
        change = update(rubrics).filter_by(**_key_columns(key))
        connection.execute(change.values(draft=False, written=written, created_at=now()))
    return written


def _visible(caller: Caller, evaluation: str) -> list[ColumnElement[bool]]:
    ours = [rubrics.c.organization == caller.organization, rubrics.c.evaluation_id == evaluation]
    return ours if caller.sees_drafts else [*ours, ~rubrics.c.draft]


def _key_columns(key: CaseKey) -> dict[str, str]:
    return {"organization": key.organization, "evaluation_id": key.evaluation, "case_digest": key.case}
