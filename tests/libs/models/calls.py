"""A chat call with everything that a test does not care about filled in."""

import pytest

from runjury_contracts.agents.models import Connection
from runjury_models.chat.call import chat
from runjury_models.outbound import CallFailed

HELLO = [{"role": "user", "content": "Hello"}]


async def admit_all():
    return None


async def ask(outbound, url, *, parameters=None, admit=admit_all, repeatable=False, **connection):
    connection = Connection(**{"id": "MOD-1", "url": url, **connection})
    return await chat(outbound, connection, "small", HELLO, parameters or {}, admit=admit, repeatable=repeatable)


async def failure_of(call):
    with pytest.raises(CallFailed) as raised:
        await call
    return raised.value


def in_order(*replies):
    remaining = iter(replies)
    return lambda received: next(remaining)


def delta(finish_reason=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish_reason}]}
