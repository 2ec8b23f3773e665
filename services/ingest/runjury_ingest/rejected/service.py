"""Reading, replaying and discarding rejected events."""

from functools import partial

from sqlalchemy import Connection, delete

from runjury_base.pages import Page
from runjury_base.problems import Refused, not_found
from runjury_contracts.access.callers import Caller
from runjury_contracts.turns.published import Discarded, RejectedContent, RejectedEvent, Replayed
from runjury_ingest.domain import Rejection, Result
from runjury_ingest.intake import Intake
from runjury_ingest.rejected import store
from runjury_ingest.rejected.store import RejectedSelection
from runjury_ingest.rejected.tables import rejected
from runjury_kit import audit
from runjury_kit.database.pagination import Paging
from runjury_kit.service import Context


async def list_rejected_events(
    context: Context, caller: Caller, agent: str | None, paging: Paging
) -> Page[RejectedEvent]:
    return await context.db.read(partial(store.page, selection=_of_agent(caller, agent), paging=paging))


async def get_rejected_event(context: Context, caller: Caller, event: str) -> RejectedContent:
    caller.require("threads")
    return await context.db.read(partial(store.get, selection=RejectedSelection(caller, id=event)))


async def discard_rejected_events(context: Context, caller: Caller, agent: str | None) -> Discarded:
    return Discarded(discarded=await _discard(context, _of_agent(caller, agent), "discard_rejected_events"))


async def discard_rejected_event(context: Context, caller: Caller, event: str) -> None:
    if not await _discard(context, RejectedSelection(caller, id=event), "discard_rejected_event", event=event):
        raise not_found("rejected event", event)


async def replay_rejected_events(intake: Intake, caller: Caller, agent: str | None) -> Replayed:
    return await _replay(intake, _of_agent(caller, agent), "replay_rejected_events")


async def replay_rejected_event(intake: Intake, caller: Caller, event: str) -> Replayed:
    selection = RejectedSelection(caller, id=event)
    if not (await intake.context.db.read(partial(store.get, selection=selection))).kept:
        raise Refused(409, "The event itself was not kept, so it cannot be replayed. Publish it again.")
    return await _replay(intake, selection, "replay_rejected_event", event=event)


def _of_agent(caller: Caller, agent: str | None) -> RejectedSelection:
    if agent is not None:
        caller.require_agent(agent)
    return RejectedSelection(caller, agent)


async def _discard(context: Context, selection: RejectedSelection, action: str, **target: str) -> int:
    def write(connection: Connection) -> int:
        if count := store.discard(connection, selection):
            audit.record(context, connection, selection.caller, action, target=target)
        return count

    return await context.db.write(write)


async def _replay(intake: Intake, selection: RejectedSelection, action: str, **target: str) -> Replayed:
    """Take the events again, each as the key that published it, whoever asks.

    Each batch is durable by itself, so a replay that is cut short can simply be asked for again. The audit entry goes
    with the first.
    """
    db = intake.context.db
    record_action = partial(audit.record, intake.context, caller=selection.caller, action=action, target=target)

    def settle(connection: Connection, results: dict[str, Result], is_first: bool) -> int:
        reasons = {id_: result.reason for id_, result in results.items() if isinstance(result, Rejection)}
        taken = {id_: result for id_, result in results.items() if id_ not in reasons}
        intake.store(connection, list(taken.values()))
        connection.execute(delete(rejected).where(rejected.c.id.in_(list(taken))))
        store.reword(connection, reasons)
        if is_first:
            record_action(connection)
        return len(taken)

    replayed = 0
    last = ""
    while batch := await db.read(partial(store.kept_after, selection=selection, last=last)):
        results = dict(zip(batch, await intake.decide(list(batch.values()), admitted=False), strict=True))
        replayed += await db.write(partial(settle, results=results, is_first=not last))
        last = max(batch)
    if not last:
        await db.write(record_action)
    return Replayed(replayed=replayed, still_rejected=await db.read(partial(store.count, selection=selection)))
