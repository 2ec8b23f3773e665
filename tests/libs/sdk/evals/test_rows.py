import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury.datasets import DatasetError, dataset_of
from runjury.evals.rows import read_rows

HELLO = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]


def read(source, *, asked=False, **columns):
    return read_rows(dataset_of(source), columns, asked=asked).documents


def test_a_data_frame_s_missing_cells_are_left_out_and_numpy_values_are_read_as_typed():
    import pandas as pd

    frame = pd.DataFrame(
        {
            "Question": ["2 + 2?", "Hi"],
            "Expected answer": [4, np.nan],
            "keywords": [np.array(["four", "4"]), None],
            "values": [{"vip": np.bool_(True), "age": np.int64(7)}, pd.NA],
            "asked": pd.to_datetime(["2026-01-02", None]),
        }
    )
    first, second = read(frame, asked=True)
    assert first == {
        "question": "2 + 2?",
        "expected": "4",
        "keywords": ["four", "4"],
        "values": {"vip": True, "age": 7},
        "metadata": {"asked": "2026-01-02T00:00:00"},
    }
    assert second == {"question": "Hi", "values": {}, "metadata": {}}


@pytest.mark.parametrize(
    "row",
    [
        HELLO,
        {"messages": HELLO},
        {"messages": json.dumps(HELLO)},
        {"prompt": "Hi", "response": "Hello"},
        {"messages": HELLO[:1], "answer": "Hello"},
        {"messages": HELLO[:1], "question": "Hi", "answer": "Hello"},
        {"messages": HELLO, "question": "Hi", "answer": "Hello"},
    ],
)
def test_a_recorded_conversation_may_come_in_several_forms(row):
    assert [one["messages"] for one in read([row])] == [HELLO]


@given(st.text().filter(str.strip), st.text())
def test_a_question_and_its_answer_arrive_unchanged(question, answer):
    [recording] = read([{"q": question, "a": answer}], question="q", answer="a")
    assert [message["content"] for message in recording["messages"]] == [question, answer]


def test_every_malformed_row_is_named():
    rows = [{"messages": HELLO}, {"messages": "[{"}, {"question": "Hi"}, {"messages": HELLO, "tool_calls": [{}]}]
    with pytest.raises(DatasetError) as refusal:
        read(rows)
    assert str(refusal.value).splitlines() == [
        "dataset: row 2: the messages must be a JSON list of objects",
        "dataset: row 3: has no answer",
        "dataset: row 4: tool_calls[0] has no name",
    ]


@pytest.mark.parametrize(
    ("source", "asked", "cause"),
    [
        ([], False, "no rows"),
        (["Hi"], False, "give an `agent`"),
        ([HELLO], True, "leave out `agent`"),
        ([{"text": "Hi"}], True, "no column holds the question"),
        ([{"input": "a", "prompt": "b"}], True, "could be the question"),
        ([7], True, "row 1: must be"),
        ({"question": ["Hi"]}, True, "a list of rows"),
    ],
)
def test_a_dataset_that_cannot_be_meant_says_why(source, asked, cause):
    with pytest.raises(DatasetError, match=cause):
        read(source, asked=asked)


def test_a_data_frame_with_two_columns_of_one_name_is_refused():
    import pandas as pd

    with pytest.raises(DatasetError, match="two columns"):
        read(pd.DataFrame([["a", "b"]], columns=["question", "question"]), asked=True)
