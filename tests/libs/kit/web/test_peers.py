import asyncio
from contextlib import aclosing

import pytest
from starlette.responses import JSONResponse

from runjury_base.problems import Unavailable
from runjury_kit.keyring import Keyring
from runjury_kit.peers import Peer
from runjury_kit.transport import AppTransport, HttpTransport
from tests.libs.kit.sample import Task
from tests.support.mock_server import Gate, MockServer


async def ask(transport):
    return await Peer("registry", transport, Keyring("secret")).ask("acme", "/internal/task", Task, wait=0.01)


async def test_a_peer_across_the_network_that_does_not_answer_is_given_up():
    with MockServer(lambda received: Gate().passed({})) as server:
        async with aclosing(HttpTransport(server.url)) as transport:
            with pytest.raises(Unavailable, match="The registry does not answer in time"):
                await ask(transport)


async def test_a_slow_peer_in_the_same_process_is_waited_for():
    async def slow(scope, receive, send):
        await asyncio.sleep(0.1)
        await JSONResponse({"text": "late"})(scope, receive, send)

    assert await ask(AppTransport(lambda: slow)) == Task(text="late")
