"""Rules leave the event loop for a text that may take them long."""

import asyncio
import threading

import pytest

from runjury_turns.long_texts import offload_if_long, weight_of


@pytest.mark.parametrize(
    ("text", "in_the_loop"),
    [("a" * 5000, True), ('"a\\n"', True), ("a" * 30_000, False), ('"\\' + "u005c" * 14 + "a*" * 2500, False)],
    ids=["plain", "short with an escape", "long", "nested"],
)
def test_a_long_or_nested_text_is_read_in_another_thread(text, in_the_loop):
    reader = asyncio.run(offload_if_long(weight_of([None, text]), threading.get_ident))

    assert (reader == threading.get_ident()) == in_the_loop
