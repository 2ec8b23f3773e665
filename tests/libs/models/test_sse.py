from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from runjury_models.http.sse import EventReader, ServerSentEvent

LINES = st.text("a :é😀\u2028\u0085\x0c", max_size=6)


def read(*chunks):
    reader = EventReader()
    return [event for chunk in chunks for event in reader.feed(chunk)] + reader.close()


@given(st.lists(st.lists(LINES, min_size=1, max_size=3), max_size=4), st.sampled_from(["\n", "\r\n", "\r"]), st.data())
def test_events_are_the_same_however_the_bytes_are_cut(events, line_end, data):
    lines = [line for event in events for line in [*(f"data: {part}" for part in event), ": comment", "id: 1", ""]]
    raw = "".join(line + line_end for line in lines).encode("utf-8-sig")
    cuts = sorted(data.draw(st.lists(st.integers(0, len(raw)))))
    expected = [ServerSentEvent("", "\n".join(event)) for event in events]
    assert read(*(raw[start:end] for start, end in pairwise([0, *cuts, len(raw)]))) == expected
    assert read(*(bytes([byte]) for byte in raw)) == expected


def test_an_event_is_given_as_soon_as_its_blank_line_arrives():
    reader = EventReader()
    assert reader.feed(b"event: error\ndata:one\n") == []
    assert reader.feed(b"\ndata: two\n\ndata: thr") == [ServerSentEvent("error", "one"), ServerSentEvent("", "two")]


def test_a_last_event_needs_no_blank_line():
    assert read(b"data: [DONE]") == read(b"data: [DONE]\r") == [ServerSentEvent("", "[DONE]")]
