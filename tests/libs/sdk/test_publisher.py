from concurrent.futures import ThreadPoolExecutor

import numpy as np
from aiohttp import web

import runjury
from runjury import publisher
from tests.support.api import eventually
from tests.support.mock_server import Gate, MockServer

TURN = {"agent": "shop", "message": "Hi", "answer": "Hello"}


def take_all(received):
    return {"turn_ids": [event["id"] for event in received.body], "rejected": []}


def refusal(status):
    return web.json_response({"title": "No", "status": status, "detail": f"Refused with {status}."}, status=status)


def test_turns_from_many_threads_arrive_once_each_in_batches_by_the_time_the_client_closes():
    with MockServer(take_all) as server, runjury.Client(server.url, "key") as client, ThreadPoolExecutor(4) as threads:
        assert all(threads.map(lambda n: client.publish(**TURN, duration_ms=np.int64(n)), range(1200)))
    assert sorted(event["data"]["duration_ms"] for one in server.received for event in one.body) == [*range(1200)]
    assert max(len(one.body) for one in server.received) in range(2, 501)


async def test_a_batch_is_sent_again_unchanged_until_the_server_takes_it():
    statuses = [503, 429]
    with MockServer(lambda received: refusal(statuses.pop()) if statuses else take_all(received)) as server:
        async with runjury.AsyncClient(server.url, "key") as client:
            client.publish(**TURN)
            assert await client.flush() == runjury.PublishSummary(1, 0, 0, 0, ())
    assert [one.body for one in server.received] == [server.received[0].body] * 3


def test_a_turn_that_spoils_a_batch_is_rejected_alone(caplog):
    def respond(received):
        return web.Response(status=413) if any(event["id"] == "4" for event in received.body) else take_all(received)

    with MockServer(respond) as server, runjury.Client(server.url, "key") as client:
        for number in range(9):
            client.publish(**TURN, id=str(number))
        delivery = client.flush()
    assert (delivery.accepted, delivery.rejected) == (8, 1)
    assert "1 turn rejected" in caplog.text


def test_what_does_not_fit_or_cannot_be_written_is_dropped_and_reported_and_never_raised(caplog):
    gate, circular = Gate(), {}
    circular["self"] = circular
    with MockServer(lambda received: gate.passed(take_all(received))) as server:
        with runjury.Client(server.url, "key", max_waiting_turns=2) as client:
            assert not client.publish(**TURN, metadata=circular)
            assert [client.publish(**TURN) for _ in range(4)] == [True, True, False, False]
            assert client.flush(0).waiting == 2
            gate.open()
            delivery = client.flush()
        assert not client.publish(**TURN)
    assert (delivery.accepted, delivery.dropped, delivery.reasons[-1]) == (2, 3, "The queue is full.")
    assert "cannot be written as JSON" in caplog.text


def test_closing_gives_up_on_a_server_that_stays_away_and_says_what_is_lost(caplog, monkeypatch):
    monkeypatch.setattr(publisher, "CLOSING_SECONDS", 0.05)
    with MockServer(lambda received: refusal(503)) as server, runjury.Client(server.url, "key") as client:
        client.publish(**TURN)
        eventually(lambda: "will be sent again" in caplog.text)
    assert "1 turn dropped, 1 so far. The client closed before the server confirmed them: Refused with" in caplog.text
