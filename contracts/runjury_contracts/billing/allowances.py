"""The part of a key's monthly limit that one process may spend without asking."""

from datetime import UTC, date, datetime, time, timedelta

from runjury_base.documents import Record, Spec
from runjury_contracts.access.keys import Unit
from runjury_contracts.billing.usage import Spent

Amounts = dict[Unit, float]
UNITS: tuple[Unit, ...] = ("turns", "tokens", "cost")

ASSUMED_TOKENS = 1000
"""What a limit counts for a turn or call that reported no tokens."""
TERM_SECONDS = 10
"""How long after asking a process may draw on its allowance."""
RECLAIMED_AFTER = timedelta(seconds=TERM_SECONDS + 5)


def nothing() -> Amounts:
    return dict.fromkeys(UNITS, 0)


def against_limit(spent: Spent) -> Amounts:
    tokens = spent.input_tokens + spent.output_tokens + spent.without_tokens * ASSUMED_TOKENS
    return {"turns": spent.turns + spent.judge_calls, "tokens": tokens, "cost": spent.cost}


def month_of(moment: datetime) -> date:
    return moment.astimezone(UTC).date().replace(day=1)


def end_of(month: date) -> datetime:
    return datetime.combine((month + timedelta(days=31)).replace(day=1), time(), UTC)


class AllowanceRequest(Spec):
    """The amounts are the holder's totals for the month, so a renewal that arrives twice counts once."""

    holder: str
    sequence: int
    month: date
    used: Amounts
    kept: Amounts
    """Up to here the holder goes on drawing while it waits for the answer. The rest of its allowance goes back."""
    wants_more: bool


class BudgetState(Record):
    reached: Unit | None = None
    """The unit in which the limit is spent, and not merely held by others."""


class Allowance(BudgetState):
    granted: Amounts
    """The holder may draw until it has used this much in the month."""
