"""What keys have spent."""

from collections.abc import Iterable
from datetime import date
from typing import Literal

from runjury_base.documents import Record, Spec
from runjury_base.usage import Usage
from runjury_contracts.agents.models import Connection
from runjury_contracts.turns.turns import Continued, Turn

Dimension = Literal["key", "agent", "day"]
REQUESTS_IN_A_TURN = 11
"""Ten rounds of a caller's tools, and the answer."""
_MOST = 2**31
"""Of any one turn's figures. A publisher can write anything, and no sum may overflow."""


class Spent(Record):
    turns: int = 0
    """Guarded and published turns, tries, and the steps of runs."""
    judge_calls: int = 0
    """Calls for an opinion: to a judge, an embedding model, the simulated user or the service of an `http` check."""
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0
    without_tokens: int = 0
    """How many turns and calls reported no tokens. Unless it is 0, more was used than the tokens say."""
    without_cost: int = 0
    """How many turns and calls had no tokens or no price. Unless it is 0, more was spent than `cost` says."""

    @staticmethod
    def total(parts: Iterable["Spent"]) -> "Spent":
        every = list(parts)
        return Spent(**{name: sum(getattr(part, name) for part in every) for name in Spent.model_fields})

    @staticmethod
    def of_call(usage: Usage) -> "Spent":
        return _spent(usage, [usage], judge_calls=1)

    @staticmethod
    def of_turn(turn: Turn) -> "Spent":
        if turn.replayed or turn.refused:
            return Spent()
        return _spent(_known(turn), _replies(turn), turns=int(counts_as_a_turn(turn.continues) and not turn.pending))


def counts_as_a_turn(continues: Continued | None) -> bool:
    """A caller's tool loop counts when it begins. One that goes on and on counts again, so that a limit stops it."""
    return continues is None or continues.requests % REQUESTS_IN_A_TURN == 0


def is_model(connection: Connection) -> bool:
    """Only a model has tokens and prices. An endpoint or the service of a check has neither."""
    return connection.id.startswith("MOD-")


def _known(turn: Turn) -> Usage:
    """A traced turn has no cost of its own unless all of its calls have one. Those that have are counted even so."""
    if turn.origin != "published" or turn.usage.cost is not None or not turn.model_calls:
        return turn.usage
    return turn.usage.model_copy(update={"cost": sum(call.usage.cost or 0 for call in turn.model_calls)})


def _replies(turn: Turn) -> list[Usage]:
    """What each of the agent's replies used. A request that failed used nothing, and one that was cut off, unknown."""
    if turn.origin == "published":
        return [turn.usage]
    if turn.model_calls:
        cut_off = [Usage()] if turn.attempts > len(turn.model_calls) else []
        return [call.usage for call in turn.model_calls if call.reply is not None] + cut_off
    failed = turn.error is not None and turn.duration_ms is not None
    return [turn.usage] if turn.attempts and not failed else []


def _spent(usage: Usage, replies: list[Usage], **counts: int) -> Spent:
    return Spent(
        **counts,
        input_tokens=min(max(usage.input_tokens or 0, 0), _MOST),
        output_tokens=min(max(usage.output_tokens or 0, 0), _MOST),
        cost=min(max(usage.cost or 0, 0), _MOST),
        without_tokens=int(any(one.input_tokens is None and one.output_tokens is None for one in replies)),
        without_cost=int(any(one.cost is None for one in replies)),
    )


class Spending(Spent):
    """What is in no recorded turn: judge calls, and turns whose record was dropped."""

    key: str
    agent: str
    day: date
    draft: bool = False


class UsageRow(Spent):
    """Of `key`, `agent` and `day`, one that the report is not grouped by is null.

    To a key, so is an agent of which only drafts have spent anything.
    """

    key: str | None = None
    agent: str | None = None
    day: date | None = None
    """In UTC."""


class UsageReport(Record):
    items: list[UsageRow]
    next: str | None = None
    """Pass it as `cursor` for the following page. Null on the last."""
    total: Spent
    """Of all pages."""


class MonthOf(Spec):
    keys: list[str]
    month: date
    """Its first day."""


class SpentByKey(Record):
    keys: dict[str, Spent]
