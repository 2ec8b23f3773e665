"""The buckets behind pass rates, trends and traffic. A batch updates each bucket once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, Subquery, Table, func, select, union_all

from runjury_aggregator.feedback.tables import feedback_counts
from runjury_aggregator.rates.domain import (
    INTERVALS,
    WIDTHS,
    OutcomeCounts,
    TurnCounts,
    cover,
    minute_of,
    point_width,
    start_of,
)
from runjury_aggregator.rates.tables import check_counts, trends, turn_counts
from runjury_aggregator.turns.domain import CountedTurn, Decided
from runjury_aggregator.turns.rows import ending_of
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.events.recorded import TurnRecorded
from runjury_contracts.live.rates import FeedbackRate, Interval, Window
from runjury_contracts.turns.outcomes import is_traffic
from runjury_contracts.turns.packed import PassedRules
from runjury_kit.database.statements import add_to, chunks, delete_emptied

FirstVersions = Mapping[str, int]
"""The agents that are asked about, each with its first version. Lower ones were a deleted agent's, and do not count."""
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
    by_minute.subtract((one.organization, one.agent, one.version, minute_of(one.time), one.erred) for one in replaced)
    buckets: defaultdict[tuple[Any, ...], TurnCounts] = defaultdict(TurnCounts)
    for (organization, agent, version, minute, erred), turns in by_minute.items():
        for width in WIDTHS:
            counts = buckets[organization, width, start_of(minute, width), agent, version]
            counts.turns += turns
            counts.erred += turns * erred
    rows = _rows(turn_counts, {key: vars(counts) for key, counts in buckets.items()})
    add_to(connection, turn_counts, rows)
    if outdated:
        delete_emptied(connection, turn_counts, rows)


def _turns_by_minute(events: Iterable[TurnRecorded]) -> Counter[tuple[str, str, int, int, bool]]:
    return Counter(
        (event.organization, turn.agent, turn.agent_version, minute_of(turn.time), ending_of(turn) == "erred")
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
            bucket = (organization, agent, width, start_of(minute, width), name, version)
            for_windows[bucket].absorb(counts)
            if width in INTERVALS.values():
                for_trends[*bucket, release].absorb(counts)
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
    connection: Connection, organization: str, agents: FirstVersions, window: Window, now: datetime
) -> dict[str, dict[str, OutcomeCounts]]:
    """Each agent's counts in the window, by the check's name."""
    found: dict[str, dict[str, OutcomeCounts]] = {agent: defaultdict(OutcomeCounts) for agent in agents}
    for row in _sums(connection, check_counts, organization, agents, window, now, "name"):
        found[row.agent][row.name].absorb(counts_of(row))
    return found


def feedback_by_agent(
    connection: Connection, organization: str, agents: FirstVersions, window: Window, now: datetime
) -> dict[str, FeedbackRate]:
    found = dict.fromkeys(agents, FeedbackRate())
    for row in _sums(connection, feedback_counts, organization, agents, window, now):
        found[row.agent] = FeedbackRate.of(found[row.agent].up + row.up, found[row.agent].down + row.down)
    return found


def turns_by_agent(
    connection: Connection, organization: str, agents: FirstVersions, window: Window, now: datetime
) -> dict[str, TurnCounts]:
    found = {agent: TurnCounts() for agent in agents}
    for row in _sums(connection, turn_counts, organization, agents, window, now):
        found[row.agent].turns += row.turns
        found[row.agent].erred += row.erred
    return found


def check_points(
    connection: Connection, organization: str, agents: FirstVersions, window: Window, now: datetime
) -> dict[tuple[datetime, str, int], OutcomeCounts]:
    """One agent's counts in the window, by the start of their hour or day, their check and their version."""
    found: dict[tuple[datetime, str, int], OutcomeCounts] = defaultdict(OutcomeCounts)
    for row in _sums(connection, check_counts, organization, agents, window, now, "start", "name"):
        found[_point_of(row, window), row.name, row.agent_version].absorb(counts_of(row))
    return found


def feedback_points(
    connection: Connection, organization: str, agents: FirstVersions, window: Window, now: datetime
) -> dict[tuple[datetime, int], Counter[str]]:
    """As `check_points`, with the count of each rating."""
    found: dict[tuple[datetime, int], Counter[str]] = defaultdict(Counter)
    for row in _sums(connection, feedback_counts, organization, agents, window, now, "start"):
        found[_point_of(row, window), row.agent_version].update(up=row.up, down=row.down)
    return found


def _point_of(row: Row[Any], window: Window) -> datetime:
    return start_of(minute_of(row.start), point_width(window))


def _sums(
    connection: Connection,
    table: Table,
    organization: str,
    agents: FirstVersions,
    window: Window,
    now: datetime,
    *by: str,
) -> Iterator[Row[Any]]:
    """The table's figures in the window, summed by agent, version and the columns in `by`."""
    for some in chunks(agents):
        bucket = _covering(table, window, now, organization, table.c.agent.in_(some)).c
        keys = [bucket[name] for name in ("agent", "agent_version", *by)]
        figures = [column for column in table.c if not column.primary_key]
        sums = [func.sum(bucket[column.name]).cast(column.type).label(column.name) for column in figures]
        rows = connection.execute(select(*keys, *sums).group_by(*keys))
        yield from (row for row in rows if row.agent_version >= agents[row.agent])


def buckets_in_period(
    table: Table,
    organization: str,
    agent: AgentVersion,
    interval: Interval,
    since: datetime | None,
    until: datetime | None,
) -> Select[Any]:
    """An agent's hours or days that overlap the period."""
    width = INTERVALS[interval]
    query = select(table).filter_by(organization=organization, agent=agent.identifier, width=width)
    query = query.where(table.c.agent_version >= agent.first_version)
    if since:
        query = query.where(table.c.start >= start_of(minute_of(since), width))
    if until:
        query = query.where(table.c.start < until)
    return query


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
