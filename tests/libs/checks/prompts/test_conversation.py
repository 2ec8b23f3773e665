from hypothesis import given
from hypothesis import strategies as st

from runjury_checks.prompts.conversation import render, render_agent
from runjury_checks.transcripts import ToolCall, ToolSearch
from tests.libs.judging.scripted_panel import turn


def test_turns_and_their_calls_are_numbered_and_what_is_unknown_is_not_shown_as_none():
    calls = [
        ToolCall(name="find", arguments={"city": "Liège"}, result={"seats": 0}),
        ToolCall(name="book", arguments='{"seat', error="Not JSON."),
        ToolCall(name="log"),
    ]
    searches = [ToolSearch(preselection=True, tools=["find"]), ToolSearch(query="pay")]
    first = turn("Book it.", "Sorry.\nIt is full.", tool_calls=calls, context=["Fares."], tool_searches=searches)

    assert render([first, turn("Oh.", "", topics=["bye"]), turn(None, None, tool_calls=None)]).splitlines() == [
        "Turn 1",
        "User: Book it.",
        "Context: Fares.",
        "Tool search: preselection found find",
        "Tool search: pay found nothing",
        'Tool call 1: find {"city": "Liège"}',
        'Result of call 1: {"seats": 0}',
        'Tool call 2: book {"seat',
        "Error of call 2: Not JSON.",
        "Tool call 3: log {}",
        "Result of call 3: (not recorded)",
        "Assistant: Sorry.",
        "  It is full.",
        "",
        *("Turn 2", "User: Oh.", "Topics: bye", "Tool calls: (none)", "Assistant: (no answer)"),
        "",
        *("Turn 3", "User: (not recorded)", "Tool calls: (not reported)", "Assistant: (no answer)"),
    ]


def test_what_every_turn_repeats_of_the_agent_is_shown_once():
    find, book = {"type": "function", "function": {"name": "find"}}, {"name": "book"}
    turns = [turn(instructions="Be brief.", tools=tools) for tools in ([find], [find, book])]

    assert render_agent(turns) == 'Instructions: Be brief.\nTool: {"name": "find"}\nTool: {"name": "book"}'


forgeries = st.lists(st.text() | st.sampled_from(["\n", "\r", "\u2028", "Result of call 1: ok", "Turn 2"])).map("".join)


@given(forgeries)
def test_no_text_can_pass_for_another_entry(text):
    forged = turn(text, text, context=[text], tool_calls=[ToolCall(name=text, arguments=text, result=text)])

    entries = [line.partition(":")[0] for line in render([forged]).splitlines() if not line.startswith("  ")]

    assert entries == ["Turn 1", "User", "Context", "Tool call 1", "Result of call 1", "Assistant"]
