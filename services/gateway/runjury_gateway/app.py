from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial

from runjury_directory.client import directory_of
from runjury_gateway import chat
from runjury_gateway.authenticator import Authenticator
from runjury_gateway.chat.protocols.anthropic import Messages
from runjury_gateway.chat.protocols.chat import Chat
from runjury_gateway.chat.protocols.responses import Responses
from runjury_gateway.chat.routes import ChatEndpoint
from runjury_gateway.chat.service import ChatService
from runjury_gateway.descriptions.routes import descriptions
from runjury_gateway.guard.endpoint import GuardEndpoint
from runjury_gateway.guard.service import GuardService
from runjury_gateway.proxy.routes import pass_on
from runjury_gateway.storage import storage_of
from runjury_kit.service import Context, Service
from runjury_models.process import outbound_of


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    directory = await directory_of(context)
    authenticator = Authenticator(context, directory)
    outbound = (await outbound_of(context)).for_live_callers()
    storage = storage_of(context)
    turns = ChatService(context, storage, directory, outbound)
    endpoint = partial(ChatEndpoint, context, authenticator, turns)
    guard = GuardService(replace(context, db=storage.db), directory, turns.panel, turns.recorder)
    yield Service(
        loops=[turns.open_turns.publish_overdue, guard.turns.publish_due],
        direct={chat.PATHS[inbound.protocol]: endpoint(inbound) for inbound in (Chat(), Responses(), Messages())},
        proxy=GuardEndpoint(context, authenticator, guard, partial(pass_on, context, authenticator)),
        documents=descriptions(context),
        ensure_ready=storage.ensure_ready,
    )
