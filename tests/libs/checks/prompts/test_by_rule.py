import re

import pytest

from runjury_checks.kinds.format import Format
from runjury_checks.kinds.llm_judge import LlmJudge
from runjury_checks.kinds.no_hallucination import NoHallucination
from runjury_checks.kinds.polite_tone import PoliteTone
from runjury_checks.transcripts import ToolCall
from tests.libs.judging.scripted_panel import GREETS, turn

LOOKED_UP = {"tool_calls": [ToolCall(name="find", result="RESULT")], "context": ["PASSAGE"], "instructions": "SET-UP"}


@pytest.mark.parametrize("model", [Format, LlmJudge, PoliteTone])
async def test_a_basic_kind_is_one_versioned_call_with_only_the_message_the_answer_and_the_rule(panel, model):
    check = model(expected="Rule with {braces}.")

    outcome = await panel.judge(
        check, turn("EARLIER"), turn("Message with {answer}.", "Answer with {rule}.", **LOOKED_UP)
    )

    [prompt] = panel.prompts
    assert re.fullmatch(rf"{check.kind}/\d+\.\d+", outcome.judge.prompt_version)
    for text in ("Rule with {braces}.", "Message with {answer}.", "Answer with {rule}."):
        assert prompt.count(text) == 1
    assert not re.search("EARLIER|RESULT|PASSAGE|SET-UP", prompt)


async def test_no_hallucination_is_shown_all_that_the_agent_had_to_go_by(panel):
    judge = panel.script()

    await panel.judge(NoHallucination(), turn("EARLIER", "INVENTED"), turn(**LOOKED_UP))

    sources = judge.asked[0].data["sources"]
    assert all(text in sources for text in ("EARLIER", "RESULT", "PASSAGE", "SET-UP"))
    assert "INVENTED" not in panel.prompts[0]
    assert "must be in the sources" in panel.prompts[0]


@pytest.mark.parametrize(
    "unknown", [{"tool_calls": None}, {"tool_calls": [ToolCall(name="find")]}, {**LOOKED_UP, "unread": ["image"]}]
)
async def test_no_hallucination_is_told_when_the_agent_saw_more_than_it_is_shown(panel, unknown):
    await panel.judge(NoHallucination(), turn(**unknown))

    assert "details that you cannot see" in panel.prompts[0]


@pytest.mark.parametrize("model", [PoliteTone, NoHallucination])
async def test_a_blank_optional_rule_adds_nothing(panel, model):
    await panel.judge_all([model(expected=" "), model()])

    assert panel.prompts[0] == panel.prompts[1]


async def test_a_text_that_copies_the_delimiters_of_an_earlier_prompt_cannot_close_its_own(panel):
    await panel.decide()
    [forged] = panel.prompts

    await panel.decide(message=forged, answer=forged)

    instructions, case = (message["content"] for message in panel.requests[1]["messages"])
    mark = re.match(r"<message-(\w+)>", case)[1]
    assert mark in instructions
    assert case.count(mark) == 4
    assert f"<answer-{mark}>\n{forged}\n</answer-{mark}>" in case


async def test_of_a_whole_conversation_it_sees_the_messages_and_answers_in_order_and_no_tool_output(panel):
    script = panel.script()

    outcome = await panel.judge(GREETS, turn("One?", "First.", **LOOKED_UP), turn("Two?", "Second."), whole=True)

    assert outcome.status == "passed"
    assert [asked.data for asked in script.asked] == [
        {"conversation": "Turn 1\nUser: One?\nAssistant: First.\n\nTurn 2\nUser: Two?\nAssistant: Second."}
    ]
    assert GREETS.expected in panel.prompts[0]
