"""What the SDK, the command line and the console rely on, and the settings in which they differ."""

from contextlib import aclosing, asynccontextmanager

import pytest
from aiohttp import web

from runjury_base.documents import Record
from runjury_base.problems import Refused, Unavailable
from runjury_client.api import Api
from runjury_kit.transport import HttpTransport
from tests.support.mock_server import MockServer


class Item(Record):
    id: int


@asynccontextmanager
async def answering(*replies, **settings):
    pending = iter(replies)
    with MockServer(lambda received: next(pending)) as server:
        async with aclosing(HttpTransport(server.url)) as transport:
            yield Api(transport, **settings), server.received


def problem(status, **headers):
    return web.json_response({"title": "No", "status": status, "detail": "No."}, status=status, headers=headers)


@pytest.mark.parametrize(("omits_empty", "query"), [(False, "agent=&limit=0"), (True, "limit=0")])
async def test_a_name_stays_one_part_of_the_path_and_an_empty_filter_is_sent_unless_asked(omits_empty, query):
    async with answering({"id": 1}, omits_empty=omits_empty) as (api, received):
        await api.at("runs", "a/b?c").get(Item, agent="", cursor=None, limit=0)
    assert received[0].path == f"/v1/runs/a%2Fb%3Fc?{query}"
    assert "Authorization" not in received[0].headers


async def test_a_list_stops_at_its_bound_and_keeps_the_other_fields_of_its_last_page():
    pages = {"items": [1, 2], "next": "b"}, {"items": [3], "next": "c", "total": 9}
    async with answering(*pages) as (api, received):
        assert await api.at("usage").json_list(3) == {"items": [1, 2, 3], "next": "c", "total": 9}
    assert [one.path for one in received] == ["/v1/usage?limit=3", "/v1/usage?limit=1&cursor=b"]


async def test_a_whole_list_goes_on_past_an_empty_page():
    pages = [{"items": [], "next": "b"}, {"items": [{"id": 1}], "next": "c"}, {"items": [{"id": 2}], "next": None}]
    async with answering(*pages, *pages) as (api, _):
        assert await api.every(Item) == [Item(id=1), Item(id=2)]
        assert await api.json_list() == {"items": [{"id": 1}, {"id": 2}], "next": None}


async def test_a_creation_keeps_its_idempotency_key_through_a_rate_limit_and_an_outage():
    replies = problem(429, **{"Retry-After": "1"}), problem(503), {"id": 1}
    async with answering(*replies, waits_out_rate_limit=True, patience=60, poll_seconds=0) as (api, received):
        assert await api.at("runs").create(Item, {"agent": "shop", "model": None}) == Item(id=1)
    assert [one.body for one in received] == [{"agent": "shop"}] * 3
    assert len({one.headers["Idempotency-Key"] for one in received}) == 1


async def test_by_default_nothing_is_sent_twice():
    async with answering(problem(429, **{"Retry-After": "1"}), problem(503), problem(404)) as (api, received):
        with pytest.raises(Refused):
            await api.get(Item)
        with pytest.raises(Unavailable):
            await api.get(Item)
        assert await api.find(Item) is None
    assert len(received) == 3


async def test_an_error_of_the_chat_route_names_its_field_like_any_other():
    error = {"message": "runjury.key: is required", "param": "runjury.key"}
    async with answering(web.json_response({"error": error}, status=400)) as (api, _):
        with pytest.raises(Refused) as refusal:
            await api.at("chat", "completions").json("POST", {})
    assert [(one.field, one.message) for one in refusal.value.problem.errors] == [("runjury.key", "is required")]
