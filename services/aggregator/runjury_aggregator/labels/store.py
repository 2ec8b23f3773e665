"""Judged outcomes, and what people say of them: a mark on one outcome, or an example's label for a whole step."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Table, delete, func, insert, or_, select, union_all, update

from runjury_aggregator.filters import visible_rows
from runjury_aggregator.labels.domain import LabelCount
from runjury_aggregator.labels.tables import examples, judgements, past_labels
from runjury_base.pages import Page
from runjury_base.problems import Refused, not_found
from runjury_checks.kinds import KINDS
from runjury_contracts.access.callers import Caller
from runjury_contracts.events.events import OutcomesRecorded, TurnRecorded
from runjury_contracts.turns.labels import OutcomeLabel
from runjury_contracts.turns.outcomes import Outcome, Subject
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.database.statements import chunks, insert_new
from runjury_kit.database.subjects import subject_values
from runjury_kit.database.sweeps import BATCH_ROWS

_JUDGED = {name for name, kind in KINDS.items() if kind.uses_model}
_MARKED = judgements.c.labelled_at.is_not(None)
_SHOULD_PASS = judgements.c.correct == (judgements.c.status == "passed")
"""Whether the check should have passed, going by a person's mark. Null without one."""


def add_judgements(connection: Connection, events: Sequence[OutcomesRecorded]) -> None:
    rows = [_row(event, outcome) for event in events for outcome in event.data.outcomes if outcome.kind in _JUDGED]
    insert_new(connection, judgements, rows)


def add_examples(connection: Connection, events: Sequence[TurnRecorded]) -> None:
    rows = [
        {"organization": event.organization, "step": step, "should_pass": label, **_erasure_values(event.about)}
        for event in events
        if (label := event.data.turn.should_pass) is not None and (step := _step(event.about))
    ]
    insert_new(connection, examples, rows)


def mark(connection: Connection, caller: Caller, outcome: str, correct: bool) -> Row[Any]:
    change = update(judgements).filter_by(id=outcome).where(*visible_rows(judgements, caller))
    change = change.values(correct=correct, labelled_by=caller.actor, labelled_at=now()).returning(judgements)
    if (row := connection.execute(change).first()) is None:
        why = "A rule's outcome cannot be labelled, since no judge decided it. A new one takes moments to arrive."
        raise Refused(404, f"{not_found('judged outcome', outcome)} {why}")
    _require_capability(caller, row)
    if row.status not in ("passed", "failed"):
        raise Refused(422, f"The outcome is {row.status}, so there is no verdict to call right or wrong.")
    return row


def unmark(connection: Connection, outcome: str) -> bool:
    change = update(judgements).filter_by(id=outcome).where(_MARKED)
    return connection.execute(change.values(correct=None, labelled_by=None, labelled_at=None)).rowcount > 0


def get_marked(connection: Connection, caller: Caller, outcome: str) -> Row[Any]:
    query = select(judgements).filter_by(id=outcome).where(_MARKED, *visible_rows(judgements, caller))
    if (row := connection.execute(query).first()) is None:
        raise not_found("label of the outcome", outcome)
    _require_capability(caller, row)
    return row


def labels_of(connection: Connection, outcomes: Iterable[Outcome]) -> dict[str, OutcomeLabel]:
    """The labels that these outcomes have, by the outcome's id."""
    return {
        row.id: label_of(row)
        for ids in chunks(outcome.id for outcome in outcomes if outcome.kind in _JUDGED)
        for row in connection.execute(select(judgements).where(judgements.c.id.in_(ids), _MARKED))
    }


