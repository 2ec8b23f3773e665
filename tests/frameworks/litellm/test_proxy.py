"""A real LiteLLM proxy, set up from the manual's own lines, in front of two gateways."""

import asyncio
import json
import os
from contextlib import contextmanager
from itertools import cycle, product

import httpx
import pytest
import yaml
from aiohttp import web

from deploy.local.programs import python_with
from tests.benchmarks.guard.contenders import LITELLM_VERSION, QUIET_LITELLM
from tests.benchmarks.processes import serving
from tests.docs.pages import ROOT, code_blocks, rows
from tests.frameworks.litellm import story
from tests.support.api import NO_TLS, eventually, unique
from tests.support.chat import assistant, user
from tests.support.deployments import deploy
from tests.support.mock_server import MockServer
from tests.support.tool_calls import call

pytestmark = [pytest.mark.real_framework, pytest.mark.timeout(900)]

MANUAL = "docs/reference/litellm.md"
PROXY_KEY = "sk-the-tests-proxy-key"
APIS = ["chat/completions", "messages", "responses"]


@pytest.fixture(scope="module")
def runjury(request, tmp_path_factory):
    with deploy("distributed", request, tmp_path_factory.mktemp("runjury")) as deployment:
        deployment.gateways = [deployment.url, deployment.url_of(deployment.add_replica("gateway"))]
        yield deployment
        assert "Traceback" not in deployment.logs()


@pytest.fixture
def balancer(runjury):
    """Gives each call to the other gateway, and keeps the `calls` with their replies."""
    gateways = cycle(runjury.gateways)

    async def pass_on(received):
        url = next(gateways) + received.path
        own = {name: received.headers[name] for name in ("x-api-key", *story.HELD) if name in received.headers}
        reply = await asyncio.to_thread(httpx.post, url, json=received.body, headers=own, verify=NO_TLS, timeout=60)
        server.calls.append({"request": received.body, "reply": reply.json()})
        return web.json_response(reply.json(), status=reply.status_code)

    with MockServer(pass_on) as server:
        server.calls = []
        yield server


@pytest.fixture
def name():
    return unique("shop")


@pytest.fixture
def model():
    with MockServer(story.model) as server:
        yield server


def from_the_manual(balancer, agent):
    [lines] = code_blocks(MANUAL, "yaml")
    return yaml.safe_load(lines.replace("http://127.0.0.1:8000", balancer.url).replace("/shop", f"/{agent}"))


@contextmanager
def litellm(config, model, runjury, folder):
    upstream = {
        "model": "openai/mock",
        "api_base": f"{model.url}/v1",
        "api_key": "none",
        "use_chat_completions_api": True,
    }
    own = {
        "model_list": [{"model_name": "main", "litellm_params": upstream}],
        "general_settings": {"master_key": PROXY_KEY},
        "litellm_settings": {"telemetry": False, "use_chat_completions_url_for_anthropic_messages": True},
    }
    (folder / "config.yaml").write_text(json.dumps(config | own))
    program = python_with("litellm", [f"litellm[proxy]=={LITELLM_VERSION}"]).with_name("litellm")
    command = [program, "--config", "config.yaml", "--host", "127.0.0.1", "--telemetry", "False"]
    key = runjury.api.call("POST", "/v1/keys", {"name": folder.name, "scopes": ["turns"]})["key"]
    with (
        serving(
            command, folder, "/health/liveliness", LITELLM_LOG="ERROR", RUNJURY_API_KEY=key, **QUIET_LITELLM
        ) as proxy,
        httpx.Client(
            base_url=proxy.url, headers={"authorization": f"Bearer {PROXY_KEY}"}, timeout=60, verify=NO_TLS
        ) as http,
    ):
        yield http


def ask(proxy, exchange, api=APIS[0], *, stream, **more):
    """The status, and the reply with a stream's pieces of text joined."""
    said = {"messages": [{"role": "user", "content": exchange.asked}], "max_tokens": 50}
    body = {"model": "main", "stream": stream, **({"input": exchange.asked} if api == "responses" else said), **more}
    reply = proxy.post(f"/v1/{api}", json=body)
    events = [json.loads(line[5:]) for line in reply.text.splitlines() if line.startswith("data: {")]
    return reply.status_code, reply.text + "".join(map(text_of, events))


def text_of(event):
    delta = event["choices"][0]["delta"] if event.get("choices") else event.get("delta", "")
    return delta if isinstance(delta, str) else delta.get("content") or delta.get("text") or ""


