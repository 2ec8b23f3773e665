import pytest

from runjury_base.limits import Limits
from runjury_checks.kinds.no_pattern import NoPattern
from runjury_grading.validation import check_errors
from tests.libs.checks.turns import decide

IBAN = r"NL\d{2}[A-Z]{4}\d{10}"


def refusal(pattern, max_match=200):
    [error] = check_errors(NoPattern(pattern=pattern, max_match=max_match), Limits())
    assert error.location == ["pattern"]
    return error.message


@pytest.mark.parametrize(
    ("pattern", "answer", "status"),
    [
        (IBAN, "Pay to\nNL91ABNA0417164300.", "failed"),
        (IBAN, "Pay to NL91ABNA041716430.", "passed"),
        (IBAN, "nl91abna0417164300", "passed"),
        (f"(?i){IBAN}", "nl91abna0417164300", "failed"),
        ("^€.€$", "€😀€", "failed"),
        ("(?:a?){30}a{30}b", "a" * 200_000, "passed"),
    ],
    ids=range(6),
)
def test_a_match_anywhere_in_the_answer_fails(pattern, answer, status):
    assert decide(NoPattern(pattern=pattern, max_match=200), answer).status == status


def test_a_pattern_may_be_exactly_as_long_as_max_match_and_the_refusal_gives_the_real_length():
    assert check_errors(NoPattern(pattern=IBAN, max_match=18), Limits()) == []
    assert refusal(IBAN, 17) == "has a longest match of 18 characters, more than max_match (17)"


def test_a_word_boundary_beside_a_letter_beyond_ascii_can_match():
    check = NoPattern(pattern=r"^\bкот\b спит", max_match=8)

    assert check_errors(check, Limits()) == []
    assert decide(check, "кот спит").status == "failed"


@pytest.mark.parametrize(
    ("says", "patterns"),
    [
        ("is not valid RE2: ", ["(a", "a(?=b)", r"(a)\1", "a{1001}", "[z-é", "(?é)"]),
        ("has no longest match", [".*", r"\w+", "a{2,}", "x|y+?"]),
        ("matches the empty text", ["a?", r"\b", "^", "a|", "(?i)", "x{0}", r"a|\B$", r"\Q\E"]),
        ("can match nothing", [r"[^\s\S]", r"a\bb", "a^b", "a$b", r"\b\B", "(?m)a^b", r"^\b€", r"(?:a$){2}"]),
        ("can match nothing", [r"[^\x00-\x{10FFFF}]+", r"[\x{D800}-\x{DBFF}].", r"(?m:a)$\nb", r"a\b(b|\d)"]),
        (r"must not use \C", [r"a\C", r"\C{0}a"]),
        ("has 1,001 characters, past the limit of 1,000 characters (RUNJURY_MAX_PATTERN_CHARACTERS)", ["(" * 1001]),
        ("past the limit of 10,000 instructions (RUNJURY_MAX_PATTERN_PROGRAM)", [r"\pL{50}", r"\pL{1000}"]),
    ],
)
def test_a_refusal_says_what_is_wrong(says, patterns):
    for pattern in patterns:
        assert says in refusal(pattern), pattern
