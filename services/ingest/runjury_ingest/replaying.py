"""Taking rejected events again, once the cause has been mended."""

from functools import partial

from sqlalchemy import Connection

from runjury_contracts.turns.published import Replayed
from runjury_ingest.domain.submissions import Rejection, Result
from runjury_ingest.intake import Intake
from runjury_ingest.store import rejected
from runjury_kit.database import Database


async def replay(db: Database, intake: Intake, selection: rejected.Selection) -> Replayed:
    """An event is taken as the key that published it, whoever asks.

    Each batch is durable by itself, so a replay that is cut short can simply be asked for again.
    """

    def settle(connection: Connection, results: dict[str, Result]) -> int:
        taken = {id_: result for id_, result in results.items() if not isinstance(result, Rejection)}
        intake.store(connection, list(taken.values()))
        rejected.remove(connection, list(taken))
        rejected.reword(
            connection, {i: result.reason for i, result in results.items() if isinstance(result, Rejection)}
        )
        return len(taken)

    replayed, last = 0, ""
    while batch := await db.read(partial(rejected.kept_after, selection=selection, last=last)):
        results = dict(zip(batch, await intake.decide(list(batch.values()), admitted=False), strict=True))
        replayed += await db.write(partial(settle, results=results))
        last = max(batch)
    return Replayed(replayed=replayed, still_rejected=await db.read(partial(rejected.count, selection=selection)))
