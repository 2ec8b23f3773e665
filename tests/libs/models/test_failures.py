import json
from urllib.parse import quote

from hypothesis import given
from hypothesis import strategies as st

from runjury_models.failures import AttemptFailed


@given(
    st.text('/"\\+=é-_', max_size=6),
    st.integers(0, 700),
    st.sampled_from([str, json.dumps, lambda token: quote(token, safe="")]),
)
def test_no_part_of_a_token_survives_wherever_the_message_is_cut(odd_characters, padding, spell):
    token = f"QQQ{odd_characters}ZZZ"
    message = AttemptFailed("HTTP 401", "." * padding + spell(token) + "." * 700).describe([f"Bearer {token}"])
    assert "Q" not in message
    assert "Z" not in message
    assert len(message) < 700


def test_a_reply_that_is_nothing_but_the_secret_shows_none_of_it():
    secret = "Q" * 997
    assert "Q" not in AttemptFailed("HTTP 401", secret * 2000).describe([secret])


def test_a_short_header_value_spoils_neither_our_words_nor_longer_numbers():
    assert AttemptFailed("HTTP 401", "version 1 ended in 2021").describe(["1", ""]) == (
        "HTTP 401: version [redacted] ended in 2021"
    )


def test_the_message_is_one_storable_line():
    assert AttemptFailed("HTTP 500", "a\x00\n b\ud800").describe([]) == "HTTP 500: a\ufffd b\ufffd"
