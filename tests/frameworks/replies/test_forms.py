"""What each real library gives in the story's second turn, as an endpoint's reply and as a dataset's row."""

import pytest

from runjury.datasets import dataset_of
from runjury.evals.rows import read_rows
from runjury_orchestrator.runs.domain.recordings import group_messages
from tests.frameworks.replies.sources import SOURCES, replies_of
from tests.frameworks.story import ASIDE, STORY
from tests.libs.turns.agents import take
from tests.libs.turns.conftest import outbound, server
from tests.support.api import unique
from tests.support.mock_server import event_stream

__all__ = ["outbound", "server"]

FIRST, SECOND = STORY["turns"]
LIBRARIES = ["openai_agents", "anthropic", "pydantic_ai"]
STREAMS = [("openai_agents", "events"), ("openai_agents", "chat_chunks"), ("anthropic", "events")]

pytestmark = pytest.mark.parametrize("source", SOURCES)


@pytest.fixture
def ask(server, outbound):
    async def asking(reply, message=SECOND["message"], **paths):
        server.respond = lambda received: reply
        return await take(outbound, server.url, {"endpoint": paths}, message=message, run=unique("run"))

    return asking


def assert_the_second_turn(answer, calls, remarks, result=SECOND["result"]):
    assert answer == SECOND["answer"]
    assert [(call.name, call.arguments, call.result) for call in calls] == [("refund", SECOND["arguments"], result)]
    assert [remark.text for remark in remarks] == [ASIDE]


@pytest.mark.parametrize("library", LIBRARIES)
async def test_a_history_gives_this_turns_answer_and_calls_wherever_it_stands(ask, library, source):
    history = replies_of(library, source)["history"]

    for turn in (
        await ask(history),
        await ask({"thread": "1", "items": history}),
        await ask({"answer": SECOND["answer"], "messages": history}),
        await ask({"data": {"log": history}}, answer="data.log"),
        await ask({"data": {"log": history}, "text": SECOND["answer"]}, answer="text", tool_calls="data.log"),
    ):
        assert_the_second_turn(turn.answer, turn.tool_calls, turn.remarks)


@pytest.mark.parametrize("library", LIBRARIES)
async def test_a_history_that_ends_before_this_turn_gives_no_answer(ask, library, source):
    turn = await ask({"history": replies_of(library, source)["history"], "reply": "No."}, "And my other order?")

    assert "the answer path `answer` finds nothing" in turn.error


@pytest.mark.parametrize("library", ["openai_agents", "pydantic_ai"])
async def test_the_new_items_alone_will_do(ask, library, source):
    turn = await ask({"new": replies_of(library, source)["new_items"]})

    assert_the_second_turn(turn.answer, turn.tool_calls, turn.remarks)


@pytest.mark.parametrize("library", ["openai_agents", "anthropic"])
async def test_a_models_last_reply_does_not_say_that_no_tool_was_called(ask, library, source):
    reply = replies_of(library, source)["last_reply"]

    turn = await ask(reply)
    [row] = read_rows(dataset_of([{"question": "Well?", "answer": reply}]), {}, asked=False).documents
    [recorded] = group_messages(row["messages"], 32)

    assert (turn.answer, turn.tool_calls, list(turn.unfound)) == (SECOND["answer"], None, ["tool_calls"])
    assert (recorded.answer, recorded.reports_calls) == (SECOND["answer"], False)
    assert (await ask(reply, tool_calls="`[]`")).tool_calls == []


@pytest.mark.parametrize(("library", "case"), STREAMS)
async def test_a_relayed_tool_loop_is_read_to_its_last_reply(ask, library, case, source):
    turn = await ask(event_stream(*replies_of(library, source)[case], done=False))

    assert_the_second_turn(turn.answer, turn.tool_calls, turn.remarks, result=None)


@pytest.mark.parametrize(("library", "case"), STREAMS)
async def test_a_stream_that_stops_before_the_last_reply_ends_is_an_error(ask, library, case, source):
    events = replies_of(library, source)[case]

    turns = [await ask(event_stream(*events[:kept], done=False)) for kept in range(len(events))]

    assert {turn.answer for turn in turns if not turn.error} <= {SECOND["answer"]}
    assert any("ended before the answer was complete" in (turn.error or "") for turn in turns)


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_history_as_a_rows_answer_has_the_question_and_the_calls_once(library, source):
    calls = [{"name": "refund", "arguments": SECOND["arguments"]}]
    cells = {"question": SECOND["message"], "answer": replies_of(library, source)["history"], "tool_calls": calls}

    [row] = read_rows(dataset_of([cells]), {}, asked=False).documents
    first, second = group_messages(row["messages"], 32)

    assert (first.message, second.message) == (FIRST["message"], SECOND["message"])
    assert_the_second_turn(second.answer, second.calls, second.remarks)


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_history_is_a_recorded_conversation(library, source):
    history = replies_of(library, source)["history"]
    rows = [history, {"messages": history, "question": SECOND["message"], "answer": SECOND["answer"]}]

    for row in read_rows(dataset_of(rows), {}, asked=False).documents:
        first, second = group_messages(row["messages"], 32)

        assert (first.message, first.answer) == (FIRST["message"], FIRST["answer"])
        assert_the_second_turn(second.answer, second.calls, second.remarks)
        assert "refund" in str(history[second.called_at[0]])
        assert SECOND["result"] in str(history[second.results_at[0]])
        assert second.replied_at == len(history) - 1
