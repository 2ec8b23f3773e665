import contextlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from runjury import SuiteError, read_suite
from runjury_base.problems import FieldError

TEXT = "agents:\n  - identifier: café\n    prompt: |\n      one\n      two\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_encodings_and_line_ends_change_neither_values_nor_places(read, encoding, line_end):
    suite = read(TEXT.replace("\n", line_end).encode(encoding))
    assert suite.document == {"agents": [{"identifier": "café", "prompt": "one\ntwo\n"}]}
    assert suite.place([FieldError.at(["agents", 0, "prompt"], "bad")])[0].place == (3, 5)


def test_document_markers_around_one_document_are_harmless(read):
    assert read("---\na: 1\n---\n# nothing more\n").document == {"a": 1}


@pytest.mark.parametrize(
    ("content", "start"),
    [
        ("", "1:1: the file is empty"),
        ("# only a comment\n", "1:1: the file is empty"),
        ("- a", "1:1: a suite must be a mapping"),
        ("a: 1\n---\nb: 2", "3:1: a second document"),
        ("a:\n\t- b", "2:1: YAML is indented with spaces"),
        ("a: b\n\tc: d", "2:1: YAML is indented with spaces"),
        (TEXT.encode("cp1252"), "2:20: this is not UTF-8 text"),
        ("é: 1\nb: \x1b", "2:4: the control character U+001B"),
        ("prompt: {{ name }}", "1:9: text with {{ name }}"),
        ("prompt: {{name}}, hello", "1:9: text with {{ name }}"),
        ("```yaml\na: 1\n```", "1:1: remove this Markdown code fence"),
        ("- a:\xa0b\n  c: d", "2:4: line 1 has a no-break space"),
        ("a: {message: Hi {{ name }}}", "1:17: text with {{ name }}"),
        ("a: {key: ${KEY}}", "1:11: inside [ ] or { }, a variable needs quotes"),
        ("message: Note: this", "1:14: unexpected ': '"),
        ('pattern: "\\d+"', "1:11: unknown escape"),
        ("message: @anna hello", "1:10: text that starts with @"),
        ("message: *missing", "1:10: this alias names no anchor"),
        ("a: &a [*a]", "1:8: this alias names no anchor"),
        ("a: !!python/object/apply:os.getcwd []", "1:4: YAML tags are not supported"),
        ("[a]: b", "1:1: a key must be text"),
        ("<<: 1", "1:1: << takes a mapping"),
        (
            "a: [1\nb: 2",
            "2:2: not valid YAML: did not find expected ',' or ']' (while parsing a flow sequence, from line 1)",
        ),
    ],
)
def test_a_yaml_file_that_cannot_be_read_gets_a_place_and_a_cause(errors, content, start):
    [error] = errors(content)
    assert error.startswith(f"suite.yaml:{start}")


@pytest.mark.parametrize(
    ("content", "start"),
    [
        (" \n", "1:1: the file is empty"),
        ('{\n  // why\n  "models": []}', "2:3: not valid JSON: it has no comments"),
        ("```json\n{}\n```", "1:1: remove this Markdown code fence"),
        ('{"models": [NaN]}', "1:13: not valid JSON: it has no NaN"),
        ('{"models": []}\n{}', "2:1: not valid JSON: Extra data"),
        ('{"models": [],\n "models": []}', "2:2: models: is given twice; the first is on line 1"),
    ],
)
def test_a_json_file_that_cannot_be_read_gets_a_place_and_a_cause(errors, content, start):
    [error] = errors(content, "suite.json")
    assert error.startswith(f"suite.json:{start}")


def test_a_folder_and_a_missing_file_are_named(tmp_path):
    with pytest.raises(SuiteError, match="this is a folder"):
        read_suite(tmp_path)
    with pytest.raises(SuiteError, match=r"none\.yaml: cannot be read: No such file"):
        read_suite(tmp_path / "none.yaml")


def test_a_file_may_reach_the_size_limit_but_not_pass_it(read, errors):
    assert read("a: " + "x" * 97, max_body_bytes=102).document == {"a": "x" * 97}
    assert errors("a: " + "x" * 100, max_body_bytes=102) == [
        "suite.yaml: the file is past the limit of 102 bytes (RUNJURY_MAX_BODY_BYTES)"
    ]


@pytest.mark.parametrize("shape", ["[*{0}, *{0}]", "{{<<: [*{0}, *{0}]}}"])
def test_aliases_count_toward_the_size_limit(errors, shape):
    doubling = "".join(f"a{n + 1}: &a{n + 1} {shape.format(f'a{n}')}\n" for n in range(50))
    [error] = errors("a0: &a0 {x: y}\n" + doubling)
    assert "with aliases expanded" in error


def test_a_long_list_is_left_to_the_server_unless_it_is_ten_times_too_long(read, errors):
    def cases(count):
        return "evaluations:\n- test_set:\n    cases:\n" + f"    - [{'a,' * 250}]\n" * count

    assert len(read(cases(100), max_cases=10).document["evaluations"][0]["test_set"]["cases"]) == 100
    assert errors(cases(101), max_cases=10) == [
        "suite.yaml:4:5: evaluations[0].test_set.cases: is past the limit of 10 cases (RUNJURY_MAX_CASES)"
    ]


def test_aliases_count_toward_the_depth_limit(read, errors):
    text = "a: &a [[x]]\nb: [*a]"
    assert read(text, max_depth=4).document["b"] == [[["x"]]]
    assert errors(text, max_depth=3) == ["suite.yaml:2:5: nesting is past the limit of 3 levels (RUNJURY_MAX_DEPTH)"]


@pytest.mark.parametrize(("name", "level"), [("a.yaml", "["), ("a.yaml", "- "), ("a.yaml", "{a: "), ("a.json", "[")])
def test_endless_nesting_is_refused(errors, name, level):
    [error] = errors(level * 1_000_000, name)
    assert "RUNJURY_MAX_DEPTH" in error


def test_a_flood_of_errors_is_cut_short(errors):
    found = errors("models: []\n" * 500)
    assert (len(found), found[-1]) == (51, "suite.yaml: stopped after 50 errors")


def test_an_error_is_placed_at_its_key_or_at_what_lacks_it(read):
    locations = [["agents", 0, "model"], ["agents", 0, "prompt"], [], ["agents", 5]]
    assert [str(remark) for remark in read(TEXT).place(FieldError.at(at, "bad") for at in locations)] == [
        "suite.yaml:1:1: bad",
        "suite.yaml:1:1: agents[5]: bad",
        "suite.yaml:2:5: agents[0].model: bad",
        "suite.yaml:3:5: agents[0].prompt: bad",
    ]


PIECES = st.sampled_from([*"{}[]:,-?\"'\\#|>!\n\t a1\x85", ": ", "- ", "&a ", "*a", "<<: ", "---\n", "${", "models: "])


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.lists(PIECES, max_size=14).map("".join) | st.binary(), st.sampled_from(["suite.yaml", "suite.json"]))
def test_any_file_is_either_read_or_refused_with_a_suite_error(read, content, name):
    with contextlib.suppress(SuiteError):
        assert isinstance(read(content, name).document, dict)
