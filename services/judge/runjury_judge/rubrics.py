"""The rubrics of each case of an evaluation.

They are erased with it. Those of an unsaved or a real conversation, or of a run on somebody's behalf, go with the turn
that they were written for.
"""

from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, exists, select, update

from runjury_base.ids import is_private
from runjury_base.pages import Page
from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.rubrics import SAVED_CASE, SET_UP_FOLLOWS, CaseRubrics, WrittenRubrics
from runjury_contracts.runs.unsaved import is_unsaved
from runjury_contracts.turns.erasures import Mark, marks_of
from runjury_judge.tables import rubrics, schema
from runjury_judging.rubrics import CaseKey
from runjury_kit.database import Database
from runjury_kit.database.columns import now
from runjury_kit.database.paging import Paging
from runjury_kit.database.statements import insert_new
from runjury_kit.loops import persist
from runjury_kit.tombstones import Tombstones
from runjury_kit.web import audit


class StoredRubrics:
    """For a job, which waits for the database rather than paying again for the calls that it has made."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def find(self, key: CaseKey) -> WrittenRubrics | None:
        return await persist(lambda: use(self._db, key))

    async def keep(self, key: CaseKey, written: WrittenRubrics) -> WrittenRubrics:
        return await persist(lambda: self._db.write(lambda connection: keep(connection, key, written)))


async def use(db: Database, key: CaseKey) -> WrittenRubrics | None:
    row = await db.read(partial(_find, key=key))
    if row and row.draft and not key.draft:
        return await db.write(partial(_adopt, key=key))
    return row.written if row else None


def keep(connection: Connection, key: CaseKey, written: WrittenRubrics) -> WrittenRubrics:
    """Returns those of whoever was first. Nothing is stored once what they would be erased with is deleted."""
    subject, written = written.subject, written.model_copy(update={"subject": None})
    marks: list[Mark] = [("evaluation", key.evaluation)]
    owners: dict[str, object] = {}
    happened = subject.happened if subject else now()
    thread, user = (subject.thread, subject.user) if subject else (None, None)
    is_unpublished = is_unsaved(key.evaluation) or is_private(written.run)
    if written.run and (user or is_unpublished or key.case.startswith(SAVED_CASE)):
        owners = {"run_id": written.run, "thread": thread, "user_id": user, "happened_at": happened}
        marks += [("run", written.run), *marks_of(thread, user)]
    if Tombstones(schema).surviving(connection, [written], lambda _: (key.organization, marks, happened)):
        place = {"organization": key.organization, "evaluation_id": key.evaluation, "case_digest": key.case}
        insert_new(
            connection, rubrics, [{**place, **owners, "draft": key.draft, "created_at": now(), "written": written}]
        )
    return _adopt(connection, key) or written


def exist(connection: Connection, caller: Caller, evaluation: str) -> bool:
    return bool(connection.scalar(select(exists().where(*_seen(caller, evaluation)))))


def page(connection: Connection, caller: Caller, evaluation: str, paging: Paging) -> Page[CaseRubrics]:
    def view(row: Row[Any]) -> CaseRubrics:
        case = row.case_digest.partition(SET_UP_FOLLOWS)[0]
        return CaseRubrics.model_validate({**vars(row.written), **row._mapping, "case": case})

    query = select(rubrics).where(*_seen(caller, evaluation))
    return paging.fetch(connection, query, [rubrics.c.case_digest], view)


def forget(connection: Connection, caller: Caller, evaluation: str, case: str | None) -> int:
    """Those of one case, or of all. Returns how many sets there were."""
    deleting = delete(rubrics).where(*_seen(caller, evaluation))
    if case is not None:
        stored = rubrics.c.case_digest
        deleting = deleting.where((stored == case) | stored.startswith(case + SET_UP_FOLLOWS, autoescape=True))
    drafts = connection.scalars(deleting.returning(rubrics.c.draft)).all()
    audit.note(draft=bool(drafts) and all(drafts))
    return len(drafts)


def _find(connection: Connection, key: CaseKey) -> Row[Any, Any] | None:
    query = select(rubrics.c.written, rubrics.c.draft).where(*_of(key.organization, key.evaluation, key.case))
    return connection.execute(query).first()


def _adopt(connection: Connection, key: CaseKey) -> WrittenRubrics | None:
    """A draft's rubrics become everyone's when a published version asks the same, and stop naming the draft's run."""
    if (row := _find(connection, key)) is None:
        return None
    written: WrittenRubrics = row.written
    if row.draft and not key.draft:
        written = written.model_copy(update={"run": None})
        there = _of(key.organization, key.evaluation, key.case)
        connection.execute(update(rubrics).where(*there).values(draft=False, written=written, created_at=now()))
    return written


def _seen(caller: Caller, evaluation: str) -> list[ColumnElement[bool]]:
    return [*_of(caller.organization, evaluation, None), *([] if caller.sees_drafts else [~rubrics.c.draft])]


def _of(organization: str, evaluation: str, case: str | None) -> list[ColumnElement[bool]]:
    whole = [rubrics.c.organization == organization, rubrics.c.evaluation_id == evaluation]
    return whole if case is None else [*whole, rubrics.c.case_digest == case]
