import asyncio
from datetime import timedelta

import pytest

from runjury_contracts.events.events import Deletion, DeletionOrdered
from runjury_contracts.runs.analyses import AnalysisRequest
from runjury_judge.erasing import obey
from runjury_judge.losses.domain.failures import Plan, Task
from runjury_judge.losses.means import Means
from runjury_judge.losses.store import analyses
from runjury_judge.tables import losses, schema
from runjury_kit.database.columns import now
from runjury_kit.erasing import erase
from runjury_kit.jobs.queue import NewJob
from tests.libs.kit.sample import column
from tests.services.hosting import context_of, migrated_database


@pytest.fixture(params=["sqlite"])
async def db(request, tmp_path):
    async with migrated_database(request, tmp_path, schema) as database:
        yield database


async def test_an_analysis_does_not_wait_for_a_failure_that_has_expired(db):
    wake, plan = asyncio.Event(), Plan(request=AnalysisRequest(agent="support"), agent="support", key="KEY-1")

    def gather_one(connection):
        analysis = analyses.start(connection, "acme", plan, wake, may_download=False, will_do=bool).id
        losses.jobs.add(connection, [NewJob("a failure", "acme", analysis, 1, Task(), thread="t")], wake)
        analyses.advance(connection, analyses.get(connection, "acme", analysis), wake, gathered=True, failures=1)
        return analysis

    analysis, expiry = await db.write(gather_one), Deletion(kind="retention", id="", before=now() + timedelta(days=1))
    await erase(db, schema, "acme", expiry)
    order = DeletionOrdered(source="test", organization="acme", data=expiry)
    await obey(Means(context_of(db, schema), None, None, wake), [order])

    assert await column(db, losses.jobs.table.c.id) == [f"{analysis}/gather", f"{analysis}/group"]
