"""Stores the judged outcomes and examples that come in, and keeps their counts when they expire."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, delete, func, insert, or_, select

from runjury_aggregator.labels.tables import examples, judgements, past_labels
from runjury_aggregator.turns.domain import Decided
from runjury_base.ids import digest
from runjury_checks.kinds import KINDS
from runjury_contracts.events.envelope import TurnEvent
from runjury_contracts.events.recorded import TurnRecorded
from runjury_contracts.turns.labels import OutcomeLabel
from runjury_contracts.turns.outcomes import Outcome, Subject
from runjury_kit.database.schema import subject_values
from runjury_kit.database.statements import chunks, insert_new
from runjury_kit.database.sweeps import BATCH_ROWS

_JUDGED = {name for name, kind in KINDS.items() if kind.uses_model}
MARKED = judgements.c.labelled_at.is_not(None)
SHOULD_PASS = judgements.c.correct == (judgements.c.status == "passed")
"""Whether the check should have passed, going by a person's mark. Null without one."""


def add_judgements(connection: Connection, new: Sequence[Decided]) -> None:
    rows = [_row(one.event, outcome) for one in new for outcome in one.outcomes if outcome.kind in _JUDGED]
    insert_new(connection, judgements, rows)


def add_examples(connection: Connection, events: Sequence[TurnRecorded]) -> None:
    rows = [
        {"organization": event.organization, "step": step, "should_pass": label, **_erasure_values(event.about)}
        for event in events
        if (label := event.data.turn.should_pass) is not None and (step := _step(event.about))
    ]
    insert_new(connection, examples, rows)


def labels_of(connection: Connection, outcomes: Iterable[Outcome]) -> dict[str, OutcomeLabel]:
    """The labels that these outcomes have, by the outcome's id."""
    return {
        row.id: label_of(row)
        for ids in chunks(outcome.id for outcome in outcomes if outcome.kind in _JUDGED)
        for row in connection.execute(select(judgements).where(judgements.c.id.in_(ids), MARKED))
    }


def retire_labels(connection: Connection, organization: str, before: datetime) -> bool:
    """Replace a batch of expired, labelled judgements by rows that only count. Says whether there were any."""
    own = judgements.c
    of_example = select(examples.c.should_pass).where(examples.c.step == own.step)
    expired = or_(MARKED & (own.happened_at <= before), of_example.where(examples.c.happened_at <= before).exists())
    should_pass = func.coalesce(SHOULD_PASS, of_example.scalar_subquery()).label("should_pass")
    kept = [own[column.name] for column in past_labels.c if column.name not in ("id", "should_pass")]
    query = select(own.id, should_pass, *kept).where(own.organization == organization, expired)
    rows = connection.execute(query.order_by(own.id).limit(BATCH_ROWS).with_for_update(of=judgements)).all()
    if rows:
        connection.execute(delete(judgements).where(own.id.in_([row.id for row in rows])))
        counted = [{name: value for name, value in row._mapping.items() if name != "id"} for row in rows]
        connection.execute(insert(past_labels), counted)
    return bool(rows)


def _step(subject: Subject) -> str | None:
    """A whole scenario's outcomes have the place of its last step, and so share that step's label."""
    place = subject.place
    return f"{place.run}/{place.scenario}/{place.repeat}/{place.step}" if place else None


def _row(event: TurnEvent, outcome: Outcome) -> dict[str, Any]:
    subject = event.about
    judge = outcome.judge
    return {
        "organization": event.organization,
        **{name: getattr(outcome, name) for name in ("id", "name", "kind", "status", "score", "rule")},
        "rule_id": outcome.rule and digest(outcome.rule)[:16],
        "turn_id": None if subject.whole else subject.turn,
        "step": None if outcome.mode else _step(subject),
        "agent": subject.agent,
        "agent_version": subject.agent_version,
        "judge_model": judge and judge.model,
        "judge_name": judge and judge.name,
        "draft": subject.draft,
        **_erasure_values(subject),
    }


def _erasure_values(subject: Subject) -> dict[str, Any]:
    return {**subject_values(subject), "happened_at": subject.happened}


def label_of(row: Row[Any]) -> OutcomeLabel:
    labeller = {"person" if row.labelled_by.startswith("PER-") else "key": row.labelled_by}
    return OutcomeLabel(**row._mapping, **labeller, outcome=row.id, turn=row.turn_id, run=row.run_id, check=row.name)
