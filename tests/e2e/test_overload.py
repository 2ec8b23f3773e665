"""What a process does when it has no room, and when it is told to stop."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from aiohttp import web

from tests.support.api import NO_TLS, eventually
from tests.support.chat import Chat, guarded_suite, live, no_iban, user
from tests.support.deployments import Embedded
from tests.support.mock_server import Gate, verdict

ASKED = {"model": "support", "messages": [user("Hello")]}


def measured(server, sample):
    lines = httpx.get(f"{server.url}/metrics", verify=NO_TLS).text.splitlines()
    return sum(float(line.rpartition(" ")[2]) for line in lines if line.startswith(sample))


def turn_event(number):
    data = {"agent": "support", "message": "Hello", "answer": f"Good day, {number}."}
    return {"specversion": "1.0", "type": "runjury.turn.completed.v1", "source": "a", "id": str(number), "data": data}


def in_two_halves(gate):
    async def respond(received):
        stream = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await stream.prepare(received.raw)
        chunk = "data: {}\n\n".format
        await stream.write(chunk(json.dumps({"choices": [{"delta": {"content": "The first half. " * 3}}]})).encode())
        await gate.passed(None)
        ending = {"choices": [{"delta": {"content": "The end."}, "finish_reason": "stop"}]}
        await stream.write((chunk(json.dumps(ending)) + chunk("[DONE]")).encode())
        return stream

    return respond


@pytest.mark.parametrize("in_time", [True, False], ids=["that ends in time", "that does not"])
def test_a_stream_that_is_open_at_shutdown_gets_an_ending_and_its_turn_is_kept(tmp_path, agent, in_time):
    agent.respond = in_two_halves(gate := Gate())
    with Embedded(tmp_path, RUNJURY_SHUTDOWN_SECONDS=600 if in_time else 1) as server:
        server.api.apply(guarded_suite("support", agent.url, no_iban()))
        with server.api.http.stream("POST", "/v1/chat/completions", json={**ASKED, "stream": True}) as reply:
            events = (line.removeprefix("data: ") for line in reply.iter_lines() if line.startswith("data: "))
            assert "The first half." in next(events)
            server.send("serve", signal.SIGTERM)
            eventually(lambda: not server.listens("serve"))
            if in_time:
                gate.open()
            *_, last = events
        assert server.wait("serve") == 0
        server.start("serve")
        [turn] = eventually(lambda: server.api.items("/v1/turns"))

    if in_time:
        assert (last, turn["answer"], turn["error"]) == ("[DONE]", "The first half. " * 3 + "The end.", None)
    else:
        assert json.loads(last)["error"]["message"] == "The gateway was stopped before the turn had ended."
        assert turn["error"] == "The gateway was stopped."


def test_a_request_that_there_is_no_room_for_is_refused_and_the_open_ones_finish(tmp_path, agent):
    gate = Gate()
    agent.respond = lambda received: gate.passed("Hello.")
    limits = {"RUNJURY_MAX_OPEN_REQUESTS": 3, "RUNJURY_MAX_BODY_BYTES": 100_000, "RUNJURY_MAX_OPEN_BYTES": 200_000}
    with Embedded(tmp_path, **limits) as server, ThreadPoolExecutor() as callers:
        api, large = server.api, {**ASKED, "messages": [user("x" * 90_000)]}
        api.apply(guarded_suite("support", agent.url))
        held = [callers.submit(api.call, "POST", "/v1/chat/completions", large) for _ in range(2)]
        eventually(lambda: len(agent.received) == 2)
        too_heavy = api.http.post("/v1/chat/completions", json=large)
        too_heavy_too = api.refusal(503, "POST", "/v1/apply", large)
        held.append(callers.submit(api.call, "POST", "/v1/chat/completions", ASKED))
        eventually(lambda: len(agent.received) == 3)
        one_too_many = api.http.post("/v1/chat/completions", json=ASKED)
        one_too_many_too = api.refusal(503, "GET", "/v1/agents")
        assert api.get("/healthz") == {"status": "ok"}
        gate.open()

        assert [call.result()["choices"][0]["message"]["content"] for call in held] == ["Hello."] * 3
        assert Chat(api, "support").say("x" * 90_000).text == "Hello."
        assert measured(server, "runjury_overload_refusals_total") == 4
        assert measured(server, 'runjury_guarded_turns_total{result="answered"}') == len(agent.received) == 4
    for reply, problem, setting in [(too_heavy, too_heavy_too, "BYTES"), (one_too_many, one_too_many_too, "REQUESTS")]:
        assert (reply.status_code, reply.headers["retry-after"]) == (503, "2")
        assert reply.json()["error"]["message"] == problem["detail"]
        assert f"RUNJURY_MAX_OPEN_{setting}" in problem["detail"]


def test_publishing_is_refused_while_too_much_waits_and_taken_again_afterwards(tmp_path, agent):
    with Embedded(tmp_path, RUNJURY_MAX_WAITING_EVENTS=3) as server:
        api = server.api
        api.apply(guarded_suite("support", agent.url))
        assert api.call("POST", "/v1/events/turns", [turn_event(9) | {"data": {}}])["rejected"]
        stuck = "CREATE TRIGGER stuck BEFORE DELETE ON ingest_outbox BEGIN SELECT RAISE(IGNORE); END"
        server.sql(stuck)
        api.call("POST", "/v1/events/turns", [turn_event(number) for number in range(3)])
        eventually(lambda: api.http.post("/v1/events/turns", json=turn_event(0)).status_code == 503)

        assert "RUNJURY_MAX_WAITING_EVENTS" in api.refusal(503, "POST", "/v1/events/turns", turn_event(3))["detail"]
        assert "RUNJURY_MAX_WAITING_EVENTS" in api.refusal(503, "POST", "/v1/traces", {})["detail"]
        assert measured(server, 'runjury_outbox_events{service="ingest"}') == 3
        assert Chat(api, "support").say("Hello").text == "You said: Hello"
        server.sql("DROP TRIGGER stuck")
        # The relay rests until something is added, such as this audit entry.
        api.call("DELETE", "/v1/events/rejected")
        eventually(lambda: api.http.post("/v1/events/turns", json=turn_event(4)).status_code == 202)
        eventually(lambda: len(api.items("/v1/turns")) == 5)


def test_live_turns_that_the_judge_has_no_room_for_are_undecided(tmp_path, agent, judge):
    gate = Gate()
    judge.respond = lambda received: gate.passed(verdict(1))
    with Embedded(tmp_path, RUNJURY_MAX_WAITING_JUDGEMENTS=2) as server:
        api, polite = server.api, live("polite", "polite_tone", "review", sample=1)
        api.apply(guarded_suite("support", agent.url, polite, judge=judge.url))
        api.call("POST", "/v1/events/turns", [turn_event(0), turn_event(1)])
        eventually(lambda: len(judge.received) == 2)
        [late] = api.call("POST", "/v1/events/turns", turn_event(2))["turn_ids"]
        [outcome] = Chat(api, "support").turn(late, outcomes=1)["outcomes"]
        gate.open()
        eventually(lambda: api.get("/v1/agents/support/live-checks")["checks"][0]["passed"] == 2)

        assert (outcome["status"], len(judge.received)) == ("undecided", 2)
        assert "RUNJURY_MAX_WAITING_JUDGEMENTS" in outcome["reason"]
        judge.respond = lambda received: web.Response(status=400)
        [failed] = api.call("POST", "/v1/events/turns", turn_event(3))["turn_ids"]
        Chat(api, "support").turn(failed, outcomes=1)
        assert [measured(server, f'runjury_judge_calls_total{{result="{one}"}}') for one in ("ok", "error")] == [2, 1]