def test_it_is_blocked_and_masked_and_each_request_is_one_turn(runjury, balancer, model, name, tmp_path):
    assert f"LiteLLM {LITELLM_VERSION}" in (ROOT / MANUAL).read_text()
    runjury.api.apply(story.agent(name))
    cases = list(product(story.EXCHANGES, APIS, (False, True)))
    with litellm(from_the_manual(balancer, name), model, runjury, tmp_path) as proxy:
        for exchange, api, stream in cases:
            status, text = ask(proxy, exchange, api, stream=stream)
            is_refused = status == 400 or "event: response.failed" in text
            assert (is_refused, exchange.answer in text) == (bool(exchange.blocked_by), True), (api, stream, text)
            assert not (exchange.secret and exchange.secret[:6] in text), (api, stream, text)
        recorded = list(balancer.calls)
        laxer = {"guardrails": [], "policies": [], "metadata": {"disable_global_guardrails": True, "guardrails": []}}
        assert story.CARD not in ask(proxy, story.MASKED, stream=True, **laxer)[1]

        named = {"user": "ann", "litellm_session_id": "s", "metadata": {"session_id": "s"}}
        for api in APIS:
            assert story.MASKED.answer in ask(proxy, story.MASKED, api, stream=True, **named)[1]

        unread = {"functions": [{"name": "refund", "parameters": {}}], "logprobs": True, "top_logprobs": 1}
        assert ask(proxy, story.MASKED, stream=False, **unread)[0] == 200
        assert not unread.keys() & model.received[-1].body.keys()
        ask(proxy, story.MASKED, stream=False, **unread, additional_drop_params=[])
        assert unread.keys() <= model.received[-1].body.keys(), "The manual says that a caller can undo the setting."
        mcp = {"type": "mcp", "server_label": "shop", "server_url": model.url}
        for api, tool in ((APIS[0], {"type": "custom", "custom": {"name": "refund"}}), ("responses", mcp)):
            status, text = ask(proxy, story.REFUSED, api, stream=False, tools=[tool])
            assert (status, "tools[0]" in text) == (400, True), text

    given = json.dumps([received.body for received in model.received])
    assert (story.CARD in given, "attack" in given) == (False, False)
    story.assert_counted_once(runjury.api, name, [*(exchange for exchange, _, _ in cases), *[story.MASKED] * 6])
    assert runjury.tables_holding(story.CARD) == []
    if os.environ.get("RUNJURY_TEST_RECORD"):
        story.RECORDING.write_text("".join(json.dumps(call, separators=(",", ":")) + "\n" for call in recorded))


def conversation_in(api):
    """An earlier turn that a check refuses, and then a tool's result with a card in it."""
    said = [user("An attack"), assistant("No."), user("Look it up")]
    result = f"Mine is {story.CARD}."
    if api == "responses":
        made = {"type": "function_call", "call_id": "a", "name": "look", "arguments": "{}"}
        return {"input": [*said, made, {"type": "function_call_output", "call_id": "a", "output": result}]}
    if api == "messages":
        made = assistant([{"type": "tool_use", "id": "a", "name": "look", "input": {}}])
        return {"messages": [*said, made, user([{"type": "tool_result", "tool_use_id": "a", "content": result}])]}
    made = {"role": "assistant", "tool_calls": [call("look", id="a")]}
    return {"messages": [*said, made, {"role": "tool", "tool_call_id": "a", "content": result}]}


def test_its_model_gets_no_refused_history_and_masked_tool_results(runjury, balancer, model, name, tmp_path):
    runjury.api.apply(story.agent(name))
    with litellm(from_the_manual(balancer, name), model, runjury, tmp_path) as proxy:
        for api in APIS:
            status, text = ask(proxy, story.MASKED, api, stream=False, **conversation_in(api))
            assert (status, "Noted." in text) == (200, True), text
            given = model.received[-1].body["messages"]
            assert [message["role"] for message in given] == ["user", "assistant", "tool"], api
            assert ("Look it up" in str(given[0]), "Mine is [CARD]." in str(given[2])) == (True, True), api


def test_its_defaults_are_refused_and_other_settings_leak_as_the_manual_says(runjury, balancer, model, name, tmp_path):
    runjury.api.apply(story.agent(name))
    table = rows(MANUAL, r"None|streaming_.*")
    [guardrail] = from_the_manual(balancer, name)["guardrails"]
    guardrails = [
        {
            "guardrail_name": f"setting-{at}",
            "litellm_params": guardrail["litellm_params"] | {"default_on": False} | settings_in(row[0]),
        }
        for at, row in enumerate(table)
    ]
    usual = guardrail["litellm_params"] | {"default_on": False, "headers": None}
    guardrails.append({"guardrail_name": "usual", "litellm_params": usual})
    exchanges = [story.BLOCKED, story.MASKED, story.REFUSED]
    with litellm({"guardrails": guardrails}, model, runjury, tmp_path) as proxy:
        for exchange, api in product(exchanges, APIS):
            status, text = ask(proxy, exchange, api, stream=True, guardrails=["usual"])
            assert (status, "Runjury-Streams" in text) == (400, True), text
        assert [received for received in model.received if received.body] == []

        for at, (setting, *promised) in enumerate(table):
            texts = [ask(proxy, one, stream=True, guardrails=[f"setting-{at}"])[1] for one in exchanges]
            leaks = [one.secret[:6] in text for one, text in zip(exchanges, texts, strict=True)]
            assert ["Leaks" if leak else "Kept back" for leak in leaks] == promised, setting

    def turns():
        return [runjury.api.get(f"/v1/turns/{one['id']}") for one in runjury.api.items("/v1/turns", agent=name)]

    eventually(lambda: sum(bool(turn["answer"]) for turn in turns()) == len(table) * len(exchanges))
    assert runjury.api.get("/v1/usage", agent=name)["total"]["turns"] == len(table) * len(exchanges)
    stopped = [turn for turn in turns() if turn["error"]]
    assert {turn["message"] for turn in stopped if not turn["blocked_by"]} == {one.asked for one in exchanges}
    assert not any(one["enforced"] for turn in stopped for one in turn["outcomes"] if one["where"] == "output")


def settings_in(cell):
    return {} if cell == "None" else yaml.safe_load(cell.replace(", with ", "\n"))
