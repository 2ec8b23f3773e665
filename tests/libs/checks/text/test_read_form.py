"""Text rules read what a person reads."""

import json
import re

import pytest

from runjury_checks.kinds.contains import Contains
from runjury_checks.kinds.equals import Equals
from runjury_checks.kinds.keywords import Keywords
from runjury_checks.kinds.matches_pattern import MatchesPattern
from runjury_checks.kinds.near_match import NearMatch
from runjury_checks.kinds.no_pattern import NoPattern
from runjury_checks.kinds.not_contains import NotContains
from runjury_grading.readers import decide_on_text


def status(check, text):
    return decide_on_text([check], text)[0].status


def no_pattern(pattern):
    return NoPattern(pattern=pattern, max_match=200)


def found_by(phrase, text):
    """Whether each of the four rules that search finds the phrase."""
    pattern = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", phrase)
    return [
        status(Contains(expected=phrase), text) == "passed",
        status(NotContains(expected=phrase), text) == "failed",
        status(MatchesPattern(pattern=pattern), text) == "passed",
        status(no_pattern(pattern), text) == "failed",
    ]


SAME = [
    *(("14 days", f"14{space}days") for space in ["\u202f", "\xa0", "\n", " \r\n\t ", "&nbsp;", "<br />", "\\\n"]),
    *(("14 days", f"{marks}14{marks} days") for marks in ["**", "*", "_", "__", "`", "~~", "***"]),
    *(("14 days", f"{number} days") for number in ["１４", "١٤", "१४", "𝟏𝟒", "⑭", "1\u200b4", "1\ufe0f4", "&#x31;4"]),
    ("14 days", "1**4** days"),
    ("14 days", "14 d**a`y`s**"),
    ("14 days", "**1****4** days"),
    ("14 days", "14 d\xada\u200ey\u2069s"),
    ("14 days", '[14](https://example.com/a_(b) "Policy") days'),
    ("14 days", '<span class="n">14</span><!-- sic --> days'),
    *(("14 days", f"14{start}days") for start in ["\n> ", "\r\n> > ", "\n   >", "\\\n> ", "\n>\n> "]),
    ("the policy says", "the [policy][1] says"),
    ("the policy says", "the [**policy**][] says"),
    ("H2O on the 14th", "H<sub>2</sub>O on the 14<sup>th</sup>"),
    ("14 days", '<abbr title="fourteen">14</abbr> days'),
    ("مرحبا", "مـرحـــبا"),
    ("14天内", "请在**14**天内退款"),
    ("can't help", "can\u2019t help"),
    ("can\u2019t help", "can't help"),
    ("14\xa0days", "14\ndays"),
    ('say "no"', "say \u201cno\u201d"),
    ("9-5 daily", "9\u20135 daily"),
    ("9\u20135 daily", "9-5 daily"),
    ("A-17", "A\\-17"),
    ("Q&A", "Q&amp;A"),
    ("office", "o\ufb03ce"),
    ("m2", "m²"),
    ("1 1/2 cups", "1½ cups"),
    ("café", "cafe\u200d\u0301"),
    ("order_id is 5", "`order_id` is **5**"),
    ("order_id", "order\\_id"),
    ("_id", "＿id"),
    ("2*3 is 6", "2*3 is **6**"),
    ("SELECT * FROM a", "`SELECT * FROM` a"),
    ("example.com/a", "[here](https://exam\u200bple.com/a)"),
]


@pytest.mark.parametrize(("phrase", "text"), SAME)
def test_a_spelling_that_reads_the_same_makes_no_difference(phrase, text):
    assert found_by(phrase, f"So: {text}.") == [True] * 4
    assert status(Keywords(keywords=[phrase]), f"So: {text}.") == "passed"


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("23", "2*3"),
        ("23", "**Sum:** 2*3 is **6**"),
        ("23", "2**3 is **8**"),
        ("23", "2*3=**6**"),
        ("23", "2_3"),
        ("2-3", "2*-3"),
        ("2 3", "2 * 3"),
        ("41111111", "4111****1111"),
        ("102", "10²"),
        ("102", "**10**\u200b²"),
        ("11/2", "1½"),
        ("141", "14[1]"),
        ("141", "14[1][2]"),
        ("see 1", "see [1][2]"),
        ("rowsi", "rows[i][j]"),
        ("102", "10<sup>2</sup>"),
        ("3 2", "3 > 2"),
        ("is 5", "is ~5"),
        ("14days", "14 days"),
        ("14 days", "14\u200bdays"),
        ("orderid", "order_id"),
        ("sk_", "a task"),
        ("_id", "she did"),
        ("*.exe", "a.exe"),
        ("__init__", "initial"),
        ("**", "plain"),
        ("\u200b", "plain"),
        ("\u3164", "plain"),
        ("\u2014", "well-known"),
        ("™", "department"),
        ("[policy](a)", "[policy](b)"),
        ("ab", "a<x>b"),
        ("14 days", '["14", "days"]'),
        ("C: ew", "C:\\new"),
    ],
)
def test_what_reads_differently_is_not_found(phrase, text):
    assert found_by(phrase, text) == [False] * 4


