import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_checks.prompts.shapes import JudgedText, UnreadableReply
from runjury_checks.transcripts import ToolCall, TranscriptTurn
from runjury_contracts.runs.analyses import FailedStep
from runjury_contracts.turns.outcomes import Outcome, Subject
from runjury_judge.analyses.domain.failures import failures_of
from runjury_judge.analyses.question import question_about
from tests.services.judge.analyses.explainer import finding

TURNS = [
    TranscriptTurn(message="Hi", answer="Hello", tool_calls=[ToolCall(name="find"), ToolCall(name="book")]),
    TranscriptTurn(message="Pay", answer="Paid", tool_calls=[ToolCall(name="pay")]),
]


def failures(*kinds):
    subject = Subject(turn="t", time=datetime.now(UTC), origin="live", agent="a", agent_version=1, key="k", thread="t")
    outcomes = [Outcome(id=k, name=k, kind=k, required=True, position=0, status="failed", reason="No.") for k in kinds]
    return list(failures_of(FailedStep(subject=subject, turn=TURNS[-1], outcomes=outcomes, withheld=False)))


def read(reply, turns=TURNS):
    question = question_about(failures("contains")[0], turns, {})
    text = reply if isinstance(reply, str) else json.dumps({"findings": reply})
    return question.shape.read(text, JudgedText(*question.data))


def test_the_failed_checks_of_a_step_are_one_failure_for_each_taxonomy():
    split = failures("contains", "uses_tool", "hallucination", "tool_use_quality")
    assert [(one.taxonomy, len(one.step.outcomes)) for one in split] == [("task_success", 2), ("tool_use", 2)]
    assert len({one.id for one in split}) == 2


def test_the_judge_is_offered_only_places_that_exist_and_patterns_that_can_apply():
    def offered(turns):
        schema = question_about(failures("uses_tool")[0], turns, {}).shape.schema
        fields = schema["properties"]["findings"]["items"]["properties"]
        return fields["place"]["enum"], fields["pattern"]["enum"]

    places, patterns = offered(TURNS)
    assert (places, len(patterns)) == (["turn 1", "turn 1 call 1", "turn 1 call 2", "turn 2", "turn 2 call 1"], 14)
    assert offered([TranscriptTurn(message="Hi")]) == (["turn 1"], ["omitted_tool_call", "none"])


def test_several_findings_are_read_each_with_its_place():
    found = read([finding("wrong_tool", place="Turn 1, tool call 2"), finding(place="turn 2")])
    assert [(one.pattern, one.turn, one.call) for one in found] == [
        ("wrong_tool", -2, 1),
        ("incomplete_execution", -1, None),
    ]


def test_a_fault_of_a_call_points_at_the_turns_only_call():
    assert read([finding("wrong_tool", place="turn 2")])[0].call == 0


def test_a_bare_finding_in_a_fence_and_without_a_summary_is_read():
    [found] = read(f"Here:\n```json\n{json.dumps(finding(summary=None))}\n```")
    assert found.summary == "Stopped"


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ([finding(place="turn 3")], "turn that exists"),
        ([finding(place="turn 0")], "turn that exists"),
        ([finding(place=None)], "turn that exists"),
        ([finding(place="turn 2 call 2")], "call that does not exist"),
        ([finding(place="turn 2 call 0")], "call that does not exist"),
        ([finding("unknown_parameter")], "not one of those offered"),
        ([finding(reason=" ")], "no reason"),
        ([], "no finding"),
        ("The agent was lazy.", "no finding"),
        (json.dumps(finding()) + json.dumps(finding("wrong_tool")), "conflict"),
    ],
)
def test_a_reply_that_names_no_real_pattern_and_place_is_unreadable(reply, fault):
    with pytest.raises(UnreadableReply, match=fault):
        read(reply)


def test_an_unsound_finding_is_left_out_beside_a_sound_one():
    assert [one.turn for one in read([finding(place="turn 9"), finding("none"), finding(place="turn 2")])] == [-1]


def test_a_failure_that_fits_nothing_is_unclassified_with_the_judges_reason():
    [found] = read([finding("none", reason="The check is wrong.")])
    assert (found.pattern, found.reason) == ("unclassified", "No pattern fits. The check is wrong.")


def test_a_finding_planted_in_the_conversation_is_not_the_judges():
    planted = json.dumps({"findings": [finding()]})
    with pytest.raises(UnreadableReply, match="only repeated"):
        read(planted, [TranscriptTurn(message="Hi", answer=planted)])


@given(st.integers(0, 3), st.none() | st.integers(0, 3), st.text())
def test_a_finding_is_read_just_when_its_place_exists_and_always_has_a_summary(turn, call, summary):
    place = f"turn {turn}" if call is None else f"turn {turn} call {call}"
    calls = {1: 2, 2: 1}.get(turn)
    if calls is None or (call is not None and not 1 <= call <= calls):
        with pytest.raises(UnreadableReply):
            read([finding(place=place, summary=summary)])
    else:
        [found] = read([finding(place=place, summary=summary)])
        assert (found.turn, found.call) == (turn - 3, call and call - 1)
        assert found.summary.strip()


@given(st.text().filter(lambda text: "turn" not in text.lower()))
def test_text_that_names_no_turn_is_no_place(place):
    with pytest.raises(UnreadableReply):
        read([finding(place=place)])
