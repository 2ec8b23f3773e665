from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from runjury_checks.patterns.matches import can_match, can_match_empty, longest_match
from runjury_checks.patterns.syntax import BadPattern, compile_once


@pytest.mark.parametrize(
    ("pattern", "longest"),
    [
        (r"NL\d{2}[A-Z]{4}\d{10}", 18),
        ("a|bcd|ef", 3),
        ("(ab?){2,3}?c", 7),
        ("€😀", 2),
        ("x{,3}", 5),
        ("x{03}", 5),
        ("x{1,03}", 7),
        ("x{9999999999}", 13),
        (r"\pL\p{Greek}{2}\P{^Lu}", 4),
        ("[[:alpha:]]{3}", 3),
        ("[+-[:alpha:]]", 2),
        ("[[:a]b]", 3),
        ("[]a][^]a]", 2),
        (r"[\]*]", 1),
        (r"\Qa*(\E{3}", 5),
        (r"a\Q\E{3}", 3),
        (r"\Qa+", 2),
        (r"\x{20AC}\x41\101\0", 4),
        (r"\1011", 2),
        ("a(?i){3}", 3),
        ("a{2}(?i){3}", 6),
        ("(?P<one>a)(?<two>b)", 2),
        (r"\b*a$+", 1),
        ("(?:a*){0}b", 1),
        ("(?:^a)+", 1),
        (r"a|b+[^\s\S]", 1),
        (r"\\C", 2),
        (r"\Q\C\E", 2),
        ("(" * 499 + "a" + ")" * 499, 1),
        (".*", None),
        (r"\w+", None),
        ("a{2,}", None),
        ("a+?", None),
        (r"(?m)(?:^a\n)+", None),
    ],
)
def test_the_longest_match_is_counted_in_characters_by_re2s_syntax(pattern, longest):
    assert longest_match(pattern) == longest


@pytest.mark.parametrize("pattern", ["(", r"a\C"])
def test_a_pattern_that_cannot_be_measured_is_refused(pattern):
    with pytest.raises(BadPattern):
        longest_match(pattern)


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        (r"(?m)a$\n^b", "a\nb"),
        (r"(?s)(?m:a$).", "a\n"),
        (r"(?i)a\bk", "a\u212a"),
        (r"é\bx", "éx"),
        (r"\Bé\B", "é"),
        (r"[^\x00-\x{10FFFE}]", "\U0010ffff"),
        (r"[\x{D800}-\x{E000}]", "\ue000"),
        (r"x^y|(?m)z|a\n^b", "a\nb"),
        (r"\x00", "\0"),
    ],
)
def test_a_pattern_that_few_texts_match_can_match(pattern, text):
    assert compile_once(pattern).search(text)
    assert can_match(pattern)


def matched_lengths(pattern, texts):
    """The length of every span that RE2 matches, with the rest of the text as its context."""
    regex = compile_once(pattern)
    return {
        end - start
        for text in texts
        for start in (0, 1)
        for end in (len(text) - 1, len(text))
        if start <= end and regex.fullmatch(text, start, end)
    }


# One character of each sort that an assertion can tell apart, and no atom below needs any other.
SHORT_TEXTS = ["".join(text) for length in range(6) for text in product("a€\n", repeat=length)]
ATOMS = ["a", "€", r"\n", ".", r"\w", r"\W", r"[^\n]", "[a€]", r"[^\s\S]", "^", "$", r"\b", r"\B", r"\A", r"\z", "(?m)"]
REPEATS = ["?", "??", "*", "+", "{0}", "{2}", "{1,2}", "{2,}"]
patterns = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=4).map("".join),
        st.builds("{}|{}".format, inner, inner),
        st.builds("(?{}:{})".format, st.sampled_from(["m", "s", "-m", "i"]), inner),
        st.builds("({}){}".format, inner, st.sampled_from(REPEATS)),
    ),
    max_leaves=6,
)


@pytest.mark.long
@settings(max_examples=200)
@given(patterns)
def test_the_analysis_agrees_with_re2_on_every_short_text(pattern):
    lengths = matched_lengths(pattern, SHORT_TEXTS)
    longest = longest_match(pattern)

    assert can_match_empty(pattern) == (0 in lengths)
    if longest is not None and longest <= 3:
        assert can_match(pattern) == bool(lengths)
        assert longest == max(lengths, default=0)
    else:
        assert can_match(pattern)
        assert longest is None or longest >= max(lengths, default=0)


# With no alternative and no optional part, all matches have one length, and RE2 can name the first of them.
FRAGMENTS = [*"a0{}[]-:()", "{2}", "{,2}", "{02}", "[:alpha:]", "(?i)", "(?:", r"\Q", r"\E", r"\pL", r"\p{Lu}"]
FRAGMENTS += [r"\x41", r"\x{20AC}", r"\01", r"\]", r"\\", r"\d", "[a]", "[!-", "[]"]


@pytest.mark.long
@settings(max_examples=500)
@given(st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=8).map("".join))
def test_odd_syntax_is_read_as_re2_reads_it(pattern):
    try:
        first_match, _ = compile_once(pattern).possiblematchrange(1000)
    except BadPattern:
        assume(False)
    assert longest_match(pattern) == len(first_match.decode())
