"""Reading a thread from the aggregator, as the person who saves it."""

import asyncio
from collections.abc import AsyncIterator
from urllib.parse import urlencode

from runjury_base.limits import Limits
from runjury_base.pages import Page
from runjury_base.problems import Refused, invalid_field
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.drafts import ThreadToSave
from runjury_contracts.turns.turns import Turn
from runjury_kit.peers import Peer, segment

MOST_PAGES = 50
_LOOKS, _PAUSE_SECONDS = 10, 0.1
"""A try can be saved a moment before its last turn is stored."""


async def turns_to_save(aggregator: Peer, caller: Caller, asked: ThreadToSave, limits: Limits) -> list[Turn]:
    """Oldest first. Other agents' turns on that thread are left out."""
    named = await _turn(aggregator, caller, asked.turn)
    turns: list[Turn] = []
    reached = not asked.stop_at_turn
    async for turn in _newest_first(aggregator, caller, named):
        reached = reached or turn.id == named.id
        if reached and turn.agent == named.agent and not turn.pending:
            turns.append(turn)
        if len(turns) > limits.max_steps:
            raise invalid_field("last", f"is needed, as the thread is past {limits.describe('max_steps', 'steps')}")
        if len(turns) == asked.last:
            break
    return turns[::-1]


async def _turn(aggregator: Peer, caller: Caller, turn_id: str) -> Turn:
    for _ in range(_LOOKS if turn_id.replace("-", "").isalnum() else 0):
        try:
            return await aggregator.ask(caller, f"/v1/turns/{segment(turn_id)}", Turn)
        except Refused as refusal:
            if refusal.problem.status != 404:
                raise
        await asyncio.sleep(_PAUSE_SECONDS)
    raise invalid_field("turn", "is not the id of a stored turn")


async def _newest_first(aggregator: Peer, caller: Caller, named: Turn) -> AsyncIterator[Turn]:
    query = {"thread": named.thread, "origin": named.origin, "limit": 100}
    for _ in range(MOST_PAGES):
        page = await aggregator.ask(caller, f"/v1/turns?{urlencode(query)}", Page[Turn])
        for turn in page.items:
            yield turn
        if page.next is None:
            return
        query["cursor"] = page.next
    raise invalid_field("turn", "lies too far back in a very long thread")
