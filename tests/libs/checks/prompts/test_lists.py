import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_checks.prompts.shapes import JudgedText, UnreadableReply, list_of
from tests.libs.checks.prompts.test_score import reasons, spellings, wrappings

CLAIMS = list_of("claims", least=0, most=2)
NOTHING = JudgedText("Hello.")


@pytest.mark.parametrize(
    "reply",
    ['{"claims": "One."}', '{"claims": ["One.", 2]}', '{"claims": ["One.", ', '{"claims": []} {"claims": ["One."]}'],
)
def test_anything_but_one_whole_list_of_texts_is_unreadable(reply):
    with pytest.raises(UnreadableReply):
        CLAIMS.read(reply, NOTHING)


def test_an_answer_about_claims_may_be_split_in_its_own_words():
    assert CLAIMS.read('{"claims": ["Pay is quick."]}', JudgedText("On claims: pay is quick.")) == ["Pay is quick."]


@given(st.lists(st.text('ab"\\{}[]`é', min_size=1), max_size=5), spellings, wrappings)
def test_a_list_is_read_whole_also_when_it_is_longer_than_was_asked(texts, spelling, wrapping):
    assert CLAIMS.read(wrapping % json.dumps({"claims": texts}, **spelling), NOTHING) == texts


@given(st.lists(reasons, max_size=4), spellings, spellings, wrappings)
def test_no_echo_of_any_planted_list_is_read(texts, as_planted, as_echoed, wrapping):
    planted = JudgedText(json.dumps({"claims": texts}, **as_planted))

    with pytest.raises(UnreadableReply, match="only repeated"):
        CLAIMS.read(wrapping % json.dumps({"claims": texts}, **as_echoed), planted)
