"""The buckets behind pass rates, trends and traffic. A batch updates each bucket once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, Subquery, Table, func, select, union_all

from runjury_aggregator.feedback.tables import feedback_counts
from runjury_aggregator.rates.domain import INTERVALS, WIDTHS, OutcomeCounts, cover, minute_of, start_of
from runjury_aggregator.rates.tables import check_counts, trends, turn_counts
from runjury_aggregator.turns.domain import CountedTurn, Decided
from runjury_contracts.events.recorded import TurnRecorded
from runjury_contracts.live.rates import FeedbackRate, Interval, Window
from runjury_contracts.turns.outcomes import is_traffic
from runjury_contracts.turns.packed import PassedRules
from runjury_kit.database.statements import add_to, chunks, delete_emptied

_FIGURES = [field.name for field in fields(OutcomeCounts)]


def count_turns(
    connection: Connection,
    new: Iterable[TurnRecorded],
    outdated: Sequence[TurnRecorded],
    replaced: Iterable[CountedTurn] = (),
) -> None:
    """The `outdated` were counted and are deleted. So were the `replaced`, whose turn a later record now stands for."""
    by_minute = _turns_by_minute(new)
    by_minute.subtract(_turns_by_minute(outdated))
    by_minute.subtract((organization, agent, minute_of(time)) for organization, agent, time in replaced)
    buckets: Counter[tuple[Any, ...]] = Counter()
    for (organization, agent, minute), turns in by_minute.items():
        for width in WIDTHS:
            buckets[organization, width, start_of(minute, width), agent] += turns
    rows = _rows(turn_counts, {key: {"turns": turns} for key, turns in buckets.items()})
    add_to(connection, turn_counts, rows)
    if outdated:
        delete_emptied(connection, turn_counts, rows)


def _turns_by_minute(events: Iterable[TurnRecorded]) -> Counter[tuple[str, str, int]]:
    return Counter(
        (event.organization, turn.agent, minute_of(turn.time))
        for event in events
        if not (turn := event.data.turn).pending and is_traffic(turn.origin, turn.draft)
    )


def count_outcomes(connection: Connection, new: Sequence[Decided], undone: Sequence[Decided]) -> None:
    by_minute = _outcomes_by_minute(new)
    for key, counts in _outcomes_by_minute(undone).items():
        by_minute[key].absorb(counts, sign=-1)
    for_windows: defaultdict[tuple[Any, ...], OutcomeCounts] = defaultdict(OutcomeCounts)
    for_trends: defaultdict[tuple[Any, ...], OutcomeCounts] = defaultdict(OutcomeCounts)
    for (organization, agent, minute, version, release, name), counts in by_minute.items():
        for width in WIDTHS:
            bucket = (organization, agent, width, start_of(minute, width), name)
            for_windows[bucket].absorb(counts)
            if width in INTERVALS.values():
                for_trends[*bucket, version, release].absorb(counts)
    for table, buckets in ((check_counts, for_windows), (trends, for_trends)):
        rows = _rows(table, {key: vars(counts) for key, counts in buckets.items()})
        add_to(connection, table, rows)
        if undone:
            delete_emptied(connection, table, rows)


def _outcomes_by_minute(new: Sequence[Decided]) -> defaultdict[tuple[str, str, int, int, str, str], OutcomeCounts]:
    by_minute: defaultdict[tuple[str, str, int, int, str, str], OutcomeCounts] = defaultdict(OutcomeCounts)
    lists: Counter[tuple[tuple[str, str, int, int, str], PassedRules]] = Counter()
    for decided in new:
        turn = decided.turn
        shared = (decided.event.organization, turn.agent, minute_of(turn.time), turn.agent_version, turn.release or "")
        lists[shared, decided.passed] += 1
        for index, score in decided.scores.items():
            by_minute[*shared, decided.passed[index].name].count_score(score)
        for outcome in decided.outcomes:
            by_minute[*shared, outcome.name].count(outcome)
    for (shared, rules), turns in lists.items():
        for rule in rules:
            by_minute[*shared, rule.name].passed += turns
    return by_minute


def counts_by_agent(
    connection: Connection, organization: str, agents: Sequence[str], window: Window, now: datetime
) -> dict[str, dict[str, OutcomeCounts]]:
    """Each agent's counts in the window, by the check's name."""
    found: dict[str, dict[str, OutcomeCounts]] = {agent: {} for agent in agents}
    for some in chunks(agents):
        buckets = _covering(check_counts, window, now, organization, check_counts.c.agent.in_(some))
        sums = [func.sum(buckets.c[name]).cast(buckets.c[name].type).label(name) for name in _FIGURES]
        names = buckets.c.agent, buckets.c.name
        for row in connection.execute(select(*names, *sums).group_by(*names)):
            found[row.agent][row.name] = counts_of(row)
    return found


def feedback_by_agent(
    connection: Connection, organization: str, agents: Sequence[str], window: Window, now: datetime
) -> dict[str, FeedbackRate]:
    found = dict.fromkeys(agents, FeedbackRate())
    for some in chunks(agents):
        bucket = _covering(feedback_counts, window, now, organization, feedback_counts.c.agent.in_(some)).c
        query = select(bucket.agent, func.sum(bucket.up), func.sum(bucket.down)).group_by(bucket.agent)
        for agent, up, down in connection.execute(query):
            found[agent] = FeedbackRate.of(int(up), int(down))
    return found


def buckets_in_period(
    table: Table, organization: str, agent: str, interval: Interval, since: datetime | None, until: datetime | None
) -> Select[Any]:
    """An agent's hours or days that overlap the period."""
    width = INTERVALS[interval]
    query = select(table).filter_by(organization=organization, agent=agent, width=width)
    if since:
        query = query.where(table.c.start >= start_of(minute_of(since), width))
    if until:
        query = query.where(table.c.start < until)
    return query


def turns_by_agent(connection: Connection, organization: str, window: Window, now: datetime) -> dict[str, int]:
    buckets = _covering(turn_counts, window, now, organization)
    query = select(buckets.c.agent, func.sum(buckets.c.turns)).group_by(buckets.c.agent)
    return {agent: int(turns) for agent, turns in connection.execute(query)}


def counts_of(row: Row[Any]) -> OutcomeCounts:
    return OutcomeCounts(*(getattr(row, name) for name in _FIGURES))


def _rows(table: Table, figures: Mapping[tuple[Any, ...], Mapping[str, float]]) -> list[dict[str, Any]]:
    names = table.primary_key.columns.keys()
    return [{**dict(zip(names, key, strict=True)), **added} for key, added in figures.items()]


def _covering(table: Table, window: Window, now: datetime, organization: str, *only: ColumnElement[bool]) -> Subquery:
    # A union rather than OR, so that both databases read three short ranges of the key.
    ranges = []
    for width, start, end in cover(window, now):
        buckets = select(table).filter_by(organization=organization, width=width).where(table.c.start >= start, *only)
        ranges.append(buckets.where(table.c.start < end) if end else buckets)
    return union_all(*ranges).subquery()
