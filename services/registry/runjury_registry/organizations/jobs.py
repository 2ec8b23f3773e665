"""Making each organization's own Kafka topics."""

import asyncio
from contextlib import suppress
from functools import partial

from sqlalchemy import select, update

from runjury_base.problems import Unavailable
from runjury_contracts.events.topics import topics_of
from runjury_kit.database.columns import now
from runjury_kit.loops import Loop, repeat
from runjury_kit.service import Context
from runjury_registry.organizations.tables import organizations

LOOK_SECONDS = 2
WAIT_SECONDS = 3


def topic_loops(context: Context) -> list[Loop]:
    """An organization's row says that its topics are still to be made, so neither a crash nor an outage loses them."""
    return [] if context.embedded else [partial(repeat, partial(_make_missing, context), LOOK_SECONDS)]


async def make_now(context: Context, organization: str) -> None:
    """Make a new organization's topics, so that it can publish at once. While Kafka is away, the loop does it."""
    if not context.embedded:
        with suppress(Unavailable, TimeoutError):
            async with asyncio.timeout(WAIT_SECONDS):
                await _make(context, [organization])


async def _make_missing(context: Context) -> bool:
    query = select(organizations.c.organization).where(organizations.c.topics_made_at.is_(None)).limit(100)
    if waiting := await context.db.read(lambda connection: list(connection.scalars(query))):
        await _make(context, waiting)
        made = update(organizations).where(organizations.c.organization.in_(waiting)).values(topics_made_at=now())
        await context.db.write(lambda connection: connection.execute(made).close())
    return bool(waiting)


async def _make(context: Context, identifiers: list[str]) -> None:
    from runjury_kit.bus.kafka.topics import create_topics

    own = {topic for identifier in identifiers for topic in topics_of(identifier)} - set(topics_of(""))
    await create_topics(context.settings, sorted(own))
