import json

import pytest

from runjury_base.limits import Limits
from runjury_checks.kinds.json_schema import JsonSchema
from runjury_checks.schemas.formats import FORMATS
from runjury_grading.validation import check_errors
from tests.libs.checks.turns import decide

UUID = "2eb8aa08-aa98-41ea-b4aa-73b441d16380"
EXAMPLES = {
    "date": (
        ["2024-02-29"],
        ["tomorrow", "2023-02-29", "2024-13-01", "2024-1-1", "20240101", "2024-01-0১", "2024-01-01\n"],
    ),
    "time": (["08:30:06Z", "08:30:06.25+02:00", "15:59:60-08:00"], ["08:30:06", "24:00:00Z", "22:59:60Z", "8:30Z"]),
    "date-time": (["2024-02-29T08:30:06Z", "1998-12-31t23:59:60z"], ["2024-02-29", "2024-02-30T08:30:06Z"]),
    "duration": (["P4DT12H30M5S", "P2W", "PT1.5S", "P1Y2D"], ["P", "P1YT", "PT1D", "P1Y2W", "P2D1Y", "3 days"]),
    "email": (
        ["a.b+c@example.com", '"a @b"@example.com', "a@[127.0.0.1]", "a@[IPv6:::1]"],
        ["a", "@example.com", "a@", "a..b@example.com", "a b@example.com", "a@b@example.com", "é@example.com", "a@b=c"],
    ),
    "idn-email": (["실례@실례.테스트"], ["실례", "é@-é"]),
    "hostname": (["www.example.com", "a"], ["", "-a.com", "a_b.com", "a" * 64, "é.com"]),
    "idn-hostname": (["bücher.example"], ["a b", "-é", "é" * 64]),
    "ipv4": (["192.168.0.1"], ["256.1.1.1", "1.1.1", "01.1.1.1", "1.1.1.1/8"]),
    "ipv6": (["::1", "::ffff:1.2.3.4"], ["12345::", "fe80::a%eth1", "1.2.3.4"]),
    "uri": (
        ["https://u:p@example.com:80/a%20b?c=d#e", "mailto:a@example.com", "urn:a:b", "http://[::1]/"],
        ["example.com", "//example.com", "http://a b", "http://a/%zz", "http://[x]/", "http://é.com", "http://a:b/"],
    ),
    "uri-reference": (["/a", "#b", "", "a/b:c"], ["\\\\a", "1:b", "#a#b"]),
    "iri": (["http://é.com/ü"], ["/ü"]),
    "iri-reference": (["/ü"], ["ü ü"]),
    "uri-template": (["/a/{b:1}{?c,d*}"], ["/a/{b", "{}"]),
    "uuid": ([UUID, UUID.upper()], [UUID.replace("-", ""), UUID[:-1], f"urn:uuid:{UUID}"]),
    "uuid4": ([UUID], [UUID.replace("-41", "-11")]),
    "json-pointer": (["", "/a~1b/0"], ["a", "/~2"]),
    "relative-json-pointer": (["0#", "1/a"], ["/a", "01/a", ""]),
    "regex": ([r"^(?=a)(b)\1[\u0041-\u005a]+$", r"\pL{1000}"], ["(a", "[b-a]", "a\\"]),
    "byte": (["YQ=="], ["YQ", "a b="]),
    "int32": ([2**31 - 1, -(2**31), "a"], [2**31, 1.5]),
    "int64": ([2**31, 2.0], [2**63]),
    "uint8": ([0, 255], [-1, 256]),
    "base64": (["YQ=="], ["YQ"]),
    "ipvanyaddress": (["::1", "1.2.3.4"], ["1.2.3"]),
    "dateTime": (["2024-02-29T08:30:06Z"], ["tomorrow"]),
    "E-Mail": (["a@example.com"], ["a"]),
    "file-path": (["a b"], []),
}


def status(name, value, **schema):
    return decide(JsonSchema(schema={"format": name, **schema}), json.dumps(value)).status


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_value_must_have_its_format(name):
    right, wrong = EXAMPLES[name]
    check = JsonSchema(schema={"format": name})

    assert check_errors(check, Limits()) == list(check.warnings()) == []
    assert [value for value in right if status(name, value) != "passed"] == []
    assert [value for value in wrong if status(name, value) != "failed"] == []
    assert status(name, None) == "passed"


def test_a_regex_that_is_too_long_to_parse_quickly_is_undecided():
    assert status("regex", r"\pL" * 60_000) == "undecided"


def test_formats_are_asserted_in_every_draft():
    assert status("date", "tomorrow", **{"$schema": "http://json-schema.org/draft-04/schema#"}) == "failed"


def test_a_format_of_ones_own_is_a_note_as_the_standard_has_it_and_saving_says_so():
    check = JsonSchema(schema={"items": {"type": "string", "format": "phone"}})

    [warning] = list(check.warnings())

    assert "'phone'" in warning.message
    assert check_errors(check, Limits()) == []
    assert [decide(check, answer).status for answer in ('["555"]', "[555]")] == ["passed", "failed"]


@pytest.mark.parametrize("name", sorted(FORMATS - {"regex"}))
def test_a_long_string_that_nearly_has_the_format_is_decided(name):
    for start, repeated in [("", "a."), ("a:", "/a"), ("P", "1"), ("08:30:06.", "1"), ("a@", "é"), ("", "(")]:
        assert status(name, start + repeated * 50_000 + "\\") in ("passed", "failed")
