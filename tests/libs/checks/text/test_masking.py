"""A masked stream is the masked whole, has no character of a match, and is JSON if the text was."""

import json
import re
from random import Random
from unittest.mock import Mock

import pytest

from runjury_checks.forms.steps import MOST_DEEPER_CHARACTERS
from runjury_checks.kinds.no_pattern import NoPattern
from runjury_checks.kinds.no_sensitive_data import NoSensitiveData
from runjury_checks.kinds.not_contains import NotContains
from runjury_checks.text.masking import MaskedStream, by_search, edited, edits_to
from runjury_grading.readers import decide_on_text
from tests.libs.checks.disguises import INVISIBLE, chunks_of, disguised, in_json
from tests.libs.checks.made_up import CARD, EMAIL, IBAN, KEYS, SSN, private_key
from tests.libs.checks.text.test_streamed_forms import PROSE, SECRETS, SOUP_CHECKS, soup

PII = NoSensitiveData(types=["card", "iban", "email", "secret", "us_ssn", "phone", "nl_bsn", "ip"], allow=["a@b.co"])
VALUES = [CARD, "378282246310005", IBAN, EMAIL, SSN, "+31 6 12345678", "203.0.113.7", KEYS["AWS"], KEYS["xAI"]]
MARKS = re.compile(rf"[*`~\[{INVISIBLE}]|</?b>|\]\(https://example.com/a_\(b\)\)")
HIDDEN = [*SECRETS, *((PII, value) for value in VALUES)]
PIECES = [
    *VALUES,
    *[KEYS["web token"], private_key(size=60), "a@b.co", "x://u:pw@h", "4111", "1111", "111222333", "NL91", "ann"],
    *["SSN ", "order number ", "Phone: ", "@", ".com", "-----", "é", "字", "a" * 70, "**", "\u200b", "\\n", "\\u0031"],
    *["%40", "%3D", "IBAN", "12 34 5 ", "card ", '\\"'],
    *' \n-.,:"{}[]1_+(',
    *[" ", " ", '{"a": ', '"b": "', '", '],
]


def pattern(text, name="x"):
    return NoPattern(name=name, pattern=text, max_match=50)


def masked(text, *checks):
    return edited(text, edits_to(text, by_search(checks))[0])


def streamed(chunks, *checks):
    stream = MaskedStream(by_search(checks))
    return "".join([*map(stream.feed, chunks), stream.close()])


def fails(text, *checks):
    return any(decision.status == "failed" for decision in decide_on_text(checks, text))


@pytest.mark.long
@pytest.mark.parametrize("seed", range(3))
def test_no_character_of_a_match_is_sent_however_it_is_spelled_and_cut(seed):
    random = Random(seed)
    for _ in range(250):
        check, value = random.choice(HIDDEN)
        before, secret, after = random.choice(PROSE), disguised(value, random), " " + random.choice(PROSE)
        if is_json := random.random() < 0.4:
            before, secret, after = in_json(before, secret, after, random)
        text = before + secret + after
        edits, _ = edits_to(text, by_search([check]))
        sent = streamed(chunks_of(text, random), check)

        assert sent == edited(text, edits) != text
        assert sent.startswith(before), text
        assert sent.endswith(after), text
        # What is left of the spelling is only the marks around its first or last characters.
        left = edited(secret, [(start, end, "") for start, end, _ in edits], len(before))
        left = json.loads(f'"{left}"') if is_json else left
        assert not MARKS.sub("", left), (text, left)
        if is_json:
            json.loads(sent.removeprefix("```json").removesuffix("```"))


@pytest.mark.parametrize("seed", range(3))
def test_a_stream_of_any_text_is_the_masked_whole_and_only_a_failing_text_changes(seed):
    random = Random(seed)
    for _ in range(350):
        checks = random.sample(SOUP_CHECKS, random.randint(1, 3))
        text = random.choice(["", '"', '{"a":']) + soup(random)
        whole = masked(text, *checks)

        assert streamed(chunks_of(text, random), *checks) == whole, (text, checks)
        assert (whole != text) == fails(text, *checks), (text, checks)


@pytest.mark.parametrize("seed", range(3))
def test_the_same_holds_for_sensitive_data_among_its_look_alikes(seed):
    random = Random(seed)
    for _ in range(120):
        text = "".join(random.choices(PIECES, k=random.randint(1, 10)))
        whole = masked(text, PII)

        assert streamed(chunks_of(text, random), PII) == whole, text
        assert (whole != text) == fails(text, PII), text


def any_json(random, depth=0):
    sort = random.randrange(4 if depth > 2 else 6)
    if sort == 0:
        return random.choice([True, None, 12, -4111111111111111, 1.5e22, 120034, 4111111111111111])
    if sort < 4:
        return "".join(random.choices(["ab", "12", "\n", '"', "é", "😀", "\\", " ", EMAIL], k=random.randint(0, 4)))
    members = [any_json(random, depth + 1) for _ in range(random.randint(0, 3))]
    return members if sort == 4 else {str(any_json(random, 3)): member for member in members}