def retire_labels(connection: Connection, organization: str, before: datetime) -> bool:
    """Replace a batch of expired, labelled judgements by rows that only count. Says whether there were any."""
    own = judgements.c
    of_example = select(examples.c.should_pass).where(examples.c.step == own.step)
    expired = or_(_MARKED & (own.happened_at <= before), of_example.where(examples.c.happened_at <= before).exists())
    should_pass = func.coalesce(_SHOULD_PASS, of_example.scalar_subquery()).label("should_pass")
    kept = [own[column.name] for column in past_labels.c if column.name not in ("id", "should_pass")]
    query = select(own.id, should_pass, *kept).where(own.organization == organization, expired)
    rows = connection.execute(query.order_by(own.id).limit(BATCH_ROWS).with_for_update(of=judgements)).all()
    if rows:
        connection.execute(delete(judgements).where(own.id.in_([row.id for row in rows])))
        counted = [{name: value for name, value in row._mapping.items() if name != "id"} for row in rows]
        connection.execute(insert(past_labels), counted)
    return bool(rows)


@dataclass(frozen=True)
class LabelSelection:
    """The labelled outcomes that a caller may see. A field that is None does not narrow them."""

    caller: Caller
    run_id: str | None = None
    agent: str | None = None
    name: str | None = None

    def page(self, connection: Connection, paging: Paging) -> Page[OutcomeLabel]:
        query = select(judgements).where(_MARKED, *self._conditions())
        if "threads" in self.caller.off:
            query = query.where(judgements.c.run_id.is_not(None))
        return paging.fetch(connection, query, [judgements.c.labelled_at, judgements.c.id], label_of)

    def counts(self, connection: Connection) -> list[LabelCount]:
        """A mark on an outcome goes before the label of its example."""

        def labelled(table: Table, should_pass: ColumnElement[bool]) -> Any:
            own = table.c
            columns = own.name, own.kind, own.judge_model, own.judge_name, should_pass.label("should_pass")
            return select(*columns, own.status, own.score).where(*self._conditions(table))

        marked = labelled(judgements, _SHOULD_PASS).where(_MARKED)
        of_examples = (
            labelled(judgements, examples.c.should_pass)
            .join_from(examples, judgements, judgements.c.step == examples.c.step)
            .where(~_MARKED, examples.c.organization == self.caller.organization)
        )
        every = union_all(marked, of_examples, labelled(past_labels, past_labels.c.should_pass)).subquery()
        return [LabelCount(*row) for row in connection.execute(select(every, func.count()).group_by(*every.c))]

    def _conditions(self, table: Table = judgements) -> Iterator[ColumnElement[bool]]:
        yield from visible_rows(table, self.caller)
        yield from (table.c[name] == v for name, v in vars(self).items() if name != "caller" and v is not None)


def _step(subject: Subject) -> str | None:
    """A whole scenario's outcomes have the place of its last step, and so share that step's label."""
    place = subject.place
    return f"{place.run}/{place.scenario}/{place.repeat}/{place.step}" if place else None


def _row(event: OutcomesRecorded, outcome: Outcome) -> dict[str, Any]:
    subject = event.about
    judge = outcome.judge
    return {
        "organization": event.organization,
        **{name: getattr(outcome, name) for name in ("id", "name", "kind", "status", "score")},
        "turn_id": None if subject.whole else subject.turn,
        "step": None if outcome.mode else _step(subject),
        "agent": subject.agent,
        "judge_model": judge and judge.model,
        "judge_name": judge and judge.name,
        "draft": subject.draft,
        **_erasure_values(subject),
    }


def _erasure_values(subject: Subject) -> dict[str, Any]:
    return {**subject_values(subject), "happened_at": subject.happened}


def _require_capability(caller: Caller, row: Row[Any]) -> None:
    """An outcome that is no run's belongs to a real thread. Raising rolls back any change to it."""
    if row.run_id is None:
        caller.require("threads")


def label_of(row: Row[Any]) -> OutcomeLabel:
    labeller = {"person" if row.labelled_by.startswith("PER-") else "key": row.labelled_by}
    return OutcomeLabel(**row._mapping, **labeller, outcome=row.id, turn=row.turn_id, run=row.run_id, check=row.name)
