"""Following an erasure, and ordering retention."""

import asyncio
import random
from functools import partial

import pytest
from sqlalchemy import insert, update

from runjury_contracts.access.callers import OrganizationSettings
from runjury_contracts.events.events import DeletionOrdered
from runjury_contracts.turns.erasures import ErasureRequest, Progress
from runjury_kit.service import SERVICES
from runjury_registry.erasures import service as erasures
from runjury_registry.erasures.jobs import order_expiries
from runjury_registry.erasures.tables import parts
from runjury_registry.organizations.tables import organizations
from runjury_registry.tables import schema
from runjury_registry.tenant import Registry
from tests.libs.kit.sample import column
from tests.services.hosting import DATABASES, Clock, context_of, migrated_database


@pytest.fixture(scope="module", params=DATABASES)
async def context(request, tmp_path_factory):
    async with migrated_database(request, tmp_path_factory.mktemp("registry"), schema) as db:
        yield context_of(db, schema)


async def orders(context):
    """Takes them from the outbox."""
    taking = schema.outbox.delete().returning(schema.outbox.c.payload)
    return list(map(DeletionOrdered.model_validate_json, await context.db.write(lambda c: c.scalars(taking).all())))


@pytest.mark.parametrize("seed", range(3))
async def test_an_erasure_is_finished_by_the_last_report_on_all_that_it_led_to_in_any_order(context, seed):
    change = partial(Registry(context).change, "acme")
    erasure = await change(partial(erasures.order, request=ErasureRequest(user="ann"), actor="KEY-1"))
    [first] = await orders(context)
    assert (erasure.waiting_for, first.data.before) == (sorted(SERVICES), erasure.requested_at)
    further = {(first.id, "aggregator"): ["second"], ("second", "orchestrator"): ["third"]}
    reports = [
        Progress(erasure=erasure.id, order=order, service=service, further=further.get((order, service), []))
        for order in (first.id, "second", "third")
        for service in SERVICES
    ]
    random.Random(seed).shuffle(reports)

    statuses = []
    for report in [*reports[:3], *reports, reports[0]]:
        await change(partial(erasures.advance, progress=report))
        statuses.append((await change(partial(erasures.get, erasure=erasure.id))).status)
    assert statuses == ["erasing"] * 26 + ["erased"] * 2
    assert await column(context.db, parts.c.erasure) == []


async def test_replicas_order_retention_once_an_hour_between_them_and_at_once_when_a_period_changes(context):
    clock = Clock()

    async def look():
        await asyncio.gather(*(order_expiries(context, clock) for _ in range(3)))
        return sorted((one.organization, (clock() - one.data.before).days) for one in await orders(context))

    async def keep(days):
        change = update(organizations).filter_by(organization="b")
        await context.db.write(lambda c: c.execute(change.values(settings=OrganizationSettings(retention_days=days))))

    rows = [{"organization": name, "settings": OrganizationSettings(), "created_at": clock()} for name in "ab"]
    await context.db.write(lambda connection: connection.execute(insert(organizations), rows))
    assert await look() == [("a", 90), ("b", 90)]
    clock.advance(minutes=59)
    assert await look() == []
    for days in (1, 36500):
        await keep(days)
        assert await look() == [("b", days)]
    clock.advance(minutes=1)
    assert await look() == [("a", 90)]
