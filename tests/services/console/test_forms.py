"""A form's document survives the trip through a page, and charts stay inside their frames."""

import json
from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from starlette.datastructures import FormData

from runjury_base.problems import Refused
from runjury_console.forms.codecs import CODECS
from runjury_console.forms.form import Form
from runjury_console.web import charts
from runjury_contracts.live.rates import TrendPoint

texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"))
scalars = st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.floats(allow_nan=False, allow_infinity=False)
values = st.recursive(scalars | texts, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=6)
codecs = st.sampled_from([name for name, codec in CODECS.items() if not codec.secret and name != "null"])


def sent_back(form, *entries):
    return Form.submitted(FormData([("kept", form.kept), *entries]))


@pytest.mark.long
@given(st.dictionaries(texts, values, max_size=4), codecs)
@example({"": "0\r0"}, "percent")
def test_what_is_not_touched_keeps_its_exact_value_in_a_field_of_any_sort(document, codec):
    form = Form(document)
    entries = [(form(key).name(codec), form(key).text(codec).replace("\n", "\r\n")) for key in document]
    assert sent_back(form, *entries).document() == document


@given(texts, texts.filter(lambda text: text and "\r" not in text))
def test_typed_text_arrives_as_typed_under_any_key(key, text):
    form = Form({"hidden": [1]})
    assert sent_back(form, (form("values", key).name("text"), text)).document() == {
        "hidden": [1],
        "values": {key: text},
    }


@given(texts.filter(lambda text: text.strip() and "\r" not in text), codecs)
def test_any_entry_is_read_or_else_refused_under_its_field_and_kept(text, codec):
    form = sent_back(Form(), (Form()("field").name(codec), text))
    with form.refusals():
        json.dumps(form.document(), allow_nan=False)
    assert not form.problem or (form("field").take_errors() and form("field").text(codec) == text)


@pytest.mark.parametrize("entry", [("kept", "[1]"), ("['nothing','a']", "1"), ("['text']", "1"), ("do", "{")])
def test_what_no_page_sends_is_refused(entry):
    with pytest.raises(Refused, match="cannot be read"):
        sent_back(Form(), entry)


@given(st.lists(st.integers(0, 10**7), min_size=3, max_size=3))
def test_a_bar_shows_every_count_and_fills_its_width(counts):
    found = list(charts.segments(counts))
    assert [place for place, _, width in found if width > 1] == [place for place in range(3) if counts[place]]
    assert sum(width for _, _, width in found) == pytest.approx(100 if any(counts) else 0, abs=0.05)


@given(st.dictionaries(st.integers(0, 29), st.integers(0, 10**9)))
def test_columns_stay_inside_their_chart(counts):
    first = date(2026, 1, 1)
    chart = charts.columns({first + timedelta(day): count for day, count in counts.items()}, first, 30, "turn")
    assert all(0 <= dot.y <= 100 and 0 <= dot.x <= 100 - chart.width for dot in chart.dots)


def test_a_trend_adds_up_the_releases_of_a_version():
    start = datetime(2026, 1, 1, tzinfo=UTC)
    same = {"name": "tidy", "start": start, "agent_version": 2, "undecided": 9, "pass_rate": None}
    points = [
        TrendPoint(**same, release="a", passed=1, failed=0, mean_score=1),
        TrendPoint(**same, release="b", passed=0, failed=3, mean_score=0.2),
    ]
    (trend,) = charts.trends(points, start - timedelta(1), start + timedelta(1))
    (line,) = trend.lines
    assert [(dot.x, dot.y) for dot in line.dots] == [(50, 75)]
    assert (line.decided, line.pass_rate, line.mean_score) == (4, 0.25, pytest.approx(0.4))
