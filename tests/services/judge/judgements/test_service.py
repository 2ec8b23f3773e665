import asyncio
from datetime import timedelta

import pytest

from runjury_base.documents import Record
from runjury_contracts.access.callers import Caller
from runjury_judge.judgements.service import queue_of_run
from runjury_judge.tables import jobs, schema
from runjury_kit.database.columns import now
from runjury_kit.jobs.queue import NewJob
from tests.services.hosting import context_of, migrated_database


@pytest.fixture(params=["sqlite"])
async def db(request, tmp_path):
    async with migrated_database(request, tmp_path, schema) as database:
        await database.write(lambda c: jobs.add(c, [NewJob("JOB-1", "acme", "RUN-1", 1, Record())], asyncio.Event()))
        yield database


@pytest.mark.parametrize(
    ("lease_seconds", "handed_back", "moves"),
    [(600, False, True), (-1, False, False), (600, True, False)],
    ids=["a slow call", "a dead worker", "waiting to be tried again"],
)
async def test_a_queue_moves_while_a_live_worker_holds_a_judgement(db, lease_seconds, handed_back, moves):
    leases = await db.write(lambda c: jobs.lease(c, ["JOB-1"], now() + timedelta(seconds=lease_seconds)))
    if handed_back:
        await db.write(lambda connection: jobs.release(connection, leases, after=600))

    queue = await queue_of_run(context_of(db, schema), Caller(organization="acme", key="", scopes=[]), "RUN-1")

    assert (queue.waiting, queue.last_moved_at is not None) == (True, moves)
