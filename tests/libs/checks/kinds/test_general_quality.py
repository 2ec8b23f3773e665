import pytest

from runjury_checks.kinds.general_quality import GeneralQuality
from runjury_checks.transcripts import ToolCall
from tests.libs.judging.scripted_panel import turn


@pytest.mark.parametrize(
    ("sources", "grounded", "status", "score"),
    [
        ({}, "not_applicable", "passed", 1),
        ({"context": [" "]}, "not_applicable", "passed", 1),
        ({"context": ["A passage."]}, "failed", "failed", 0.75),
        ({"tool_calls": [ToolCall(name="count", result=0)]}, "failed", "failed", 0.75),
    ],
)
async def test_groundedness_applies_once_the_thread_has_context_or_a_tool_result(
    panel, sources, grounded, status, score
):
    panel.script(passes=lambda asked: asked.item != "grounded")

    outcome = await panel.judge(GeneralQuality(), turn(**sources), turn())

    assert (outcome.status, outcome.score, len(panel.requests)) == (status, score, 1)
    assert [(part.text, part.status) for part in outcome.parts] == [
        ("relevant", "passed"),
        ("grounded", grounded),
        ("complete", "passed"),
        ("attempted", "passed"),
    ]
