"""The manual's function for each real framework, from a suite file and from pytest, with a model on loopback."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from deploy.local.programs import python_with
from tests.docs.pages import examples
from tests.frameworks import model
from tests.frameworks.catalog import FRAMEWORKS
from tests.frameworks.running import NO_TELEMETRY
from tests.frameworks.story import ANSWER_TOKENS, CALL_TOKENS, STORY
from tests.support.api import scenario, statuses, step, steps_of
from tests.support.mock_server import MockServer
from tests.support.processes import RUNJURY

FILES = {example.file: example.text for example in examples("docs/guides/test-a-python-agent.md") if example.file}
NAMES = ["openai_agents", "pydantic_ai", "langgraph", "anthropic"]
FIRST, SECOND = STORY["turns"]


def respond(received):
    """Anthropic's runner lets the provider hold the history, and sends only a tool's result. That tells the turn."""
    answered = "".join(turn["message"] for turn in STORY["turns"] if turn["result"] in json.dumps(received.body))
    return model.respond(received, lambda request: model._next_move(request + answered))


def calls_only(turn):
    return {"kind": "tool_use", "tools": [{"name": turn["tool"], "arguments": turn["arguments"]}], "order": "exact"}


def suite_for(name):
    right = scenario("Right", *(step(turn["message"], calls_only(turn)) for turn in (FIRST, SECOND)))
    wrong = scenario("Wrong", step(FIRST["message"], {"kind": "tool_use", "forbidden": [FIRST["tool"]]}))
    return {
        "agents": [{"identifier": "support", "function": f"on_{name}:answer", "timeout_ms": 60_000}],
        "evaluations": [{"identifier": "orders", "agents": ["support"], "scenarios": [right, wrong]}],
    }


@pytest.fixture
def responder():
    return respond


@pytest.fixture
def run(name, responder, tmp_path):
    """Runs a command of this environment, with the framework's packages before its own."""
    for file in ("shop.py", f"on_{name}.py"):
        (tmp_path / file).write_text(FILES[file])
    (tmp_path / "shop.runjury.yaml").write_text(json.dumps(suite_for(name)))
    python = python_with(f"framework-{name}", next(one for one in FRAMEWORKS if one.name == name).packages)
    [packages] = python.parent.parent.glob("lib/python*/site-packages")
    with MockServer(responder) as provider:
        variables = {
            **NO_TELEMETRY,
            **dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY"), "none"),
            "OPENAI_AGENTS_DISABLE_TRACING": "1",
            "OPENAI_BASE_URL": f"{provider.url}/v1",
            "ANTHROPIC_BASE_URL": provider.url,
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTHONPATH": str(packages),
            "HOME": str(tmp_path),
        }
        options = {"cwd": tmp_path, "env": variables, "capture_output": True, "text": True, "timeout": 300}
        yield lambda *command: subprocess.run(command, **options)


def assert_the_failure_is_explained(printed):
    words = " ".join(printed.split())
    assert all(part in words for part in ("Wrong, step 1", FIRST["message"], FIRST["answer"], "forbidden")), printed


@pytest.mark.parametrize("name", NAMES)
def test_the_function_takes_at_most_five_lines_beside_the_agent(name):
    _, found, rest = FILES[f"on_{name}.py"].partition("def answer(")
    assert found
    assert len(rest.splitlines()) <= 4


@pytest.mark.real_framework
@pytest.mark.timeout(900)
@pytest.mark.parametrize("name", NAMES)
def test_an_agent_is_evaluated_from_a_suite_file(name, run, tmp_path):
    done = run(RUNJURY, "run", "shop.runjury.yaml", "--json", "out.json")

    assert (done.returncode, done.stderr) == (1, ""), done.stdout
    assert_the_failure_is_explained(done.stdout)
    [report] = json.loads((tmp_path / "out.json").read_text())["runs"]
    steps = steps_of(report)
    assert list(map(statuses, steps)) == [["passed"], ["passed"], ["failed"]]
    for played, turn in zip(steps, (FIRST, SECOND, FIRST), strict=True):
        assert played["answer"] == turn["answer"]
        assert [(call["name"], call["result"]) for call in played["tool_calls"]] == [(turn["tool"], turn["result"])]
    tokens = [3 * (call + answer) for call, answer in zip(CALL_TOKENS, ANSWER_TOKENS, strict=True)]
    assert [report["usage"]["input_tokens"], report["usage"]["output_tokens"]] == tokens


