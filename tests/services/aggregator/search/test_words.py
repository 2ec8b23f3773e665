"""The keys of the index and the reading of the text agree on what a word is."""

import random

import pytest

from runjury_aggregator.search.passages import CHARACTERS, passage_of
from runjury_aggregator.search.words import keys_of_search, keys_of_turn, terms_of

PIECES = [*"aAbé ß  .'_-1\u0661\u0301\u00ad\u200b東京都ガｶﾞ한ไม้हिं½™😀\n", "\u0130", "ﷺ", "lamp"]


def marked(passage):
    return [passage.text[start:end] for start, end in passage.marks]


@pytest.mark.parametrize("seed", range(4))
def test_a_turn_has_the_keys_of_every_search_that_its_text_satisfies(seed):
    chance = random.Random(seed)
    hits = 0
    for _ in range(400):
        text = "".join(chance.choices(PIECES, k=chance.randrange(1, 30)))
        start = chance.randrange(len(text))
        keys = keys_of_turn("org", "support", None, text)
        for terms in (terms_of(text), terms_of(text[start : start + 4])):
            if terms and (passage := passage_of(terms, None, text)):
                hits += 1
                wanted = keys_of_search("org", "support", terms)
                assert set(wanted.indexed) <= set(keys.indexed), (text, terms)
                assert wanted.common & keys.common == wanted.common
                assert all(0 <= start < end <= len(passage.text) for start, end in passage.marks)
            else:
                assert not terms or terms != terms_of(text), text
    assert hits > 400


def test_the_keys_are_those_that_are_stored():
    """If this fails, stored turns can no longer be found. Add a migration that works their keys out again."""
    keys = keys_of_turn("org", "support", "About the Café", "東京")
    assert keys.common == 1 | 1 << 55
    assert sorted(keys.indexed) == [
        35828148,
        1457560812,
        3093674854,
        3818079465,
        3864222993,
    ]


def test_the_passage_is_where_most_of_the_words_are_and_marks_them_as_they_were_written():
    answer = f"A lamp. {'Große Dinge. ' * 40}Die LAMP steht in der Straße. {'Mehr. ' * 40}"

    passage = passage_of(terms_of("strasse lamp"), "Which lamp?", answer)

    assert (passage.of, marked(passage)) == ("answer", ["LAMP", "Straße"])
    assert passage.text[0] == passage.text[-1] == "…"
    assert len(passage.text) <= CHARACTERS + 2
    assert passage.text[1:-1] in answer
