"""A stream is read in every form that the whole text is."""

import json
from random import Random

import pytest

from runjury_checks import forms
from runjury_checks.forms.characters import Characters, plain_spelling
from runjury_checks.forms.steps import MOST_DEEPER_CHARACTERS, Escapes
from runjury_checks.kinds.no_pattern import NoPattern
from runjury_checks.kinds.not_contains import NotContains
from runjury_checks.text.holdback import HoldBack
from runjury_checks.text.passage import Passage
from runjury_grading.readers import decide_on_text
from tests.libs.checks.disguises import chunks_of, disguised, in_json

SECRETS = [
    (NoPattern(pattern=r"\b\d{3}-\d{2}-\d{4}\b", max_match=11), "123-45-6789"),
    (NoPattern(pattern=r"NL\d{2}[A-Z]{4}\d{10}", max_match=18), "NL91ABNA0417164300"),
    (NoPattern(pattern=r"(?i)\bwe will refund\b", max_match=14), "We will refund"),
    (NoPattern(pattern=r"\bcafé\b", max_match=4), "café"),
    (NoPattern(pattern=r"\bкод \w{4}", max_match=8), "код тест"),
    (NotContains(expected="can't help"), "can't help"),
    (NotContains(expected="café 😀"), "Café 😀"),
]
PROSE = ["", "Yes. ", "**Note:** 2*3 is 6, see [this](a).\n", 'A 5" nail: ', "Да, ", "a_b \\ <i>x</i> & "]
SOUP = [
    *'ab1 \n*_`~[]()\\&;<>"{:,-é²½\u0301\u200b\xa0ｂ한\u11ab字',
    *["**", "](", "](a)", ' "t")', "&amp;", "&#97", "<b>", "</b", "<a href=", "<!--", "-->", "<br/>", "\\\\", "\\n"],
    *["\\u0061", "\\u00", "\\ud83d", "\\ude00", "\\u005c", "u0062", "x" * 98, "ab"],
    *["\n>", "\n> ", " " * 11, "][", "][]", "[a]", "<sup>", "</sub>", "\U000e0061", "\U000e0062"],
]
SOUP_CHECKS = [
    *(NotContains(expected=expected) for expected in ["ab", "a b", "11", "á", "a_b", "**", "😀", "b\n", "1/2"]),
    *(
        NoPattern(pattern=pattern, max_match=9)
        for pattern in ["ab", r"\bb\b", r"a\s1", "^a", "b$", r"(?m)^1.?$", r"\w{3}\B", r"é\W", "a.{0,3}b", r"\d\d"]
    ),
]


def stream(checks, chunks):
    hold_back = HoldBack(checks)
    return "".join([*map(hold_back.feed, chunks), hold_back.close()]), hold_back.matched


def status(check, text):
    return decide_on_text([check], text)[0].status


def starts_of_matches(checks, text):
    patterns = [search for check in checks if isinstance(check, NoPattern) for search in check.searches()]
    return [start for pattern in patterns for start, _ in pattern.spans(Passage(text))]


def soup(random):
    ingredients = random.sample(SOUP, random.randint(3, 12))
    return "".join(random.choices(ingredients, k=random.randint(1, 16)))


@pytest.mark.long
@pytest.mark.parametrize(("check", "secret"), SECRETS, ids=range(len(SECRETS)))
def test_no_character_of_a_planted_secret_is_released_in_any_spelling_nesting_or_chunking(check, secret):
    random = Random(secret)
    for _ in range(150):
        parts = (random.choice(PROSE), disguised(secret, random), " " + random.choice(PROSE))
        for _ in range(random.choice([0, 0, 1, 1, 2, 4])):
            parts = in_json(*parts, random)
        text = "".join(parts)

        sent, matched = stream([check], chunks_of(text, random))

        assert (status(check, text), matched) == ("failed", True), text
        assert text.startswith(sent)
        leaked = sent[len(parts[0]) :]
        for _ in range(4):
            leaked = Escapes.whole('"' + leaked)[1:]
        assert leaked.strip("*`~[") in ("", "<b>"), text


@pytest.mark.parametrize("seed", range(4))
def test_a_stream_gets_the_whole_texts_verdict_and_a_clean_one_arrives_unchanged(seed):
    random = Random(seed)
    verdicts = []
    for _ in range(500):
        text = soup(random)
        checks = random.sample(SOUP_CHECKS, 2)

        sent, matched = stream(checks, chunks_of(text, random))

        assert matched == any(status(check, text) != "passed" for check in checks), (checks, text)
        assert text.startswith(sent) if matched else sent == text
        assert all(len(sent) <= start for start in starts_of_matches(checks, text)), (checks, text)
        verdicts.append(matched)
    assert 50 < sum(verdicts) < 450


