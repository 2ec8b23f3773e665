"""Wires the gateway."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from runjury_directory.client import directory_of
from runjury_gateway.chat.routes import ChatEndpoint
from runjury_gateway.door import Door
from runjury_kit.service import Context, Service
from runjury_models.process import outbound_of


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    door = Door(context, await directory_of(context))
    outbound = (await outbound_of(context)).for_live_callers()
    chat = ChatEndpoint(context, door, outbound)
    yield Service(state=door, loops=[chat.open_turns.keep_ending], direct={"/v1/chat/completions": chat})
