"""Puts each turn and call on the bill once, whatever has since become of its run, thread or user."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection

from runjury_aggregator.tables import usage
from runjury_contracts.billing.usage import Spent
from runjury_contracts.events.events import TurnRecorded, UsageRecorded
from runjury_kit.bills import Payer, bill_id, payer_of
from runjury_kit.database.columns import now
from runjury_kit.database.statements import add_to, inserted


def bill_turns(connection: Connection, events: Sequence[TurnRecorded]) -> None:
    # Of two turns with one id, the first is the one that is kept.
    taken = [event for event in reversed(events) if not event.data.turn.replayed]
    _bill(connection, {bill_id(event): (payer_of(event), Spent.of_turn(event.data.turn)) for event in taken})


def bill_calls(connection: Connection, events: Sequence[UsageRecorded]) -> None:
    _bill(
        connection,
        {e.id: ((e.organization, e.data.key, e.data.day, e.data.agent, e.data.draft), e.data) for e in events},
    )


def _bill(connection: Connection, entries: dict[str, tuple[Payer, Spent]]) -> None:
    moment = now()
    rows = [{"id": name, "organization": place[0], "created_at": moment} for name, (place, _) in entries.items()]
    by_place = defaultdict(list)
    for (name,) in inserted(connection, usage.billed, rows):
        place, spent = entries[name]
        by_place[place].append(spent)
    names = usage.days.primary_key.columns.keys()
    sums = [dict(zip(names, place, strict=True)) | dict(Spent.total(some)) for place, some in by_place.items()]
    add_to(connection, usage.days, sums)
