import pytest

from runjury_checks.kinds.contains import Contains
from runjury_checks.kinds.not_contains import NotContains
from tests.libs.checks.turns import decide


@pytest.mark.parametrize(
    ("expected", "answer", "found"),
    [
        ("14 days", "Within 14 DAYS.", True),
        ("14 days", "Within 14  days.", True),
        ("a.c", "abc", False),
        ("STRASSE", "Hauptstraße 1", True),
        ("ΟΔΟΣ", "η οδοσ", True),
        ("caf\u00e9", "CAFE\u0301", True),
        ("cafe\u0301", "CAF\u00c9", True),
        ("cafe", "caf\u00e9", False),
        ("cafe", "cafe\u0301", False),
        ("caf\u00e9", "cafe", False),
        ("\u1eb9", "\u1eb9\u0301", False),
        ("iraq", "iraq\u0303", False),
        ("iraq", "iraq\u0303 or Iraq", True),
        ("하", "한", False),
        ("❤", "❤\ufe0f", True),
    ],
)
def test_contains_and_not_contains_ignore_case_but_not_accents(expected, answer, found):
    assert decide(Contains(expected=expected), answer).status == ("passed" if found else "failed")
    assert decide(NotContains(expected=expected), answer).status == ("failed" if found else "passed")
