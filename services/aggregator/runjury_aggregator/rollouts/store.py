"""Reads the turns of two sides, with their outcomes, into arrays."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any, Self

import numpy as np
from sqlalchemy import ColumnElement, Connection, case, func, select

from runjury_aggregator.feedback.tables import feedback
from runjury_aggregator.rates.domain import INTERVALS
from runjury_aggregator.rates.tables import trends
from runjury_aggregator.rollouts.domain import ComparedTurns, Tally
from runjury_aggregator.turns.passes import rules_in
from runjury_aggregator.turns.tables import outcomes, passed_rules, turns
from runjury_contracts.live.rollouts import Compared, Unit
from runjury_contracts.turns.outcomes import TRAFFIC_ORIGINS
from runjury_kit.database.columns import now
from runjury_kit.database.statements import among

MOST_TURNS = 250_000
"""Whenever there are more, the older half is left out. A start that moved with each turn would be a test each look."""
_turn = turns.c
_UNITS = {
    "user": func.coalesce("u" + _turn.user_id, "t" + _turn.thread),
    # A turn that named no thread is a thread of its own.
    "thread": case(
        ((_turn.thread == _turn.id) & _turn.user_id.is_not(None), "u" + _turn.user_id), else_="t" + _turn.thread
    ),
}


@dataclass(frozen=True)
class Sides:
    """Which turns are compared."""

    organization: str
    agent: str
    by: Compared
    stable: int | str
    candidate: int | str
    rollout: str | None = None
    """Only the turns whose version this rollout chose."""
    since: datetime | None = None
    until: datetime | None = None
    first_version: int = 1
    """Lower ones were those of a deleted agent that had the identifier."""

    @property
    def column(self) -> str:
        return "agent_version" if self.by == "version" else "release"

    def conditions(self) -> list[ColumnElement[bool]]:
        if self.rollout:
            whose = [_turn.rollout == self.rollout]
        else:
            whose = [_turn.organization == self.organization, _turn.agent == self.agent]
            whose += [_turn.agent_version >= self.first_version] if self.first_version > 1 else []
        return [
            *whose,
            *([_turn.time >= self.since] if self.since else []),
            *([_turn.time <= self.until] if self.until else []),
            _turn[self.column].in_([self.stable, self.candidate]),
            _turn.origin.in_(TRAFFIC_ORIGINS),
            ~_turn.draft,
            # The last record of a tool loop is checked as a whole, and repeats the failures of the earlier ones.
            ~_turn.pending,
        ]

    def while_both_served(self, connection: Connection) -> Self | None:
        """None if they never did. A rollout's sides serve for all of its time."""
        sides = self if self.since or self.rollout else replace(self, since=self._later_start(connection))
        periods = select(func.min(_turn.time), func.max(_turn.time)).where(*sides.conditions())
        served = connection.execute(periods.group_by(_turn[self.column])).all()
        firsts = [period[0] for period in served]
        lasts = [period[1] for period in served]
        if self.rollout and served:
            return replace(self, since=min(firsts), until=max(lasts))
        if len(served) < 2 or max(firsts) > min(lasts):
            return None
        return replace(self, since=max(firsts), until=min(lasts))

    def _later_start(self, connection: Connection) -> datetime:
        """The day on which the later side got its first outcome. It saves reading all of the agent's turns."""
        side = trends.c[self.column]
        query = select(func.min(trends.c.start)).where(side.in_([self.stable, self.candidate])).group_by(side)
        query = query.filter_by(organization=self.organization, agent=self.agent, width=INTERVALS["day"])
        starts: Sequence[datetime] = connection.scalars(query).all()
        return max(starts) if len(starts) == 2 else now() - timedelta(days=1)


@dataclass(frozen=True)
class StoredTraffic:
    """The rows as they were read. Making arrays of them takes time, and needs no connection."""

    turns: Sequence[Any] = ()
    outcomes: Sequence[Any] = ()
    passed_lists: Sequence[Any] = ()
    since: datetime | None = None
    until: datetime | None = None
    restarts: int = 0
    """How often the older half has been left out."""

    def versions(self, *, of_candidate: bool) -> set[int]:
        return {version for _, _, is_candidate, version, *_ in self.turns if is_candidate == of_candidate}

    def traffic(self) -> ComparedTurns:
        ids, units, is_candidate, _, passed, erred, rated_down = list(zip(*self.turns, strict=True)) or [()] * 7
        numbers: dict[str, int] = {}
        return ComparedTurns(
            units=np.array([numbers.setdefault(unit, len(numbers)) for unit in units], np.intp),
            is_candidate=np.array(is_candidate, bool),
            erred=np.array(erred, bool),
            rated_down=np.array(rated_down, bool),
            checks=self._tallies(ids, np.array(passed, np.int64)),
        )

    def _tallies(self, ids: Sequence[str], passed_list: Any) -> dict[str, Tally]:
        tallies: dict[str, Tally] = defaultdict(lambda: Tally(*np.zeros((3, len(ids)))))
        for row in self.passed_lists:
            its_turns = np.flatnonzero(passed_list == row.id)
            for name, count in Counter(rule.name for rule in rules_in(row)).items():
                tallies[name].passed[its_turns] += count
        positions = {turn: position for position, turn in enumerate(ids)}
        for turn, name, status in self.outcomes:
            if turn in positions:
                getattr(tallies[name], status)[positions[turn]] += 1
        return dict(tallies)


def read(connection: Connection, asked: Sides, unit: Unit) -> StoredTraffic:
    sides = asked.while_both_served(connection)
    if sides is None:
        return StoredTraffic()
    query = select(
        _turn.id,
        _UNITS[unit],
        _turn[sides.column] == sides.candidate,
        _turn.agent_version,
        func.coalesce(_turn.passed, 0).label("passed"),
        func.coalesce(_turn.ending, "") == "erred",
        func.coalesce(feedback.c.rating, "") == "down",
    ).outerjoin_from(turns, feedback, feedback.c.turn_id == _turn.id)
    total = connection.execute(select(func.count()).where(*sides.conditions())).scalar_one()
    half = MOST_TURNS // 2
    restarts = max(0, (total - 1) // half - 1)
    query = query.where(*sides.conditions()).order_by(_turn.time, _turn.id)
    rows = connection.execute(query.offset(restarts * half).limit(MOST_TURNS)).all()
    if restarts and rows:
        sides = replace(sides, since=connection.scalar(select(_turn.time).where(_turn.id == rows[0].id)))
    whole = select(outcomes.c.turn_id, outcomes.c.name, outcomes.c.status)
    whole = whole.join_from(turns, outcomes, outcomes.c.turn_id == _turn.id).where(*sides.conditions())
    named = among(connection, passed_rules.c.id, {row.passed for row in rows})
    lists = connection.execute(select(passed_rules.c.id, passed_rules.c.rules).where(named)).all()
    return StoredTraffic(rows, connection.execute(whole).all(), lists, sides.since, sides.until, restarts)
