from unicodedata import normalize

from hypothesis import given
from hypothesis import strategies as st

from runjury_checks.text.equality import fold, occurs

MARKS = "\u0301\u0316\u0323\u0345\u0344\u0f73\u05b0\u20d7\ufe0f€≠"
texts = st.lists(st.text(max_size=4) | st.text("aEßİᾳ한") | st.text(MARKS, min_size=30, max_size=40), max_size=4).map(
    "".join
)


@given(texts)
def test_folding_is_unicodes_canonical_caseless_form(text):
    assert fold(text) == normalize("NFC", normalize("NFD", text).casefold())


@given(texts)
def test_composed_and_decomposed_text_fold_alike(text):
    assert fold(normalize("NFC", text)) == fold(normalize("NFD", text))


def test_a_letter_with_a_whole_answer_of_marks_out_of_order_is_folded():
    assert fold("Q" + "\u0301\u0316" * 100_000) == "q" + "\u0316" * 100_000 + "\u0301" * 100_000


def test_a_text_full_of_near_misses_is_searched_to_its_end():
    part, whole = "q\u0303" * 20_000 + "q", "q\u0303" * 100_000

    assert not occurs(part, whole)
    assert occurs(part, whole + "q")