@pytest.mark.real_framework
@pytest.mark.timeout(900)
@pytest.mark.parametrize("name", NAMES)
def test_an_agent_is_evaluated_from_pytest(name, run, tmp_path):
    done = run(sys.executable, "-m", "pytest", "-p", "runjury.pytest_plugin", "--junitxml", "junit.xml")

    assert_the_failure_is_explained(done.stdout)
    cases = ElementTree.parse(tmp_path / "junit.xml").iter("testcase")
    outcomes = {case.get("name"): [part.tag for part in case] for case in cases}
    assert outcomes == {"orders: Right": [], "orders: Wrong": ["failure"]}


BLOCKING = {
    "openai_agents": "def answer(messages): return Runner.run_sync(agent, messages)",
    "pydantic_ai": "def answer(message): return agent.run_sync(message)",
    "langgraph": "def answer(messages): return graph.invoke({'messages': messages})",
}


@pytest.mark.real_framework
@pytest.mark.timeout(900)
@pytest.mark.parametrize("name", BLOCKING)
def test_a_frameworks_blocking_call_works_on_many_threads(name, run, tmp_path):
    (tmp_path / f"on_{name}.py").write_text(f"{FILES[f'on_{name}.py']}\n{BLOCKING[name]}")

    done = run(RUNJURY, "run", "shop.runjury.yaml", "--filter", "Right", "--repeats", "10", "--concurrency", "4")

    assert (done.returncode, "20 of 20 steps passed" in done.stdout) == (0, True), done.stdout + done.stderr


@pytest.mark.real_framework
@pytest.mark.timeout(900)
@pytest.mark.parametrize("name", ["pydantic_ai"])
def test_structured_output_is_the_answer_and_no_tool_call(name, run, tmp_path):
    typed = "from pydantic import BaseModel\nclass Order(BaseModel): days: int\n"
    agent = "agent = Agent('test', output_type=Order, tools=[find_order])"
    (tmp_path / f"on_{name}.py").write_text(f"{FILES[f'on_{name}.py']}\n{typed}{agent}")

    run(RUNJURY, "run", "shop.runjury.yaml", "--filter", "Wrong", "--json", "out.json")

    [played] = steps_of(json.loads((tmp_path / "out.json").read_text())["runs"][0])
    assert (json.loads(played["answer"]), [call["name"] for call in played["tool_calls"]]) == (
        {"days": 0},
        ["find_order"],
    )


HANDING_OFF = """
from agents import Agent, Runner, function_tool, handoff
from agents.extensions.handoff_filters import remove_all_tools
from shop import find_order, refund

WAYS = {"plain": {}, "filtered": {"input_filter": remove_all_tools}, "nested": {"nest_handoff_history": True}}
payments = Agent(name="Payments", instructions="You pay.", tools=[function_tool(refund)])

async def answer(messages, values):
    handoffs = [handoff(payments, **WAYS[values["way"]])]
    return await Runner.run(Agent(name="Desk", tools=[function_tool(find_order)], handoffs=handoffs), messages)
"""


def hand_off(received):
    """The desk greets, or finds the order and hands off. The second agent refunds."""
    sent = json.dumps(received.body["input"])
    if received.body.get("instructions"):
        calls = [] if "Refunded" in sent else [("refund", {"order": 7, "amount": 5})]
    elif "Monday" in sent:
        calls = [("transfer_to_payments", {})]
    else:
        calls = [("find_order", {"order": 7})] if "Refund" in sent else []
    text = "Done." if "Refund" in sent else "Welcome."
    return model.respond(received, lambda _: model.Move(calls[0][0] if calls else "said", text, calls, (1, 1)))


