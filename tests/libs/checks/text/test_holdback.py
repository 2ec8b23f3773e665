import re
import sys
from itertools import pairwise
from unicodedata import category, combining, decomposition, normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runjury_base.limits import Limits
from runjury_checks.kinds.no_pattern import NoPattern
from runjury_checks.kinds.not_contains import NotContains
from runjury_checks.patterns.matches import longest_match
from runjury_checks.patterns.syntax import compiled
from runjury_checks.text.equality import fold
from runjury_checks.text.holdback import HoldBack
from runjury_grading.readers import decide_on_text
from runjury_grading.validation import check_errors

IBAN = r"NL\d{2}[A-Z]{4}\d{10}"


def no_pattern(pattern):
    return NoPattern(pattern=pattern, max_match=200)


def stream(checks, chunks):
    """What was released after each chunk and at the close, and whether a check matched."""
    hold_back = HoldBack(checks)
    return [*map(hold_back.feed, chunks), hold_back.close()], hold_back.matched


def fails(checks, text):
    return any(decision.status == "failed" for decision in decide_on_text(checks, text))


def letters_in(text):
    return sum(not (category(c).startswith("M") or "\u1161" <= c <= "\u11c2") for c in text)


def start_of_first_match(check, text):
    if isinstance(check, NoPattern):
        # Matches in other forms are placed in test_streamed_forms.py.
        found = compiled(check.pattern).search(text.encode())
        return len(text.encode()[: found.start()].decode()) if found else len(text)
    # The last place where the text can be cut without changing how it folds, with the whole first match after it.
    whole, part = fold(text), fold(check.expected)
    first = next(
        at for at in range(len(whole)) if whole.startswith(part, at) and fails([check], whole[at : at + len(part) + 1])
    )
    cuts = (at for at in range(len(text)) if fold(text[:at]) + fold(text[at:]) == whole)
    return max(at for at in cuts if len(fold(text[:at])) <= first)


def is_within_bound(check, held):
    if isinstance(check, NoPattern):
        return len(re.sub(r"\s+", " ", held)) <= longest_match(check.pattern) + 1
    return letters_in(held) <= len(fold(check.expected)) + 1


def assert_guarantees(checks, text, cuts):
    bounds = [0, *sorted(min(cut, len(text)) for cut in cuts), len(text)]
    released, matched = stream(checks, [text[start:end] for start, end in pairwise(bounds)])
    sent = "".join(released)

    assert matched == fails(checks, text)
    if matched:
        assert text.startswith(sent)
        assert len(sent) <= min(start_of_first_match(check, text) for check in checks if fails([check], text))
    else:
        assert sent == text
        for count, end in enumerate(bounds[1:], 1):
            held = text[len("".join(released[:count])) : end]
            assert any(is_within_bound(check, held) for check in checks)


ATOMS = ["a", "b", "é", "😀", " ", r"\n", ".", r"\w", r"\W", "[^a]", r"\Qa\E", "(?i)", "(?m)", "k"]
ASSERTIONS = ["^", "$", r"\b", r"\B", r"\A", r"\z"]
patterns = st.recursive(
    st.sampled_from(ATOMS + ASSERTIONS),
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=4).map("".join),
        st.builds("{}|{}".format, inner, inner),
        st.builds("(?{}:{})".format, st.sampled_from(["m", "s", "i"]), inner),
        st.builds("({}){}".format, inner, st.sampled_from(["?", "??", "{2}", "{1,3}", "{0,2}?", r"{2}\Q\E{1,2}"])),
    ),
    max_leaves=6,
)
pattern_checks = patterns.map(no_pattern).filter(lambda check: not check_errors(check, Limits()))
pattern_texts = st.text("aabAé😀 \n\u212a", max_size=14)
chunkings = st.just(range(200)) | st.lists(st.integers(0, 20), max_size=8)

ALPHABETS = [
    "ab",
    "sSßẞt",
    "fiﬁﬃİ\u0307",
    "eéq\u0301\u0316\u05b0",
    "한하\u1112\u1161\u11ab",
    "αᾳι\u0345\u0301",
    "ো\u09c7\u09be",
]


@st.composite
def texts_near_what_is_forbidden(draw):
    pieces = st.text(draw(st.sampled_from(ALPHABETS)), min_size=1, max_size=4)
    expected = draw(pieces)
    spellings = st.sampled_from([expected, expected.upper(), normalize("NFD", expected), expected[:-1], " "])
    return NotContains(expected=expected), "".join(
        draw(st.lists(pieces | spellings | st.just("\u05b0" * 33), max_size=5))
    )


