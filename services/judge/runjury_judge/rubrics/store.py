"""The queries of rubrics."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, exists, select, update

from runjury_base.ids import is_private
from runjury_base.pages import Page
from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.rubrics import SAVED_CASE, SET_UP_FOLLOWS, CaseRubrics, WrittenRubrics
from runjury_contracts.runs.unsaved import is_unsaved
from runjury_contracts.turns.erasures import Mark, marks_of
from runjury_erasure.tombstones import Tombstones
from runjury_judge.rubrics.tables import rubrics
from runjury_judge.tables import schema
from runjury_judging.rubrics import CaseKey
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.database.statements import insert_new


def keep(connection: Connection, key: CaseKey, written: WrittenRubrics) -> WrittenRubrics:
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
    if Tombstones(schema).surviving(connection, [written], lambda _: (key.organization, marks, happened)):
        row = {**_key_columns(key), **owners, "draft": key.draft, "created_at": now(), "written": written}
        insert_new(connection, rubrics, [row])
    return adopt(connection, key) or written


def exist(connection: Connection, caller: Caller, evaluation: str) -> bool:
    return bool(connection.scalar(select(exists().where(*_visible(caller, evaluation)))))


def page(connection: Connection, caller: Caller, evaluation: str, paging: Paging) -> Page[CaseRubrics]:
    def view(row: Row[Any]) -> CaseRubrics:
        case = row.case_digest.partition(SET_UP_FOLLOWS)[0]
        return CaseRubrics.model_validate({**vars(row.written), **row._mapping, "case": case})

    query = select(rubrics).where(*_visible(caller, evaluation))
    return paging.fetch(connection, query, [rubrics.c.case_digest], view)


def forget(connection: Connection, caller: Caller, evaluation: str, case: str | None) -> Sequence[bool]:
    """Delete the rubrics of one case, or of all. Returns for each set whether it was a draft's."""
    deleting = delete(rubrics).where(*_visible(caller, evaluation))
    if case is not None:
        stored = rubrics.c.case_digest
        deleting = deleting.where((stored == case) | stored.startswith(case + SET_UP_FOLLOWS, autoescape=True))
    return connection.scalars(deleting.returning(rubrics.c.draft)).all()


def find(connection: Connection, key: CaseKey) -> Row[Any, Any] | None:
    query = select(rubrics.c.written, rubrics.c.draft).filter_by(**_key_columns(key))
    return connection.execute(query).first()


def adopt(connection: Connection, key: CaseKey) -> WrittenRubrics | None:
    """A draft's rubrics become everyone's when a published version asks the same, and stop naming the draft's run."""
    if (row := find(connection, key)) is None:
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
