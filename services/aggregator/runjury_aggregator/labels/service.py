"""Setting and reading labels."""

from sqlalchemy import Connection

from runjury_aggregator.filters import agent_filter
from runjury_aggregator.labels import store
from runjury_aggregator.labels.domain import agreements
from runjury_base.pages import Page
from runjury_contracts.access.callers import Caller
from runjury_contracts.turns.labels import Agreements, OutcomeLabel
from runjury_kit import audit
from runjury_kit.database.pagination import Paging
from runjury_kit.service import Context


async def set_label(context: Context, caller: Caller, outcome: str, correct: bool) -> OutcomeLabel:
    def write(connection: Connection) -> OutcomeLabel:
        row = store.mark(connection, caller, outcome, correct)
        audit.record(context, connection, caller, "set_label", target={"outcome": outcome}, draft=row.draft)
        return store.label_of(row)

    return await context.db.write(write)


async def get_label(context: Context, caller: Caller, outcome: str) -> OutcomeLabel:
    return store.label_of(await context.db.read(lambda connection: store.get_marked(connection, caller, outcome)))


async def remove_label(context: Context, caller: Caller, outcome: str) -> None:
    def write(connection: Connection) -> None:
        row = store.get_marked(connection, caller, outcome)
        if store.unmark(connection, outcome):
            audit.record(context, connection, caller, "remove_label", target={"outcome": outcome}, draft=row.draft)

    await context.db.write(write)


async def list_labels(context: Context, selection: store.LabelSelection, paging: Paging) -> Page[OutcomeLabel]:
    return await context.db.read(lambda connection: selection.page(connection, paging))


async def get_agreement(context: Context, selection: store.LabelSelection) -> Agreements:
    return Agreements(checks=agreements(await context.db.read(selection.counts)))


async def select_labels(
    context: Context, caller: Caller, run: str | None, check: str | None, agent: str | None
) -> store.LabelSelection:
    return store.LabelSelection(caller, run, await agent_filter(context, caller, agent), check)
