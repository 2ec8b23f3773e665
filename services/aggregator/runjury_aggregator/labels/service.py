"""Setting and reading labels. A label is a person's mark on one outcome, or an example's label for a whole step."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Table, Text, cast, func, null, select, union_all, update

from runjury_aggregator.filters import agent_filter, first_version, visible_rows
from runjury_aggregator.labels.domain import LabelCount, agreements
from runjury_aggregator.labels.store import MARKED, SHOULD_PASS, label_of
from runjury_aggregator.labels.tables import examples, judgements, past_labels
from runjury_base.documents import Page
from runjury_base.problems import Refused, not_found
from runjury_contracts.access.callers import Caller
from runjury_contracts.turns.labels import Agreements, OutcomeLabel
from runjury_kit import audit
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.service import Context


async def set_label(context: Context, caller: Caller, outcome: str, correct: bool) -> OutcomeLabel:
    change = update(judgements).filter_by(id=outcome).where(*visible_rows(judgements, caller)).returning(judgements)

    def write(connection: Connection) -> OutcomeLabel:
        row = connection.execute(change.values(correct=correct, labelled_by=caller.actor, labelled_at=now())).first()
        if row is None:
            why = "A rule's outcome cannot be labelled, since no judge decided it. A new one takes moments to arrive."
            raise Refused(404, f"{not_found('judged outcome', outcome)} {why}")
        _require_capability(caller, row)
        if row.status not in ("passed", "failed"):
            raise Refused(422, f"The outcome is {row.status}, so there is no verdict to call right or wrong.")
        _audit(context, connection, caller, "set_label", row)
        return label_of(row)

    return await context.db.write(write)


async def get_label(context: Context, caller: Caller, outcome: str) -> OutcomeLabel:
    query = select(judgements).filter_by(id=outcome).where(MARKED, *visible_rows(judgements, caller))
    if (row := await context.db.read(lambda connection: connection.execute(query).first())) is None:
        raise not_found("label of the outcome", outcome)
    _require_capability(caller, row)
    return label_of(row)


async def remove_label(context: Context, caller: Caller, outcome: str) -> None:
    change = update(judgements).filter_by(id=outcome).where(MARKED, *visible_rows(judgements, caller))
    change = change.values(correct=None, labelled_by=None, labelled_at=None).returning(judgements)

    def write(connection: Connection) -> None:
        if (row := connection.execute(change).first()) is None:
            raise not_found("label of the outcome", outcome)
        _require_capability(caller, row)
        _audit(context, connection, caller, "remove_label", row)

    await context.db.write(write)


async def list_labels(
    context: Context, caller: Caller, run: str | None, check: str | None, agent: str | None, paging: Paging
) -> Page[OutcomeLabel]:
    agent = await agent_filter(context, caller, agent)
    first = 1 if run else await first_version(context, caller, agent)
    query = select(judgements).where(MARKED, *_matching(judgements, caller, first, run_id=run, name=check, agent=agent))
    if "threads" in caller.off:
        query = query.where(judgements.c.run_id.is_not(None))
    order = [judgements.c.labelled_at, judgements.c.id]
    return await context.db.read(lambda connection: paging.fetch(connection, query, order, label_of))


async def get_agreement(
    context: Context, caller: Caller, run: str | None = None, check: str | None = None, agent: str | None = None
) -> Agreements:
    """A mark on an outcome goes before the label of its example."""
    agent = await agent_filter(context, caller, agent)
    first = 1 if run else await first_version(context, caller, agent)

    def labelled(table: Table, should_pass: ColumnElement[bool]) -> Any:
        row = table.c
        columns = row.name.label("check"), row.kind, row.judge_model, row.judge_name, should_pass.label("should_pass")
        wanted = _matching(table, caller, first, run_id=run, name=check, agent=agent)
        rule = row.rule_id, row.get("rule", cast(null(), Text)).label("rule"), row.evaluation_id
        return select(*columns, row.status, row.score, *rule).where(*wanted)

    marked = labelled(judgements, SHOULD_PASS).where(MARKED)
    of_examples = (
        labelled(judgements, examples.c.should_pass)
        .join_from(examples, judgements, judgements.c.step == examples.c.step)
        .where(~MARKED, examples.c.organization == caller.organization)
    )
    every = union_all(marked, of_examples, labelled(past_labels, past_labels.c.should_pass)).subquery()
    query = select(every, func.count().label("outcomes")).group_by(*every.c)
    rows = await context.db.read(lambda connection: connection.execute(query).all())
    counts = [LabelCount(*(row._mapping[name] for name in LabelCount._fields)) for row in rows]
    by_rule = run is None or not await context.db.read(lambda connection: _has_examples(connection, caller, run))
    return Agreements(checks=agreements(counts, by_rule=by_rule))


def _has_examples(connection: Connection, caller: Caller, run: str) -> bool:
    """A calibration's checks have distinct names, and each of its examples may bring a rule of its own."""
    query = select(examples.c.step).filter_by(organization=caller.organization, run_id=run).limit(1)
    return connection.execute(query).first() is not None


def _matching(table: Table, caller: Caller, first: int, **filters: str | None) -> Iterator[ColumnElement[bool]]:
    yield from visible_rows(table, caller)
    if first > 1:
        yield table.c.agent_version >= first
    yield from (table.c[name] == value for name, value in filters.items() if value is not None)


def _audit(context: Context, connection: Connection, caller: Caller, action: str, row: Row[Any]) -> None:
    audit.record(context, connection, caller, action, target={"agent": row.agent, "outcome": row.id}, draft=row.draft)


def _require_capability(caller: Caller, row: Row[Any]) -> None:
    """An outcome that is no run's belongs to a real thread. Raising rolls back any change to it."""
    if row.run_id is None:
        caller.require("threads")
