"""Puts each turn and call on the bill once, whatever has since become of its run, thread or user."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import Connection

from runjury_aggregator.usage.tables import billed, usage
from runjury_billing.charges import Payer, bill_id, payer_of
from runjury_contracts.billing.usage import Spent
from runjury_contracts.events.events import TurnRecorded, UsageRecorded
from runjury_kit.database.columns import now
from runjury_kit.database.statements import add_to, inserted


def bill_turns(connection: Connection, events: Sequence[TurnRecorded]) -> None:
    # Of two turns with one id, the first is the one that is kept.
    taken = [event for event in reversed(events) if not event.data.turn.replayed]
    _bill(connection, {bill_id(event): (payer_of(event), Spent.of_turn(event.data.turn)) for event in taken})


def bill_calls(connection: Connection, events: Sequence[UsageRecorded]) -> None:
    entries = {e.id: ((e.organization, e.data.key, e.data.day, e.data.agent, e.data.draft), e.data) for e in events}
    _bill(connection, entries)


def _bill(connection: Connection, entries: Mapping[str, tuple[Payer, Spent]]) -> None:
    moment = now()
    rows = [{"id": name, "organization": payer[0], "created_at": moment} for name, (payer, _) in entries.items()]
    by_payer = defaultdict(list)
    for (name,) in inserted(connection, billed, rows):
        payer, spent = entries[name]
        by_payer[payer].append(spent)
    names = usage.primary_key.columns.keys()
    sums = [dict(zip(names, payer, strict=True)) | dict(Spent.total(some)) for payer, some in by_payer.items()]
    add_to(connection, usage, sums)
