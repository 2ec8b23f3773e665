"""Each real framework calls a guarded agent, given nothing but the gateway's address, a key and the agent's name."""

import json
import subprocess

import pytest

from deploy.local.programs import python_with
from tests.frameworks.catalog import THROUGH_THE_GATEWAY
from tests.frameworks.running import NO_TELEMETRY, relay_to
from tests.frameworks.story import PROGRAMS
from tests.support.chat import FALLBACK, IBAN, WITHHELD, guarded_suite, live, no_iban
from tests.support.mock_server import MockServer, completion, event_stream
from tests.support.people import new_organization
from tests.support.protocols import PROTOCOLS
from tests.support.protocols.providers import speaking
from tests.support.strict_providers import deepseek
from tests.support.tool_calls import call

pytestmark = [pytest.mark.real_framework, pytest.mark.timeout(900)]

CHECKS = [
    no_iban(),
    live("mail", "no_sensitive_data", "mask", types=["email"]),
    live("asked", "not_contains", where="input", expected="Forbidden"),
]
SAID = {"Hello": "Hello there.", "Account": f"{IBAN} is ours.", "Address": "Write to ann@shop.example now."}
UNGUARDED = {
    "plain": [SAID["Hello"]] * 2,
    "tools": ["It is sunny in Leeds."] * 2,
    "typed": [{"days": 14}],
    "blocked": [SAID["Account"], SAID["Hello"]],
    "masked": [SAID["Address"]],
    "refused": [SAID["Hello"]] * 2,
}
GUARDED = UNGUARDED | {
    "blocked": [WITHHELD, SAID["Hello"]],
    "masked": ["Write to [EMAIL] now."],
    "refused": [FALLBACK, SAID["Hello"]],
}
TYPED_AND_BLOCKED = {
    ("openai_agents", "responses"): "ModelRefusalError",
    ("anthropic", "messages"): None,
    ("langchain", "responses"): "OpenAIRefusalError",
    ("langchain", "messages"): "ModelRefusalError",
}
"""What a framework raises where it owes a typed answer and has none, if it was told that this is a refusal."""


def message_for(request):
    last = request["messages"][-1]
    content = last["content"]
    text = content if isinstance(content, str) else content[-1]["text"]
    tools = [tool["function"]["name"] for tool in request.get("tools") or []]
    if last["role"] == "tool":
        return {"content": f"It is {text}."}
    if text.startswith("Weather"):
        return {"tool_calls": [{"index": 0, **call("weather", {"city": "Leeds"}, f"call_{len(request['messages'])}")}]}
    if text == "Term":
        return {"tool_calls": [{"index": 0, **call(tools[0], {"days": 14})}]} if tools else {"content": '{"days": 14}'}
    return {"content": SAID.get(text, SAID["Hello"])}


def model(received):
    """It reasons before every reply, and the end of its reasoning could begin a match."""
    message = {"role": "assistant", "reasoning_content": "Think of NL", "content": None, **message_for(received.body)}
    whole = completion(None, finish_reason="tool_calls" if "tool_calls" in message else "stop")
    whole |= {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "mock"}
    whole["usage"]["total_tokens"] = 18
    [choice] = whole["choices"]
    if not received.body.get("stream"):
        return {**whole, "choices": [{**choice, "message": message}]}
    text = message.pop("content") or ""
    deltas = [message, *({"content": text[start : start + 5]} for start in range(0, len(text), 5))]
    chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    ending = {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}], "usage": whole["usage"]}
    return event_stream(*chunks, ending)


def provider(received):
    """Only Anthropic wants reasoning back, of a turn's calls, as DeepSeek does."""
    protocol = received.path.split("/")[1]
    is_in_a_loop = '"tool_result"' in json.dumps(received.body.get("messages", [])[-1:])

    def only_the_last_reply(request):
        request.body["messages"] = request.body["messages"][-2:]
        return deepseek(model)(request)

    return speaking(protocol, only_the_last_reply if is_in_a_loop else model)(received)


@pytest.mark.parametrize("framework", THROUGH_THE_GATEWAY, ids=lambda framework: framework.name)
def test_it_works_plain_streamed_with_tools_and_typed_and_reads_what_a_check_stopped(framework, server, tmp_path):
    api = new_organization(server.api).api
    python = python_with(f"framework-{framework.environment or framework.name}", framework.packages)
    agents = {f"{kind}-{protocol}": protocol for kind in ("guarded", "open") for protocol in PROTOCOLS}
    with MockServer(provider) as models, relay_to(api.url) as proxy:
        for name, protocol in agents.items():
            checks = CHECKS if name.startswith("guarded") else []
            api.apply(guarded_suite(name, f"{models.url}/{protocol}", *checks, model={"protocol": protocol}))
        variables = {
            **NO_TELEMETRY,
            **dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY"), api.with_new_key("turns").key),
            "OPENAI_AGENTS_DISABLE_TRACING": "1",
            "OPENAI_BASE_URL": f"{api.url}/v1",
            "ANTHROPIC_BASE_URL": api.url,
            "HTTPS_PROXY": proxy.url,
            "NO_PROXY": "127.0.0.1",
            "HOME": str(tmp_path),
        }
        command = [python, "-B", PROGRAMS / f"guarded_{framework.name}.py", *agents]
        done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=800)

    assert done.returncode == 0, done.stderr
    assert proxy.problems == []
    played = json.loads(done.stdout)
    assert len(played) >= len(agents) * len(GUARDED) * 2
    unexpected = [str(one) for one in played if not is_as_expected(framework, **one)]
    assert not unexpected, "\n".join(unexpected)


def is_as_expected(framework, way, agent, case, stream, answers):
    if case != "typed and blocked":
        return answers == (GUARDED if agent.startswith("guarded") else UNGUARDED)[case]
    if not agent.startswith("guarded"):
        return True
    [answer] = answers
    raised = answer and answer["raised"]
    return IBAN not in str(answer) and raised == TYPED_AND_BLOCKED.get((framework.name, way), raised or "something")
