"""pydantic-ai's histories, read into chat messages and then as a dataset's turns."""

import json

import pytest

from runjury_orchestrator.runs.domain.recordings import group_messages
from runjury_turns.agents.pydantic_ai import read_pydantic_ai
from tests.frameworks.replies.sources import SOURCES, replies_of


@pytest.fixture(params=SOURCES)
def turns(request):
    histories = replies_of("pydantic_ai", request.param)
    return lambda case: group_messages(read_pydantic_ai(histories[case]), 32)


def calls_of(turn):
    return [(call.name, call.arguments, call.result) for call in turn.calls]


def test_each_turn_has_its_own_answer_and_calls(turns):
    first, second = turns("two_turns")

    assert (first.message, first.answer) == ("Where is 7?", "7 has shipped.")
    assert calls_of(first) == [("track", {"order": 7}, "7 shipped")]
    assert [remark.text for remark in first.remarks] == ["Let me look."]
    assert (second.message, second.answer) == ("And 8?", "8 has shipped.")
    assert calls_of(second) == [("track", {"order": 8}, "8 shipped")]
    assert second.instructions == "You help the shop's customers."


def test_a_call_that_has_to_be_made_again_has_failed(turns):
    [turn] = turns("failed_call")

    [call] = turn.calls
    assert call.result is None
    assert "There is no order 0." in call.error


def test_structured_output_is_the_answer_and_no_call(turns):
    first, second = turns("structured")

    assert json.loads(first.answer) == {"order": 7, "state": "shipped"}
    assert calls_of(first) == [("track", {"order": 7}, "7 shipped")]
    assert json.loads(second.answer) == {"order": 8, "state": "lost"}
    assert (second.message, second.calls, second.reports_calls) == ("And 8?", [], True)


def test_a_reply_that_a_validator_refused_is_no_part_of_the_answer(turns):
    [turn] = turns("rejected_text")

    assert (turn.message, turn.answer, turn.remarks) == ("Hello", "Hello!", [])


def test_what_a_tool_hands_the_model_begins_no_turn(turns):
    [turn] = turns("tool_content")

    assert calls_of(turn) == [("receipt", {"order": 7}, "found\nIt says 12 euros.")]


def test_a_tool_that_the_provider_ran_is_a_call(turns):
    [turn] = turns("providers_tool")

    assert calls_of(turn) == [("web_search", {"query": "post strike"}, {"hits": 2})]
    assert turn.answer == "A strike."


def test_a_text_file_is_read_and_a_picture_is_known_to_be_unread(turns):
    [turn] = turns("files")

    assert (turn.message, turn.instructions) == ("What is this?", "Be brief.")
    assert (turn.attachments, turn.unread) == (["Order 7, one lamp."], ["image"])


def test_an_answer_that_reached_its_cap_is_cut_off(turns):
    [turn] = turns("cut_off")

    assert turn.cut_off == "length"
