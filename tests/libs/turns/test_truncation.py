from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from runjury_checks.transcripts import Remark, ToolCall, ToolSearch
from runjury_contracts.turns.turns import ModelCall, Turn
from runjury_turns.truncation import MARK, truncate

TEXT = st.builds(str.__mul__, st.text('a"é😀\x01', max_size=3), st.sampled_from([1, 4, 30, 2000]))


def many(members):
    return st.builds(list.__mul__, st.lists(members, max_size=2), st.sampled_from([1, 1, 12]))


def objects(values):
    return st.dictionaries(TEXT, values, max_size=3) | st.just({str(n): n for n in range(200)})


JSON = st.recursive(
    TEXT | st.sampled_from([None, 1.5, 10**3000]), lambda inner: many(inner) | objects(inner), max_leaves=3
)
PARTS = {
    **dict.fromkeys(["message", "answer", "error", "instructions", "user", "thread", "release"], TEXT),
    **dict.fromkeys(["topics", "context", "blocked_by"], many(TEXT)),
    **dict.fromkeys(["attachments", "unread"], many(TEXT)),
    "values": objects(TEXT),
    "history": many(objects(TEXT)),
    "cut_off": st.just("content_filter"),
    "remarks": many(st.builds(Remark, kind=st.just("annotation"), text=TEXT, tool=TEXT, withheld=st.booleans())),
    "tool_calls": many(st.builds(ToolCall, id=TEXT, name=TEXT, arguments=JSON, result=JSON, error=TEXT)),
    "tool_searches": many(st.builds(ToolSearch, query=TEXT, tools=many(TEXT))),
    "model_calls": many(st.builds(ModelCall, model=TEXT, messages=many(objects(TEXT)), reply=objects(JSON))),
}


def turn_with(**fields):
    identity = {"id": "TRN-1", "agent": "support", "key": "KEY-1", "thread": "THR-1", "message": "Hi"}
    return Turn(time=datetime(2026, 1, 1, tzinfo=UTC), origin="published", agent_version=1, **identity | fields)


def size(turn):
    return len(turn.model_dump_json().encode())


def test_a_turn_that_just_fits_is_the_same_object():
    turn = turn_with(answer="é" * 3000)
    assert truncate(turn, 3000, size(turn)) is turn
    assert truncate(turn, 3000, size(turn) - 1).truncated


def test_a_long_answer_is_cut_to_the_limit_with_its_mark():
    cut = truncate(turn_with(answer="a" * 101), 100, 10_000)
    assert cut == turn_with(answer="a" * (100 - len(MARK)) + MARK, truncated=True)


def test_only_the_large_part_is_cut_and_the_room_is_used():
    calls = [
        ToolCall(name="small", result="Fine"),
        ToolCall(name="big", arguments={"n": 1}, result={"rows": "r" * 10**6}),
    ]
    turn = turn_with(answer="a" * 2000, tool_calls=calls)
    cut = truncate(turn, 5000, 20_000)
    assert (cut.answer, cut.tool_calls[0], cut.tool_calls[1].arguments) == (turn.answer, calls[0], {"n": 1})
    assert cut.tool_calls[1].result["rows"].endswith(f"r{MARK}")
    assert 19_900 < size(cut) <= 20_000


def test_tool_names_and_whose_turn_it_is_outlast_everything_else():
    calls = [ToolCall(name=f"look_up_the_order_number_{n}", result="r" * 500) for n in range(100)]
    turn = turn_with(user="u" * 300, answer="a" * 50_000, context=["c" * 50_000], tool_calls=calls)
    cut = truncate(turn, 100_000, 14_000)
    assert [call.name for call in cut.tool_calls] == [call.name for call in calls]
    assert cut.user == turn.user


def test_a_list_that_loses_members_ends_with_the_mark():
    cut = truncate(turn_with(tool_calls=[ToolCall(name="f")] * 1000, topics=["t"] * 5000), 100, 10_000)
    assert (cut.tool_calls[0].name, cut.tool_calls[-1].name, cut.topics[0], cut.topics[-1]) == ("f", MARK, "t", MARK)


def test_a_long_table_keeps_its_first_rows_whole():
    rows = [{"id": n, "text": "t" * 80} for n in range(1000)]
    *kept, mark = truncate(turn_with(tool_calls=[ToolCall(name="f", result=rows)]), 100, 10_000).tool_calls[0].result
    assert len(kept) > 80
    assert (kept, mark) == (rows[: len(kept)], {MARK: True})


def test_the_smallest_budget_suffices_when_every_part_is_large():
    large = "😀" * 2000
    texts = ["id", "agent", "key", "thread", "user", "release", "instructions", "message", "answer", "error"]
    turn = turn_with(
        **dict.fromkeys(texts, large),
        **{name: [large] for name in ("topics", "context", "blocked_by")},
        values={large: large},
        tool_calls=[ToolCall(name=large)],
        tool_searches=[ToolSearch(query=large)],
        model_calls=[ModelCall(model=large)],
    )
    assert size(truncate(turn, 5000, 1500)) <= 1500


@settings(max_examples=150)
@given(st.fixed_dictionaries({}, optional=PARTS), st.integers(1, 3000), st.integers(1500, 30_000))
def test_whatever_is_large_the_result_fits_is_valid_and_is_marked(parts, max_characters, max_bytes):
    turn = turn_with(**parts)
    cut = truncate(turn, max_characters, max_bytes)
    assert size(cut) <= max_bytes
    assert max(len(cut.message), len(cut.answer or "")) <= max_characters
    assert Turn.model_validate_json(cut.model_dump_json()) == cut
    assert (cut.answer is None, cut.tool_calls is None) == (turn.answer is None, turn.tool_calls is None)
    assert cut is turn or (cut.truncated and "…" in cut.model_dump_json())
    assert truncate(cut, max_characters, max_bytes) is cut