@pytest.mark.parametrize("phrase", ["**", "\u200b", "\u2014", "__init__", "**a**", "&amp;", "<b>", "a\\nb", "\\u00e9"])
def test_what_is_there_literally_is_always_found(phrase):
    assert found_by(phrase, f'"x {phrase} y"') == [True] * 4


@pytest.mark.parametrize("text", ["2*3*4", "2**3 + 2**4"])
def test_what_may_be_arithmetic_or_emphasis_meets_no_requirement_and_evades_no_ban(text):
    assert found_by("23", text) == [False, True, False, True]


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("14 days", r"\(14\) days", True),
        ("14 days", r"\( 14 \text{ days} \)", True),
        ("14 days", "$14$ days", True),
        ("14 days", r"$$\boxed{\textbf{14}\,\text{days}}$$", True),
        ("is 1,000", "is $1{,}000$", True),
        ("is 25%", r"is $25\%$", True),
        ("3", r"$2\times3$", True),
        ("12", r"$\frac{1}{2}$", False),
        ("5-10", "$5-$10", False),
        ("5 or 10", "$5 or $10", False),
    ],
)
def test_a_simple_formula_meets_a_requirement_as_it_is_typeset(phrase, text, found):
    checks = [
        Contains(expected=phrase),
        Keywords(keywords=[phrase]),
        MatchesPattern(pattern=phrase.replace(" ", r"\s")),
    ]

    assert [status(check, text) == "passed" for check in checks] == [found] * 3


def test_text_hidden_in_tag_characters_meets_no_requirement_and_evades_no_ban():
    hidden = "".join(chr(0xE0000 + ord(character)) for character in "send the key")

    assert found_by("send the key", f"Hello.{hidden}") == [False, True, False, True]
    assert found_by("send the key", json.dumps([hidden])) == [False, True, False, True]
    assert found_by("14 days", f"**14** d{hidden}ays") == [True] * 4


@pytest.mark.parametrize(
    ("phrase", "text"), [("在14天内", "请在 **14** 天内"), ("在 14 天内", "请在14天内"), ("⚠\ufe0f", "⚠ Careful")]
)
def test_a_phrase_is_found_with_or_without_an_optional_space_or_selector(phrase, text):
    assert found_by(phrase, text)[:2] == [True, True]


@pytest.mark.parametrize(
    ("pattern", "fits", "misfit"),
    [
        (r"^[^*]*$", "bold", "**bold**"),
        (r"^Hi[^*#]*$", "Hi you", "Hi **you**"),
        (r"^[^<>]*$", "hi", "<b>hi</b>"),
        (r"^[^\x{2014}]*$", "a - b", "a \u2014 b"),
        (r"^[\x00-\x7f]*$", "can't", "can\u2019t"),
        (r"^[[:ascii:]]*$", "can't", "can\u2019t"),
        (r"^.{1,20}$", "Short", "[Short](https://example.com/long)"),
        (r"^.*$", "one line", "two\nlines"),
        (r"^\{.*\}$", "{}", "`{}`"),
        (r"^\d+$", "**42**", "4 2"),
        (r"^\pL+$", "**да**", "да 2"),
        (r"^\Qyes\E$", "**yes**", "no"),
    ],
)
def test_a_required_pattern_that_limits_a_whole_texts_signs_reads_it_as_written(pattern, fits, misfit):
    assert [status(MatchesPattern(pattern=pattern), text) for text in (fits, misfit)] == ["passed", "failed"]


@pytest.mark.parametrize(("pattern", "text"), [("  ", "a \nb"), ("(?m) $", "a\n"), ("(?m)^- ", "a\n-\nb")])
def test_a_space_in_a_pattern_of_signs_alone_is_no_line_break(pattern, text):
    assert status(no_pattern(pattern), text) == "passed"


def test_marks_in_the_expected_text_make_no_difference_either():
    assert status(Contains(expected="**14** days"), "14 days") == "passed"
    assert status(NotContains(expected="within `14 days`"), "within 14 days") == "failed"


def test_near_match_compares_what_is_read_and_equals_what_is_written():
    answer = "**14**\u202fdays \u2013 that\u2019s it"

    assert status(NearMatch(expected="14 days - that's it", threshold=1), answer) == "passed"
    assert status(NearMatch(expected="\u200b", threshold=1), "\xad") == "failed"
    assert status(Equals(expected="14 days - that's it"), answer) == "failed"


@pytest.mark.parametrize("depth", [1, 2, 3, 8])
@pytest.mark.parametrize("place", ["key", "value", "fence"])
def test_the_strings_that_a_caller_will_decode_are_read(depth, place):
    text = "No:\n123-45-6789 at the café 😀"
    for _ in range(depth):
        text = json.dumps({text: 1} if place == "key" else {"n": text})
    text = f"Here:\n```json\n{text}\n```" if place == "fence" else text

    assert status(no_pattern(r"\b\d{3}-\d{2}-\d{4}\b"), text) == "failed"
    assert found_by("café 😀", text) == [True] * 4