@pytest.mark.long
@settings(max_examples=400)
@given(pattern_checks, pattern_texts, chunkings)
def test_a_pattern_gives_the_whole_texts_verdict_and_leaks_nothing_however_the_text_is_cut(check, text, cuts):
    assert_guarantees([check], text, cuts)


@pytest.mark.long
@settings(max_examples=400)
@given(texts_near_what_is_forbidden(), chunkings)
def test_a_forbidden_text_gives_the_whole_texts_verdict_and_leaks_nothing_however_the_text_is_cut(case, cuts):
    check, text = case
    assert_guarantees([check], text, cuts)


@given(st.lists(pattern_checks, max_size=2), texts_near_what_is_forbidden(), pattern_texts, chunkings)
def test_several_checks_together_keep_the_same_guarantees(checks, case, more, cuts):
    check, text = case
    assert_guarantees([*checks, check], text + more, cuts)


@pytest.mark.parametrize(
    ("check", "chunks", "matched"),
    [
        (no_pattern(IBAN), ["Pay NL91AB", "NA04171", "64300"], True),
        (no_pattern(r"cat\b"), ["cat", "s"], False),
        (no_pattern(r"\bcat"), ["bob", "cat"], False),
        (no_pattern(r"\Bcat"), ["bob", "cat"], True),
        (no_pattern("^cat"), ["é", "cat"], False),
        (no_pattern("(?m)^cat$"), ["é\n", "cat", "\n"], True),
        (no_pattern("cat$"), ["cat", "", "\n"], False),
        (no_pattern("x{,3}"), ["x{", ",3}"], True),
        (NotContains(expected="straße"), ["STRAS", "SE"], True),
        (NotContains(expected="office"), ["o", "ﬃ", "ce"], True),
        (NotContains(expected="café"), ["cafe", "\u0301"], True),
        (NotContains(expected="cafe"), ["cafe", "\u0301"], False),
        (NotContains(expected="iraq"), ["iraq", "\u0303"], False),
        (NotContains(expected="한"), ["\u1112", "\u1161", "\u11ab"], True),
        (NotContains(expected="하"), ["하", "\u11ab"], False),
        (NotContains(expected="aab"), ["a", "a", "a", "b"], True),
    ],
)
def test_a_match_is_judged_by_what_stands_around_it_in_other_chunks(check, chunks, matched):
    assert stream([check], chunks)[1] == matched == fails([check], "".join(chunks))


def test_text_that_cannot_begin_a_match_is_released_at_once():
    assert stream([no_pattern(IBAN)], ["Pay ", "to NL9", "1 now"]) == (["Pay ", "to ", "NL91 no", "w"], False)
    assert stream([NotContains(expected="secret")], ["No sec", "ond"]) == (["No ", "secon", "d"], False)
    assert stream([], ["Any", "thing"]) == (["Any", "thing", ""], False)


def test_nothing_is_released_after_a_match():
    assert stream([no_pattern("cat")], ["A ", "cat sat", " on the mat"]) == (["A ", "", "", ""], True)


@pytest.mark.long
def test_a_letter_is_held_until_the_last_of_a_long_run_of_marks_has_shown_what_it_is():
    released, matched = stream([NotContains(expected="á")], ["a", *"\u05b0" * 100_000, "\u0301"])

    assert matched
    assert not any(released)


@pytest.mark.long
def test_a_long_forbidden_text_is_followed_through_near_misses_one_character_at_a_time():
    released, matched = stream([NotContains(expected="a" * 20_000 + "b")], "a" * 50_000 + "b")

    assert matched
    assert "".join(released) == "a" * 30_000


@pytest.mark.long
def test_every_character_that_can_change_the_one_before_it_is_waited_for():
    characters = [chr(code) for code in range(sys.maxunicode + 1)]
    pairs = (parts for parts in map(str.split, map(decomposition, characters)) if len(parts) == 2)
    joined = [chr(int(first, 16)) + chr(int(second, 16)) for first, second in pairs if not first.startswith("<")]
    joined += [f"a{character}" for character in characters if combining(normalize("NFD", character)[0])]

    for text in joined:
        assert_guarantees([NotContains(expected=text)], text, [1])
        assert_guarantees([NotContains(expected=text[0])], text, [1])
