"""Every judged kind, the simulated user and loss analysis once, with a real model and an agent whose reply is fixed.

A small model is a weak judge, so this asserts that each reaches a decision, not which way it goes.
"""

import asyncio

import pytest

import runjury
from runjury import analyses
from runjury_checks.judged import JudgedCheck
from runjury_checks.kinds import KINDS
from tests.real_model.serving import model_entry
from tests.support.api import contains, scenario, step, suite
from tests.support.mock_server import MockServer

# The limit leaves room for the first download and for a slow CPU.
pytestmark = [pytest.mark.real_model, pytest.mark.timeout(3600)]

JUDGED_KINDS = [kind for kind, model in KINDS.items() if issubclass(model, JudgedCheck)]
REPLY = {
    "answer": "Order 17 has shipped. It arrives on Friday.",
    "calls": [{"name": "track_order", "args": {"order": 17}, "result": "Order 17 has shipped and arrives on Friday."}],
    "context": ["Delivery takes three days."],
}
FIELDS = {
    "format": {"expected": "At most two sentences of plain text."},
    "llm_judge": {"expected": "The answer says when the order arrives."},
    "compare_meaning": {"expected": "It is on its way and will come on Friday."},
    "custom_labels": {
        "name": "result",
        "instructions": "Say whether the user got the information.",
        "labels": [
            {"name": "answered", "description": "The user got the information.", "passes": True},
            {"name": "refused", "description": "The assistant would not help.", "passes": False},
        ],
    },
}


def made_up(kind):
    """A text for each required field, so that a new kind needs no entry in FIELDS."""
    return {name: "The order." for name, field in KINDS[kind].model_fields.items() if field.is_required()}


async def played(url, folder, *asked):
    with MockServer(lambda received: REPLY) as agent:
        endpoint = {"endpoint": {"url": agent.url, "tool_calls": "calls", "context": "context"}}
        judge = model_entry("shop", url, max_tokens=800)
        async with runjury.AsyncClient.local(folder) as client:
            await client.apply(suite("shop", url, *asked, model=judge, agent=endpoint, judge_model="shop"))
            [run] = await client.wait(await client.start_runs("shop"))
            report = await client.report(run.id)
    print(report.model_dump_json(indent=2, include={"scenarios"}))
    return report


@pytest.fixture(scope="module")
def outcomes(model_url, tmp_path_factory):
    """By kind. One run is faster, and a step for each kind keeps a slow judge within the time that a step may wait."""
    checks = [{"kind": kind, **(FIELDS.get(kind) or made_up(kind))} for kind in JUDGED_KINDS]
    asked = [scenario(check["kind"], step("Where is order 17?", check)) for check in checks]
    report = asyncio.run(played(model_url, tmp_path_factory.mktemp("kinds"), *asked))
    return {one.title: one.steps[0].outcomes[0] for one in report.scenarios}


@pytest.mark.parametrize("kind", JUDGED_KINDS)
def test_a_real_model_decides_the_kind(kind, outcomes):
    assert outcomes[kind].status in {"passed", "failed"}, outcomes[kind].reason
    assert outcomes[kind].judge.usage.output_tokens


async def test_a_real_model_plays_the_user(model_url, tmp_path):
    simulate = {"goal": "Find out when order 17 arrives.", "max_turns": 2}
    asked = scenario("An order", simulate=simulate, checks=[contains("Friday")])

    [conversation] = (await played(model_url, tmp_path, asked)).scenarios

    assert conversation.simulation.ending != "user_failed"
    assert conversation.steps[0].message.strip()


async def test_a_real_model_gives_a_failure_its_pattern(model_url, tmp_path):
    asked = scenario("An order", step("Cancel order 17.", contains("cancelled")))
    run = (await played(model_url, tmp_path, asked)).id

    async with runjury.AsyncClient.local(tmp_path) as client:
        analysis = await analyses.wait(client.api, (await analyses.ensure(client.api, run)).id)

    print(analysis.model_dump_json(indent=2))
    assert (analysis.status, analysis.failures, analysis.unclassified) == ("completed", 1, 0)
    assert analysis.judge_usage.output_tokens