@pytest.mark.long
def test_json_stays_valid_wherever_a_match_begins_and_ends():
    random = Random(0)
    patterns = [r"\d\d", "ab.{0,12}12", "^ab$", "n", "ru", r"\\", "u00", r"2.{1,6}", r".{1,4}a", r"e\+", "[{]..b"]
    checks = [PII, NotContains(expected="null"), *map(pattern, patterns)]
    for _ in range(500):
        text = json.dumps([any_json(random)], indent=random.choice([None, 1]), ensure_ascii=random.random() < 0.5)
        some = random.sample(checks, 2)
        whole = masked(text, *some)

        assert isinstance(json.loads(whole), list), (text, some)
        assert streamed(chunks_of(text, random), *some) == whole, (text, some)


@pytest.mark.long
def test_json_inside_strings_stays_valid_too():
    random = Random(1)
    checks = [PII, *map(pattern, [r"\d\d", "ab.{0,12}12", "ul", "ru", r"2.{1,6}", r".{1,4}a"])]
    for _ in range(200):
        depth = random.randint(1, 3)
        text = json.dumps([any_json(random, 1), 4111111111111111], indent=random.choice([None, 1]))
        for _ in range(depth):
            text = json.dumps([text])
        check = random.choice(checks)
        whole = masked(text, check)

        assert streamed(chunks_of(text, random), check) == whole, (text, check)
        for _ in range(depth):
            [whole] = json.loads(whole)
        assert len(json.loads(whole)) == 2, (text, check)


@pytest.mark.parametrize(
    ("text", "check", "expected"),
    [
        ("Call **Project\u202fX** now", NotContains(name="code", expected="project x"), "Call **[code]** now"),
        ("123456 and 1234", pattern(r"\d{4}"), "[x] and [x]"),
        ("abab", NotContains(name="x", expected="ab"), "[x][x]"),
        ('{"card": 4111111111111111, "n": 1}', PII, '{"card": "[CARD]", "n": 1}'),
        ("Sure:\n```json\n[4111111111111111]\n```", PII, 'Sure:\n```json\n["[CARD]"]\n```'),
        ('{"a": "12", "b": "34"}', pattern("2.{1,9}3"), '{"a": "1[x]", "[x]": "[x]4"}'),
        ('{"a": "12"}', pattern(r"^\d{2}$"), '{"a": "[x]"}'),
        (f"[{CARD}](link), see [4111111111111111]", PII, "[[CARD]](link), see [[CARD]]"),
        ("[536](https://example.com)-90-4399", PII, "[[US_SSN]"),
        ("[536][1]-90-4399", NotContains(name="x", expected="536][1]-90"), "[[x]-4399"),
        (r'{"a": "{\"n\": 4111111111111111}"}', PII, r'{"a": "{\"n\": \"[CARD]\"}"}'),
        ('{"a": "See [4111111111111111]"}', PII, '{"a": "See [[CARD]]"}'),
        ('["{}", 1]', pattern('[}]",'), '["{[x]", 1]'),
        ("{} stays no secret", pattern("[{][}]"), "[x] stays no secret"),
    ],
)
def test_a_label_takes_the_place_of_each_match(text, check, expected):
    assert masked(text, check) == streamed(text, check) == expected


def test_a_stream_is_masked_as_it_flows():
    stream = MaskedStream(by_search([NoSensitiveData()]))
    chunks = ["Your card ", "4111 1111 ", "1111 1111", " has expired. ", "Sorry"]

    assert [*map(stream.feed, chunks), stream.close()] == ["Your card ", "", "", "[CARD] has expired. ", "", "Sorry"]


def test_what_is_nested_too_deep_to_be_read_is_masked():
    text = '"' + "\\u005c" + "u005c" * 5 + "x" * MOST_DEEPER_CHARACTERS

    assert masked(text, pattern("ab")) == '"[x]'


def test_a_very_long_match_is_not_searched_again_with_each_chunk(monkeypatch):
    [search] = NoSensitiveData().searches()
    searched = []
    locate = search.locate

    def counting(progress, text, last):
        searched.append(progress[1] + len(text))
        return locate(progress, text, last=last)

    monkeypatch.setattr(search, "locate", counting)
    text = "ghp_" + "a" * 200_000

    assert streamed((text[at : at + 50] for at in range(0, len(text), 50)), NoSensitiveData()) == "[SECRET]"
    assert sum(searched) < 30 * len(text)


def test_a_long_match_is_not_read_again_from_each_place_in_it_where_another_could_begin(monkeypatch):
    [search] = NoSensitiveData().searches()
    pattern = Mock(wraps=search._candidates._whole_or_begun)
    monkeypatch.setattr(search._candidates, "_whole_or_begun", pattern)

    assert streamed(["sk-proj-" * 2000 + " is the key."], NoSensitiveData()) == "[SECRET] is the key."
    assert pattern.fullmatch.call_count < 50