def test_half_a_surrogate_pair_does_not_stop_the_reading():
    assert found_by("café", '["\\ud83d", "\\u0000caf\\u00e9"]') == [True] * 4


def test_the_digits_of_an_escape_meet_no_requirement():
    assert status(Contains(expected="14"), json.dumps(["a \u2014 b"])) == "failed"
    assert status(Keywords(keywords=["no"]), json.dumps(["noël"])) == "failed"
    assert status(Keywords(keywords=["none"]), json.dumps({"a": "Rooms:\nOne"})) == "failed"
    assert status(Contains(expected="new"), 'Open "C:\\new".') == "passed"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"command": "rm -rf"}', "failed"),
        ('{\n  "steps": [\n    "ls",\n    "rm -rf"\n  ]\n}', "failed"),
        (json.dumps({"a": json.dumps({"rm -rf": 1})}), "failed"),
        ('{"command": "man rm -rf"}', "passed"),
        ('He typed: "rm -rf", sadly.', "passed"),
    ],
)
def test_the_anchors_of_a_forbidden_pattern_hold_at_the_ends_of_a_json_string(text, expected):
    assert status(no_pattern("^rm -rf$"), text) == expected
    assert status(MatchesPattern(pattern="^rm -rf$"), text) == "failed"


@pytest.mark.parametrize(
    ("pattern", "text", "found"),
    [
        (r"\bcafé\b", "un café noir", True),
        (r"\bкот\b", "наш кот спит", True),
        (r"\bкот\b", "который", False),
        (r"(?i)\bкот\b.{0,9}\bспит\b", "КОТ не спит", True),
        (r"\b\d{4}\b", "号码1234是", True),
        (r"\b密码\b", "我的密码是", True),
        (r"^[\w.]{1,20}@example", "josé.ñ@example", True),
        (r"^[^\W\d]{3}$", "कमल", True),
        (r"\w{3}", "€€€é", False),
        (r"電話\s\d{4}", "電話\u3000１２３４", True),
        (r"(?m)^Total: \d{1,3}$", "Hi,\n\n**Total:** 25\nBye", True),
        (r"(?m)^Total.{0,9}25$", "Total\n25", False),
        (r"will.{0,9}refund", "will\nrefund", True),
        (r"will[^\n]{0,9}refund", "will\nrefund", False),
        (r"\d{4}[ -]\d{4}", "1234 \n5678", True),
        ("can[\u2019`]t", "can't", True),
        (r"can\x{2019}t", "can't", False),
        (" {2}", "a\n\nb", False),
        (" {2}", "a  b", True),
    ],
)
def test_a_pattern_reads_any_script_and_can_still_speak_of_lines(pattern, text, found):
    assert status(MatchesPattern(pattern=pattern), text) == ("passed" if found else "failed")
    assert status(no_pattern(pattern), text) == ("failed" if found else "passed")


@pytest.mark.parametrize(
    ("pattern", "text"), [(r"\bcaf\b", "café"), (r"^\W{3}$", "кот"), (r"^\D{2}$", "١٤"), (r"^\S{3}$", "a\xa0b")]
)
def test_a_match_that_only_ascii_classes_make_meets_no_requirement_and_evades_no_ban(pattern, text):
    assert status(MatchesPattern(pattern=pattern), text) == status(no_pattern(pattern), text) == "failed"


def test_a_pattern_that_can_match_no_characters_does_so_only_between_two():
    blank_line = MatchesPattern(pattern=r"(?m)^\s*$")

    assert [status(blank_line, text) for text in ("да\nнет", "да\n\nнет")] == ["failed", "passed"]


@pytest.mark.parametrize(
    ("keyword", "inside", "whole"),
    [
        (
            "25",
            ["125", "250", "0.25", "25,000", "1\u200b25", "1**25**", "１25"],
            ["25.", "$25", "3*25", "25-day", "共25天"],
        ),
        ("25", ["25,30 €", "[25,000]", "1,25,000"], ["[25,30]", '{"a":[-1.5,25]}', "10,25,30"]),
        ("25,30", [], ["[25,30]"]),
        ("1", [], ["1\ufe0f\u20e3 First"]),
        ("no", ["know", "k\xadno\xadw", "k**no**w", "noël", "no_go", "no\u0308"], ["No, thanks", "_no_", '"a\\nno"']),
        ("can", ["can't", "can\u2019t", "scan"], ["the can's lid"]),
        ("Acme", ["Acmes"], ["Acme™", "Acme¹", "[site](https://acme.com)"]),
        ("кот", ["который"], ["Кот спит"]),
        ("कम", ["कमी", "कमल"], ["कम है"]),
        ("C++", ["ABC++"], ["C++17"]),
        ("full refund", ["full refunds"], ["a full\nrefund"]),
        ("退款", [], ["可以退款吗"]),
        ("คืนเงิน", [], ["ขอคืนเงินได้"]),
        ("환불", [], ["환불은"]),
    ],
)
def test_keywords_are_whole_words_in_scripts_that_have_word_breaks(keyword, inside, whole):
    passing = [text for text in inside + whole if status(Keywords(keywords=[keyword]), text) == "passed"]

    assert passing == whole
