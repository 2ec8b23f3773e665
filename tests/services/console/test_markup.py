"""Markup stays text, whether somebody types it or a model returns it."""

import json

import pytest

from tests.services.console.crawling import crawl, route_of, signed_in
from tests.services.console.parsing import Parsed
from tests.support.api import contains, eventually, scenario, step
from tests.support.mock_server import MockServer, completion, verdict

pytestmark = pytest.mark.long

MARKUP = "'\"></textarea></title><x-bad x-bad=1>{{ 7*7 }}`<x-bad>`&amp;"
NO_VARIABLE = MARKUP.replace("{{ 7*7 }}", "")


def respond(received):
    if received.body["model"] == "judge":
        return verdict(0, MARKUP)
    if received.body["messages"][-1]["role"] == "tool":
        return completion(MARKUP, finish_reason="length" if len(received.body["messages"]) > 5 else "stop")
    call = {"id": "1", "type": "function", "function": {"name": "look", "arguments": json.dumps({MARKUP: MARKUP})}}
    return completion(MARKUP, tool_calls=[call], finish_reason="tool_calls")


def fill_with_markup(team, model):
    api = team.admin
    for name in ("main", "judge"):
        api.call("POST", "/v1/models", {"identifier": name, "name": name, "base_url": model.url})
    api.call("POST", "/v1/keys", {"name": MARKUP, "scopes": ["turns"]})
    agent = {
        "identifier": "support",
        "description": MARKUP,
        "model": "main",
        "prompt": NO_VARIABLE + "{{ plan }}",
        "variables": [
            {"name": "plan", "type": "choice", "choices": [MARKUP], "default": MARKUP, "description": MARKUP}
        ],
        "tools": [{"name": "look", "description": MARKUP, "result": MARKUP}],
        "live_checks": [{"name": "tidy", "kind": "not_contains", "expected": MARKUP, "mode": "observe"}],
    }
    api.call("POST", "/v1/agents", agent | {"prompt": "{{ plan }}"})
    api.call("PUT", "/v1/agents/support", agent)
    checks = [contains("never", name=MARKUP), {"kind": "llm_judge", "expected": MARKUP}]
    case = {"question": MARKUP, "expected": MARKUP, "keywords": [MARKUP], "tools": [MARKUP], "metadata": {"a": MARKUP}}
    evaluation = {
        "identifier": "refunds",
        "description": MARKUP,
        "agents": ["support"],
        "judge_model": "judge",
        "run_as": team.api.key_id,
        "scenarios": [scenario(MARKUP, step(MARKUP, *checks), description=MARKUP, values={"plan": MARKUP})],
        "test_set": {"methods": [{"kind": "tool_use", "name": MARKUP}], "cases": [case]},
    }
    api.call("POST", "/v1/evaluations", evaluation)
    for _ in range(2):
        run = api.call("POST", "/v1/evaluations/refunds/runs", {"release": MARKUP})["runs"][0]["id"]
        eventually(lambda run=run: api.get(f"/v1/runs/{run}")["status"] == "completed")
    api.call("POST", "/v1/analyses", {"run": run, "rules_only": True})
    earlier = [{"role": role, "content": MARKUP} for role in ("user", "assistant")]
    parts = [{"type": "text", "text": MARKUP}, {"type": "document", "source": {"type": "text", "data": f"{MARKUP}!"}}]
    chat = {"model": "support", "messages": [*earlier, {"role": "user", "content": parts}], "user": MARKUP}
    team.api.call("POST", "/v1/chat/completions", chat | {"runjury": {"thread": MARKUP, "release": MARKUP}})
    event = {"specversion": "1.0", "type": "runjury.turn.completed.v1", "source": MARKUP, "id": MARKUP}
    team.api.http.post("/v1/events/turns", json=[event | {"data": {"agent": MARKUP, "message": MARKUP}}])
    eventually(lambda: api.items("/v1/turns?origin=live&status=failed") and api.items("/v1/events/rejected"))
    eventually(lambda: api.get(f"/v1/runs/{run}/loss-clusters")["status"] == "completed")


def has_markup(reply):
    return any(tag == "x-bad" or "x-bad" in own for tag, own in Parsed(reply.text).tags)


def test_markup_that_is_stored_or_typed_into_any_field_shows_as_text(server, team):
    with MockServer(respond) as model:
        fill_with_markup(team, model)
        client = signed_in(server, team)
        replies = {address: reply for address, reply in crawl(client).items() if "/export" not in address}
        assert [address for address, reply in replies.items() if reply.status_code != 200 or has_markup(reply)] == []
        showing = {route_of(address) for address, reply in replies.items() if MARKUP in Parsed(reply.text).text}
        assert showing >= {"/runs/{run}", "/traces/turns/{turn}", "/traces", "/agents/{agent}", "/settings/keys"}

        sent = 0
        for address, reply in {route_of(address): (address, reply) for address, reply in replies.items()}.values():
            for form in Parsed(reply.text, client).forms:
                typed = dict.fromkeys(form.typable, MARKUP)
                if typed and not form.action:
                    answers = [client.get(address.partition("?")[0], params=typed)]
                else:
                    answers = [form.send(**typed, **button) for button in ({"do": "[]"}, {}) if typed]
                sent += len(answers)
                assert all(answer.status_code < 500 and not has_markup(answer) for answer in answers), address
    assert sent > 50
