"""Draws a review's sample, and reads reviews with their marks."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, Text, case, func, select, type_coerce

from runjury_aggregator.labels.tables import judgements
from runjury_aggregator.reviews.domain import asks_the_same, standard_of
from runjury_aggregator.reviews.tables import draws, reviews
from runjury_aggregator.turns.tables import outcomes, turns
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.live.checks import LiveCheck
from runjury_contracts.live.rates import CorrectedRate
from runjury_contracts.live.reviews import MOST_DRAWN, Review
from runjury_contracts.turns.outcomes import TRAFFIC_ORIGINS
from runjury_statistics.correction import FEWEST_MARKS, MarkedSample

Period = tuple[datetime, datetime]


def judged(organization: str, agent: str, check: str, period: Period) -> Select[Any]:
    """The outcomes behind the check's pass rate, each with its turn's version."""
    own = outcomes.c
    query = select(own.id, own.status, turns.c.agent_version).join_from(outcomes, turns, turns.c.id == own.turn_id)
    return query.where(
        own.organization == organization,
        own.time.between(*period),
        own.agent == agent,
        own.name == check,
        own.status.in_(["passed", "failed"]),
        own.origin.in_(TRAFFIC_ORIGINS),
        ~turns.c.draft,
        # Inside a JSON string each quotation mark has a backslash before it, so no text can match this.
        ~type_coerce(own.outcome, Text).contains('"repeated":true'),
    )


def count_by_version(connection: Connection, population: Select[Any]) -> dict[int, int]:
    version = population.subquery().c.agent_version
    return dict(connection.execute(select(version, func.count()).group_by(version)).all())


def draw(connection: Connection, population: Select[Any], versions: Collection[int]) -> Sequence[Row[*tuple[Any, ...]]]:
    """In random order. Each row also has the counts of all, which one statement keeps true to the sample."""
    own = population.where(turns.c.agent_version.in_(versions)).subquery().c
    passed = func.sum(case((own.status == "passed", 1), else_=0)).over().label("passed")
    query = select(own.id, own.status, passed, func.count().over().label("judged"))
    return connection.execute(query.order_by(func.random()).limit(MOST_DRAWN)).all()


def readable(review: str, *wanted: ColumnElement[bool]) -> Select[Any]:
    """The review's draws whose turn is still stored, each with that turn's id."""
    query = select(draws, judgements.c.turn_id).join_from(draws, judgements, judgements.c.id == draws.c.outcome)
    return query.join(turns, turns.c.id == judgements.c.turn_id).where(draws.c.review == review, *wanted)


def next_position(connection: Connection, review: str) -> int | None:
    first = connection.execute(readable(review, draws.c.mark.is_(None)).order_by(draws.c.position).limit(1)).first()
    return None if first is None else int(first.position)


def review_of(connection: Connection, row: Row[Any]) -> Review:
    sample = _sample(connection, row)
    return Review(
        **row._mapping,
        check=row.name,
        where=row.definition.where,
        standard=standard_of(row.definition),
        judged=row.passed + row.failed,
        marks=int(sample.marks),
        skipped=int(sample.skipped),
        next=next_position(connection, row.id),
        marks_needed=max(0, FEWEST_MARKS - int(sample.marks)),
        corrected=_corrected(row, sample),
    )


def corrected_rates(
    connection: Connection, organization: str, agent: AgentVersion, checks: Sequence[LiveCheck], since: datetime
) -> dict[str, CorrectedRate]:
    """By name, from each check's newest review that has enough marks, asks what it asks now, and ends after `since`."""
    query = select(reviews).filter_by(organization=organization, agent=agent.identifier)
    found = connection.execute(query.where(reviews.c.until >= since).order_by(reviews.c.id.desc()))
    rows = [row for row in found if min(row.agent_versions) >= agent.first_version]

    def rates_of(check: LiveCheck) -> Iterator[CorrectedRate | None]:
        own = (row for row in rows if row.name == check.name and asks_the_same(row.definition, check))
        return (_corrected(row, _sample(connection, row)) for row in own)

    return {check.name: rate for check in checks if (rate := next(filter(None, rates_of(check)), None))}


def _sample(connection: Connection, row: Row[Any]) -> MarkedSample:
    """The queue up to its last mark. A draw in it that has none was gone when its time came."""
    own = draws.c
    last = connection.scalar(select(func.max(own.position)).where(own.review == row.id, own.mark.is_not(None)))
    counts: Counter[tuple[bool, str]] = Counter()
    if last is not None:
        query = select(own.judge_passed, own.mark, func.count()).where(own.review == row.id, own.position <= last)
        for judge_passed, mark, count in connection.execute(query.group_by(own.judge_passed, own.mark)):
            counts[judge_passed, mark or "skip"] += count
    return MarkedSample(
        passed=row.passed,
        failed=row.failed,
        true_pass=counts[True, "pass"],
        false_pass=counts[True, "fail"],
        true_fail=counts[False, "fail"],
        false_fail=counts[False, "pass"],
        skipped_pass=counts[True, "skip"],
        skipped_fail=counts[False, "skip"],
    )


def _corrected(row: Row[Any], sample: MarkedSample) -> CorrectedRate | None:
    if sample.marks < FEWEST_MARKS:
        return None
    return CorrectedRate(
        review=row.id,
        since=row.since,
        until=row.until,
        agent_versions=row.agent_versions,
        rate=sample.corrected_rate(),
        interval=sample.interval(),
        judge_rate=row.passed / (row.passed + row.failed),
        marks=int(sample.marks),
        skipped=int(sample.skipped),
        marks_to_halve=sample.marks_to_halve(row.drawn),
    )
