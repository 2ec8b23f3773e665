"""A turn comes back from its row as it went in."""

from datetime import UTC, timedelta, timezone
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runjury_aggregator.turns.rows import row_of, turn_of
from runjury_base.usage import Usage
from runjury_checks.transcripts import ToolCall
from runjury_contracts.turns.turns import ModelCall
from tests.services.aggregator.traffic import Aggregator

TEXTS = st.none() | st.text(max_size=3)
OBJECTS = st.dictionaries(st.sampled_from(["id", "time"]), st.sampled_from([None, 0, False, "", [], {}]), max_size=2)
FIELDS = {
    "time": st.datetimes(timezones=st.sampled_from([UTC, timezone(timedelta(hours=2))])).filter(lambda t: t.year > 1),
    "user": TEXTS | st.just("é" * 501),
    **dict.fromkeys(["message", "answer", "error", "instructions", "release"], TEXTS),
    **dict.fromkeys(["draft", "pending", "truncated"], st.booleans()),
    **dict.fromkeys(["tools", "history"], st.none() | st.lists(OBJECTS, max_size=1)),
    "should_pass": st.none() | st.booleans(),
    "blocked_at": st.sampled_from([None, "input", "output"]),
    "attempts": st.integers(0, 2),
    "duration_ms": st.sampled_from([None, 0]),
    "usage": st.builds(Usage, input_tokens=st.sampled_from([None, 0]), cost=st.sampled_from([None, 0.0])),
    "metadata": OBJECTS,
    "tool_calls": st.none() | st.lists(st.builds(ToolCall, name=st.just("weather"), arguments=OBJECTS), max_size=1),
    "model_calls": st.lists(st.builds(ModelCall, model=st.just("m"), reply=st.none() | OBJECTS), max_size=1),
}


@pytest.mark.long
@settings(max_examples=150)
@given(st.fixed_dictionaries({}, optional=FIELDS))
def test_nothing_that_is_empty_or_zero_becomes_unknown(fields):
    event = Aggregator(None).turn(**fields)
    assert turn_of(SimpleNamespace(**row_of(event))).model_dump_json() == event.data.turn.model_dump_json()
