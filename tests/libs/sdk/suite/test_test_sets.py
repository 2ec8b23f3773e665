import base64
import json

import pytest

from runjury_contracts.evaluations.suites import Suite

NAMING = "evaluations:\n  - identifier: e\n    test_set:\n      file: {}\n"


@pytest.mark.parametrize("name", ["suites/s.yaml", "suites/s.json"])
def test_a_test_sets_file_is_found_beside_the_suite_and_sent_as_it_is(read, tmp_path, name):
    (tmp_path / "suites").mkdir()
    (tmp_path / "suites/q.csv").write_bytes(b"\xef\xbb\xbfquestion\r\n\xe9")
    suite = read(json.dumps({"evaluations": [{"test_set": {"file": "q.csv"}}]}), name)
    assert base64.b64decode(suite.document["evaluations"][0]["test_set"]["content"]) == b"\xef\xbb\xbfquestion\r\n\xe9"


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("gone.csv", "cannot be read: No such file"),
        (".", "this is a folder"),
        ("huge.csv", "the file is past the limit of 1,000 bytes"),
        ("large.csv", "in base64, the suite's files are past the limit of 1,000 bytes"),
    ],
)
def test_a_file_that_cannot_be_sent_is_named_with_the_suites_line(errors, tmp_path, file, cause):
    (tmp_path / "huge.csv").write_text("x" * 1001)
    (tmp_path / "large.csv").write_text("x" * 900)
    [error] = errors(NAMING.format(file), max_body_bytes=1000)
    assert error.startswith(f"suite.yaml:4:7: evaluations[0].test_set.file: {file}: {cause}")


EVERYWHERE = """\
agents:
  - identifier: a
    live_checks:
      - name: a
        mode: observe
        <<: &schema {kind: json_schema, schema: &json {minimum: 1.50, flag: True, word: no}}
      - name: b
        mode: observe
        <<: &use {kind: tool_use, tools: &calls [1.50, {name: pay, arguments: *json}], forbidden: *calls}
      - name: c
        mode: observe
        <<: &http {kind: http, url: "${URL}", headers: {Authorization: "Bearer ${KEY}"}}
    tools:
      - {name: a, description: "${KEY}", parameters: *json, result: *json}
      - {name: b, mcp: "${URL}", headers: {Authorization: "Bearer ${KEY}"}}
      - {name: c, url: "${URL}"}
evaluations:
  - identifier: e
    agents: [a]
    scenarios:
      - title: t
        checks: &checks [*schema, *use, *http]
        steps: [{message: m, checks: *checks}]
        tool_results: {a: *json, b: "${KEY}"}
    test_set:
      methods: *checks
      cases:
        - question: ${KEY}
          expected: 1.50
          keywords: [no, 007, true]
          tools: *calls
          threshold: 0.70
          conversation: 1
          metadata: {schema: 1.10}
          method: {kind: json_schema, schema: *json}
"""
JSON = {"minimum": 1.5, "flag": True, "word": "no"}


@pytest.fixture
def suite(read):
    return Suite.model_validate(read(EVERYWHERE, environment={"URL": "http://127.0.0.1/x", "KEY": "k"}).document)


def test_checks_keep_real_numbers_and_take_secrets_wherever_they_stand(suite):
    [agent], [evaluation] = suite.agents, suite.evaluations
    [scenario] = evaluation.scenarios
    places = (agent.live_checks, scenario.checks, scenario.steps[0].checks, evaluation.test_set.methods)
    for schema, tool_use, http in places:
        assert schema.schema_ == tool_use.tools[1].arguments == tool_use.forbidden[1].arguments == JSON
        assert tool_use.tools[0] == "1.50"
        assert (http.url, http.headers["Authorization"].get_secret_value()) == ("http://127.0.0.1/x", "Bearer k")


def test_a_tool_takes_variables_only_in_its_address_and_headers(suite):
    canned, mcp, http = suite.agents[0].tools
    assert (canned.description, canned.parameters, canned.result) == ("${KEY}", JSON, JSON)
    assert mcp.mcp == http.url == "http://127.0.0.1/x"
    assert mcp.headers["Authorization"].get_secret_value() == "Bearer k"
    assert suite.evaluations[0].scenarios[0].tool_results == {"a": JSON, "b": "${KEY}"}


def test_a_cases_text_is_as_typed(suite):
    [case] = suite.evaluations[0].test_set.cases
    assert (case.question, case.expected, case.keywords) == ("${KEY}", "1.50", ["no", "007", "true"])
    assert (case.threshold, case.conversation, case.metadata) == (0.7, "1", {"schema": "1.10"})
    assert case.tools[1].arguments == case.method.schema_ == JSON