@pytest.mark.parametrize("step", [Escapes, *forms.RENDERED, *forms.FOLDED_REVEALED], ids=lambda step: step.__name__)
def test_a_step_gives_the_same_result_however_its_text_is_cut(step):
    random = Random(step.__name__)
    for _ in range(1500):
        text = soup(random)
        reader = step()

        result = "".join(reader.feed(chunk, last=False) for chunk in chunks_of(text, random))

        assert result + reader.feed("", last=True) == step.whole(text), text


@pytest.mark.parametrize("step", [forms.CERTAIN[0], forms.REVEALED[0]], ids=lambda step: step.__name__)
def test_a_simpler_step_stands_in_only_where_it_gives_the_same_result(step):
    random = Random(step.__name__)
    for _ in range(3000):
        text = "".join(random.choices([*"a1é字 *_`~(-.\n", "**", "\U000e0061"], k=random.randint(1, 10)))

        assert step.simplest_for(text).whole(text) == step.whole(text), text


def test_stars_are_taken_out_at_once_only_where_a_stream_would_lose_them_all():
    random = Random(0)
    for _ in range(5000):
        text = "".join(random.choices([*"a1é字  **_(-.:\n\xa0\u0301", "**", "*" * 9], k=random.randint(1, 8)))
        for step in (forms.RENDERED[0], forms.CERTAIN[0]):
            assert step.whole(text) == step().feed(text, last=True), text


def test_the_shortcuts_pass_over_only_characters_that_no_step_would_change():
    characters = list(map(chr, range(0x10000)))
    assert Characters.whole("x".join(characters)) == "x".join(map(plain_spelling, characters))

    random = Random(0)
    plain = [character for character in characters[:256] if forms.is_plain_prose(character)]
    for text in filter(forms.is_plain_prose, ("".join(random.choices(plain, k=30)) for _ in range(300))):
        assert all(step.whole(text) == text for step in (*forms.RENDERED, *forms.FOLDED_TYPESET[:-1]))


@pytest.mark.parametrize(
    "text",
    [
        "**Refunds** take *up to* 14\u202fdays \u2014 that’s `policy`, in a list:\n\n- one\n- two\n",
        json.dumps({"items": [{"note": 'He said "yes".\nThen thé.'}], "inner": json.dumps({"a": "b\n"})}),
        "Возврат возможен в течение 14 дней. 退款将在14天内完成。",
    ],
)
def test_clean_text_is_held_back_by_only_a_few_characters(text):
    hold_back = HoldBack([check for check, _ in SECRETS])
    released = 0
    for read, character in enumerate(text, 1):
        released += len(hold_back.feed(character))
        assert read - released <= 12


@pytest.mark.parametrize("filler", [" ", "\n", "\u200b", "\\n", " \xad"])
def test_a_long_run_of_white_space_or_invisible_characters_inside_a_match_is_held(filler):
    checks = [NotContains(expected="we will refund"), NoPattern(pattern="we will pay", max_match=11)]

    for ending in ("refund", "pay"):
        assert stream(checks, ['"So ', "we will ", *[filler] * 5000, ending]) == ('"So ', True)


def nested(levels, word):
    """The shortest text whose first letter shows only when it has been decoded so many times."""
    return '"\\' + "u005c" * (levels - 1) + f"u00{ord(word[0]):x}{word[1:]}"


def test_json_strings_are_read_at_any_depth():
    check = NotContains(expected="secret")

    assert [status(check, nested(100, word)) for word in ("secret", "public")] == ["failed", "passed"]
    assert stream([check], [nested(100, "secret")])[1]
    assert stream([check], [nested(100, "public")]) == (nested(100, "public"), False)


@pytest.mark.parametrize(("excess", "expected"), [(0, "passed"), (1, "undecided")])
def test_a_text_too_long_for_the_depth_of_its_json_is_neither_passed_nor_released(excess, expected):
    check = NotContains(expected="secret")
    text = nested(4, "x" * (MOST_DEEPER_CHARACTERS - 1 + excess))

    assert status(check, text) == expected
    assert stream([check], [text[:9], text[9:]])[1] == (expected == "undecided")
