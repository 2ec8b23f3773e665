"""Which turns are wanted, and the query that finds them in order of time without reading the others."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, FromClause, Select, exists, select

from runjury_aggregator.feedback.tables import feedback
from runjury_aggregator.search.index import has_keys
from runjury_aggregator.search.words import Keys, keys_of_search
from runjury_aggregator.turns.rows import trace_hash
from runjury_aggregator.turns.tables import outcomes, passed_names, turns
from runjury_contracts.access.callers import Caller
from runjury_contracts.turns.feedback import Rating
from runjury_contracts.turns.outcomes import TRAFFIC_ORIGINS
from runjury_contracts.turns.threads import TurnStatus
from runjury_kit.database.pagination import OrderedQuery
from runjury_kit.database.planner import AmongFew, EqualsUnindexed, Likely, Unindexed
from runjury_kit.database.schema import thread_hash
from runjury_kit.database.statements import among

Condition = ColumnElement[bool]
_ENDINGS = {"blocked": "blocked", "refused": "blocked", "erred": "erred"}
_INDEXED = ("trace_hash", "thread", "user_id", "ending", "run_id", "agent")
"""The columns that have an index, best first. A query searches by the first that is given."""


@dataclass(frozen=True)
class TurnSelection:
    """Filters for turns. Pending turns are always left out, and a field that is None does not narrow the list."""

    organization: str
    agent: str | None = None
    origins: Collection[str] | None = None
    thread: str | None = None
    run_id: str | None = None
    traffic: bool = False
    since: datetime | None = None
    until: datetime | None = None
    key: str | None = None
    user_id: str | None = None
    user_like: str | None = None
    """A user's id as somebody typed it. `narrow_to_caller` turns it into the ids that are stored."""
    users: Collection[str] | None = None
    """In place of `user_id`, when several spellings of it are stored."""
    caller: Caller | None = None
    """Leaves out the turns that this caller may not see."""
    check: str | None = None
    status: TurnStatus | None = None
    trace_id: str | None = None
    rating: Rating | None = None
    terms: Sequence[str] = ()
    """Words that the turn has. The conditions test only their keys, so `search` holds each turn to its text."""
    ids: Collection[str] | None = None
    """The only turns that `queries` look at."""
    first_version: int = 1
    """Of the agent. The turns of lower versions are those of a deleted agent that had its identifier."""

    @property
    def keys(self) -> Keys:
        return keys_of_search(self.organization, self.agent, self.terms)

    @property
    def trace_hash(self) -> int | None:
        return trace_hash(self.trace_id) if self.trace_id else None

    @property
    def ending(self) -> str | None:
        return _ENDINGS.get(self.status or "")

    @property
    def blocker(self) -> str | None:
        """The check that must have stopped the turn. Only its content says so, so each turn found is held to that."""
        return self.check if self.ending == "blocked" else None

    def queries(self, connection: Connection) -> list[OrderedQuery]:
        """Queries for each turn's id and the columns that order the turns. Between them they find each turn once."""
        order = [turns.c.time, turns.c.id]
        if self.ids is not None:
            return [
                (select(*order).where(among(connection, turns.c.id, self.ids), *self.conditions(turns, "id")), order)
            ]
        if self.users and self.user_id is None:
            return [query for one in self.users for query in replace(self, user_id=one, users=None).queries(connection)]
        if self.rating and self._leading in (None, "agent"):
            return [self._by_feedback()]
        if not self._by_outcome or self._leading not in (None, "agent"):
            return [(select(*order).where(*self.conditions()), order)]
        query, by_outcomes = self._by_rows_of_outcomes()
        if not (self._finds_passes and connection.scalar(select(self._lists().exists()))):
            return [(query, by_outcomes)]
        packed = self._has_packed_match(turns)
        by_passes = select(*order).where(*self._of_turn(turns, self._leading), Likely(packed))
        return [(by_passes, order), (query.where(Likely(packed.is_not(True))), by_outcomes)]

    def _by_feedback(self) -> OrderedQuery:
        own = feedback.c
        query = select(own.time, own.turn_id, turns.c.id).join_from(feedback, turns, turns.c.id == own.turn_id)
        query = query.where(own.organization == self.organization, own.rating == self.rating, *self.in_period(own.time))
        if self.agent is not None:
            query = query.where(own.agent == self.agent)
        return query.where(*replace(self, rating=None).conditions(turns, "id")), [own.time, own.turn_id]

    def _by_rows_of_outcomes(self) -> OrderedQuery:
        own = outcomes.c
        other = outcomes.alias()
        query = select(own.time, own.turn_id, turns.c.id).join_from(outcomes, turns, turns.c.id == own.turn_id)
        # The index of outcomes holds all that these read.
        query = query.where(own.organization == self.organization, own.time.is_not(None), *self.in_period(own.time))
        query = query.where(*self._matching(outcomes), *map(Likely, self._of_agents_and_origins(own.agent, own.origin)))
        if self.agent is not None:
            query = query.where(own.agent == self.agent)
        earlier_match = exists().where(other.c.turn_id == own.turn_id, other.c.id < own.id, *self._matching(other))
        return query.where(~earlier_match, *self._of_turn(turns, "id")), [own.time, own.turn_id]

    def conditions(self, turn: FromClause = turns, leading: str | None = None) -> Iterator[Condition]:
        """The filters as SQL. `leading` is the column to search by, if the query has its own condition on one."""
        yield from self._of_turn(turn, leading or self._leading)
        if self._by_outcome:
            outcome = outcomes.alias()
            has_row = exists().where(outcome.c.turn_id == turn.c.id, *self._matching(outcome))
            yield Likely(self._has_packed_match(turn) | has_row) if self._finds_passes else has_row

    def in_period(self, time: ColumnElement[datetime]) -> Iterator[Condition]:
        if self.since:
            yield time >= self.since
        if self.until:
            yield time < self.until

    def has_outcome_not_passed(self, turn: FromClause) -> Condition:
        """Whether an outcome of the turn, or of the wanted check if there is one, did not pass."""
        outcome = outcomes.alias()
        return exists().where(outcome.c.turn_id == turn.c.id, outcome.c.status != "passed", *self._named(outcome))

    @property
    def _by_outcome(self) -> bool:
        return self.check is not None or bool(self.status and not self.ending)

    @property
    def _finds_passes(self) -> bool:
        return self.status not in ("failed", "undecided") and not self.blocker

    def _lists(self) -> Select[int]:
        """The ids of the lists of passed rules that have the wanted check, or any."""
        named = passed_names.alias()
        return select(named.c.passed).where(named.c.organization == self.organization, *self._named(named))

    def _has_packed_match(self, turn: FromClause) -> Condition:
        return turn.c.passed.is_not(None) if self.check is None else AmongFew(turn.c.passed, self._lists())

    @property
    def _leading(self) -> str | None:
        return next((name for name in _INDEXED if getattr(self, name) is not None), None)

    def _of_turn(self, turn: FromClause, leading: str | None) -> Iterator[Condition]:
        searched = {leading} if leading in ("id", "run_id", "thread", "trace_hash") else {"organization", leading}
        for name in ("organization", *_INDEXED, "key"):
            if (value := getattr(self, name)) is not None:
                yield turn.c[name] == value if name in searched else EqualsUnindexed(turn.c[name], value)
        if self.thread is not None and leading == "thread":
            yield turn.c.thread_hash == thread_hash(self.thread)
        yield from self.in_period(turn.c.time)
        yield from map(Likely, self._never_searched_by(turn))

    def _never_searched_by(self, turn: FromClause) -> Iterator[Condition]:
        yield ~turn.c.pending
        if self.first_version > 1:
            yield turn.c.agent_version >= self.first_version
        if self.traffic:
            yield turn.c.origin.in_(TRAFFIC_ORIGINS) & ~turn.c.draft
        yield from self._of_agents_and_origins(Unindexed(turn.c.agent), turn.c.origin)
        if self.caller and not self.caller.sees_drafts:
            yield ~turn.c.draft
        if self.users is not None:
            yield turn.c.user_id.in_(self.users)
        if self.terms:
            yield from has_keys(turn, self.keys)
        if self.rating:
            given = feedback.alias()
            yield exists().where(given.c.turn_id == turn.c.id, Unindexed(given.c.rating) == self.rating)
        if self.status == "refused":
            yield turn.c.blocked_at == "input"
        if self.status == "passed":
            yield ~self.has_outcome_not_passed(turn)

    def _of_agents_and_origins(self, agent: ColumnElement[str], origin: ColumnElement[str]) -> Iterator[Condition]:
        if self.caller and self.caller.agents is not None:
            yield agent.in_(self.caller.agents)
        if self.origins:
            yield origin.in_(sorted(self.origins))

    def _matching(self, outcome: FromClause) -> Iterator[Condition]:
        yield from self._named(outcome)
        if self.status and not self.ending:
            yield outcome.c.status == self.status
        elif self.blocker:
            yield outcome.c.status != "passed"

    def _named(self, outcome: FromClause) -> Iterator[Condition]:
        if self.check is not None:
            yield outcome.c.name == self.check
