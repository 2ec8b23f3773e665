"""What a recorded turn puts on the bill."""

from datetime import UTC, date

from runjury_contracts.billing.usage import Spending, Spent
from runjury_contracts.events.events import TurnRecorded, UsageRecorded

Payer = tuple[str, str, date, str, bool]
"""An organization, a key, a day, an agent, and whether it was for a draft."""


def bill_id(event: TurnRecorded) -> str:
    """A run's step that is taken again after a fault keeps its turn's id, and is paid for again."""
    return event.id if event.data.turn.origin == "run" else event.data.turn.id


def payer_of(event: TurnRecorded) -> Payer:
    turn = event.data.turn
    # A publisher says when its turn happened, and could otherwise charge it to a month that is over.
    moment = event.time if turn.origin == "published" else turn.time
    return event.organization, turn.key, moment.astimezone(UTC).date(), turn.agent, turn.draft


def usage_event(payer: Payer, spent: Spent) -> UsageRecorded:
    organization, key, day, agent, draft = payer
    data = Spending(**dict(spent), key=key, agent=agent, day=day, draft=draft)
    return UsageRecorded(source="meter", organization=organization, data=data)


def bill_instead_of(event: TurnRecorded) -> UsageRecorded:
    """For a record that may never be sent. It holds no text, and should both arrive, only one counts."""
    return usage_event(payer_of(event), Spent.of_turn(event.data.turn)).model_copy(update={"id": bill_id(event)})