@pytest.mark.real_framework
@pytest.mark.timeout(900)
@pytest.mark.parametrize(("name", "responder"), [("openai_agents", hand_off)])
def test_a_turn_has_all_its_calls_and_no_earlier_words_however_a_handoff_rewrites_history(name, run, tmp_path):
    (tmp_path / f"on_{name}.py").write_text(HANDING_OFF)
    calls = {"kind": "tool_use", "tools": ["find_order", "transfer_to_payments", "refund"], "order": "exact"}
    steps = [step("Hi"), step("Refund order 7", calls, {"kind": "not_contains", "expected": "Welcome"})]
    suite = suite_for(name)
    ways = ("plain", "filtered", "nested")
    suite["evaluations"][0]["scenarios"] = [scenario(way, *steps, values={"way": way}) for way in ways]
    (tmp_path / "shop.runjury.yaml").write_text(json.dumps(suite))

    done = run(RUNJURY, "run", "shop.runjury.yaml", "--json", "out.json")

    assert done.returncode == 0, done.stdout + done.stderr
    for played in steps_of(json.loads((tmp_path / "out.json").read_text())["runs"][0])[1::2]:
        found, _, refunded = (call["result"] for call in played["tool_calls"])
        assert (found, refunded) == ("Order 7 was sent on Monday.", "Refunded 5 for order 7.")


DELEGATING = {
    "openai_agents": """
from agents import Agent, Runner, function_tool
from shop import refund

payments = Agent(name="Payments", instructions="You pay.", tools=[function_tool(refund)])

async def answer(messages):
    return await Runner.run(Agent(name="Desk", tools=[payments.as_tool("payments", "Pays.")]), messages)
""",
    "pydantic_ai": """
from pydantic_ai import Agent, RunContext
from shop import refund

async def payments(context: RunContext) -> str:
    return (await Agent("test", tools=[refund]).run("Pay.", usage=context.usage)).output

async def answer(message):
    return await Agent("test", tools=[payments]).run(message)
""",
}


def delegate(received):
    call = (
        ("refund", {"order": 7, "amount": 5}) if received.body.get("instructions") else ("payments", {"input": "Pay."})
    )
    calls = [] if "function_call_output" in json.dumps(received.body["input"]) else [call]
    return model.respond(received, lambda _: model.Move(call[0], "Done.", calls, (1, 1)))


@pytest.mark.real_framework
@pytest.mark.timeout(900)
@pytest.mark.parametrize(("name", "responder"), [(name, delegate) for name in DELEGATING])
def test_what_an_agent_inside_a_tool_may_have_called_is_undecided(name, run, tmp_path):
    (tmp_path / f"on_{name}.py").write_text(DELEGATING[name])
    checks = {
        "undecided": [
            {"kind": "tool_use", "forbidden": ["refund"]},
            {"kind": "tool_use", "tools": ["refund"]},
            {"kind": "tool_use", "tools": ["payments"], "order": "exact"},
            {"kind": "tool_policy", "tool": "refund", "deny": True},
            {"kind": "uses_tool", "expected": "refund"},
        ],
        "passed": [{"kind": "tool_use", "tools": ["payments"]}],
        "failed": [{"kind": "tool_use", "forbidden": ["payments"]}],
    }
    suite = suite_for(name)
    suite["evaluations"][0]["scenarios"] = [scenario(status, step("Pay", *some)) for status, some in checks.items()]
    (tmp_path / "shop.runjury.yaml").write_text(json.dumps(suite))

    run(RUNJURY, "run", "shop.runjury.yaml", "--json", "out.json")

    steps = steps_of(json.loads((tmp_path / "out.json").read_text())["runs"][0])
    assert list(map(statuses, steps)) == [[status] * len(some) for status, some in checks.items()]
