"""What the registry keeps of test sets, whole-conversation checks and tool overrides, and what it refuses."""

import base64

import pytest

from tests.support.api import scenario, step, suite

URL = "http://127.0.0.1:9/v1"
CASES = [{"question": f"Question {number}", "expected": number} for number in range(5)]


def errors_of(api, document):
    return {
        field.removeprefix("evaluations[0]."): why for field, why in api.errors("POST", "/v1/apply", document).items()
    }


def test_a_test_set_starts_with_default_methods_and_only_a_change_makes_a_version(api, name):
    document = suite(name, URL, test_set={"cases": CASES})
    assert [api.apply(document)["evaluations"][0]["change"] for _ in range(2)] == ["created", "unchanged"]
    summary = api.get(f"/v1/evaluations/{name}")["test_set"]
    assert summary["case_count"] == 5
    assert [method["kind"] for method in summary["methods"]] == ["general_quality", "compare_meaning"]

    path = f"/v1/evaluations/{name}/test-set"
    assert api.call("PUT", path, api.get(path))["version"] == 1
    assert api.call("PUT", path, {"methods": [{"kind": "equals"}]})["version"] == 2
    assert api.call("PUT", f"/v1/evaluations/{name}", {"identifier": name, "agents": [name]})["version"] == 2
    added = api.call("POST", f"/v1/evaluations/{name}/scenarios", scenario("One", step("Hello")))
    assert (added["version"], added["test_set"]["case_count"]) == (3, 5)
    assert [case["expected"] for case in api.get(path)["cases"]] == list("01234")


def test_cases_are_edited_one_by_one_and_earlier_versions_keep_theirs(api, name):
    api.apply(suite(name, URL, test_set={"cases": CASES}))
    cases = f"/v1/evaluations/{name}/test-set/cases"
    api.call("POST", cases, CASES[0])
    api.call("PUT", f"{cases}/1", {"question": "Changed", "method": "polite_tone"})
    api.refusal(409, "DELETE", f"{cases}/2?based_on=1")
    api.call("DELETE", f"{cases}/2?based_on=3")
    api.refusal(404, "DELETE", f"{cases}/5")

    listed = [(case["position"], case["question"][-1]) for case in api.items(cases, limit=2)]
    assert listed == list(enumerate("0d340"))
    assert [case["question"][-1] for case in api.items(cases, version=1)] == list("01234")
    assert api.call("DELETE", f"/v1/evaluations/{name}/test-set")["test_set"] is None
    api.refusal(422, "POST", f"/v1/evaluations/{name}/runs", {})


@pytest.mark.parametrize(
    ("test_set", "field", "words"),
    [
        ({"cases": [{"question": "?"}] * 10_001}, "cases", "RUNJURY_MAX_CASES"),
        ({"cases": [{"question": "?", "conversation": 1}] * 33}, "cases[32].conversation", "RUNJURY_MAX_STEPS"),
        ({"cases": [{"question": "?", "method": "compare_meanin"}]}, "cases[0].method.kind", "'compare_meaning'"),
        ({"methods": [{"kind": "matches_pattern", "pattern": "("}]}, "methods[0].pattern", "RE2"),
        ({"methods": [{"kind": "text_similarity", "model": "none"}]}, "methods[0].model", "no model 'none'"),
        (
            {"cases": [{"question": "?", "conversation": 1, "values": {"tier": tier}} for tier in "aab"]},
            "cases[2].values.tier",
            "one prompt",
        ),
        ({"methods": []}, "methods", "must not be empty"),
    ],
)
def test_a_test_set_that_cannot_run_is_refused_at_its_place(api, name, test_set, field, words):
    assert words in errors_of(api, suite(name, URL, test_set=test_set))[f"test_set.{field}"]


def test_a_required_value_may_come_from_the_test_set_or_from_each_case(api, name):
    agent = {"model": name, "prompt": "{{ shop }}", "variables": [{"name": "shop"}]}
    own = {"question": "?", "values": {"shop": "Acme"}}
    lacking = suite(name, URL, agent=agent, test_set={"cases": [own, {"question": "?"}]})
    assert "case 2" in errors_of(api, lacking)["test_set.values.shop"]
    api.apply(suite(name, URL, agent=agent, test_set={"cases": [own]}))
    api.apply(suite(name, URL, agent=agent, test_set={"cases": CASES, "values": {"shop": "Acme"}}))


def test_a_model_that_a_case_or_a_simulated_user_names_cannot_be_deleted(api, name):
    document = suite(
        name, URL, test_set={"cases": [{"question": "?", "method": {"kind": "safety", "judge_model": f"{name}-j"}}]}
    )
    document["models"] += [{"identifier": f"{name}-{role}", "base_url": URL, "name": "mock"} for role in "ju"]
    document["evaluations"][0]["scenarios"] = [{"title": "T", "simulate": {"goal": "Buy", "model": f"{name}-u"}}]
    api.apply(document)
    for role in "ju":
        api.refusal(409, "DELETE", f"/v1/models/{name}-{role}")
    api.apply(suite(name, URL))
    api.call("DELETE", f"/v1/models/{name}-j")


def test_an_override_that_would_not_keep_a_real_tool_from_being_called_is_refused(api, name):
    overriding = scenario("Refund", step("Refund me"), tool_results={"refund": "done"})
    with_tools = {"model": name, "tools": [{"name": "refund", "url": URL}]}
    endpoint = {"endpoint": {"url": URL}}
    assert (
        "runs its own tools"
        in errors_of(api, suite(name, URL, overriding, agent=endpoint))["scenarios[0].tool_results"]
    )
    mistyped = suite(name, URL, {**overriding, "tool_results": {"refnud": "done"}}, agent=with_tools)
    assert "did you mean 'refund'" in errors_of(api, mistyped)["scenarios[0].tool_results.refnud"]

    api.apply(suite(name, URL, overriding, agent=with_tools))
    renamed = {**with_tools, "tools": [{"name": "shop.refund", "url": URL}]}
    api.call("PUT", f"/v1/agents/{name}", {"identifier": name, **renamed})
    assert "did you mean 'shop.refund'" in api.errors("POST", f"/v1/evaluations/{name}/runs", {})["agent"]
    api.call("PUT", f"/v1/agents/{name}", {"identifier": name, **endpoint})
    assert "runs its own tools" in api.errors("POST", f"/v1/evaluations/{name}/runs", {})["agent"]


def test_secret_headers_are_rotated_without_a_version_and_go_with_their_owner(deployment, api, name):
    def document(**headers):
        agent = {"model": name, "tools": [{"name": "refund", "url": URL, **headers}]}
        return suite(name, URL, scenario("T", step("?"), checks=[{"kind": "http", "url": URL, **headers}]), agent=agent)

    def applied(**headers):
        reply = api.apply(document(**headers))
        return [(reply[section][0]["change"], reply[section][0]["version"]) for section in ("agents", "evaluations")]

    def stored():
        return len(deployment.sql(f"SELECT owner FROM {deployment.table('registry', 'credentials')}"))

    before = stored()
    assert applied(headers={"X-Key": f"{name}-first"}) == [("created", 1)] * 2
    assert applied() == applied(headers={"X-Key": f"{name}-first"}) == [("unchanged", 1)] * 2
    assert applied(headers={"X-Key": f"{name}-second"}) == [("updated", 1)] * 2
    assert "second" not in str([api.get(f"/v1/{section}/{name}") for section in ("agents", "evaluations")])
    assert (stored(), deployment.tables_holding(f"{name}-second")) == (before + 2, [])
    for section in ("evaluations", "agents"):
        api.call("DELETE", f"/v1/{section}/{name}")
    assert stored() == before


def test_one_address_cannot_have_two_sets_of_headers(api, name):
    checks = [{"kind": "http", "url": URL, "headers": {"X-Key": key}} for key in ("one", "two")]
    assert list(errors_of(api, suite(name, URL, scenario("T", step("?", *checks))))) == [
        "scenarios[0].steps[0].checks[1].headers"
    ]


def test_what_is_wrong_with_a_case_of_an_uploaded_file_is_said_of_its_row(api, name):
    def uploaded(text, **fields):
        return {"file": "q.csv", "content": base64.b64encode(text.encode()).decode(), **fields}

    long = uploaded("question,conversation\n" + "Hello,1\n" * 33)
    assert "row 34" in errors_of(api, suite(name, URL, test_set=long))["test_set.file"]
    assert list(errors_of(api, suite(name, URL, test_set=uploaded("question\nHello", cases=CASES)))) == [
        "test_set.cases"
    ]

    api.apply(suite(name, URL))
    evaluation = {"identifier": name, "agents": [name]}
    assert "row 34" in api.errors("PUT", f"/v1/evaluations/{name}", {**evaluation, "test_set": long})["test_set.file"]
    saved = api.call("PUT", f"/v1/evaluations/{name}", {**evaluation, "test_set": uploaded("question\nOne\nTwo")})
    assert saved["test_set"]["case_count"] == 2


def test_saving_points_out_expected_answers_that_no_method_reads(api, name):
    file = {"file": "q.csv", "content": base64.b64encode(b"question,expected\nHi,Hello\n").decode()}
    chosen = {"methods": [{"kind": "general_quality"}]}
    [warning] = api.apply(suite(name, URL, test_set=file | chosen))["warnings"]
    assert warning["field"] == "evaluations[0].test_set"
    assert "expected answers that no method reads; add the method `compare_meaning`" in warning["message"]
    assert api.apply(suite(name, URL, test_set=file | {"methods": [{"kind": "equals"}]}))["warnings"] == []

    inline = {"identifier": name, "agents": [name], "test_set": {"cases": CASES, **chosen}}
    assert api.call("PUT", f"/v1/evaluations/{name}", inline)["warnings"][0]["message"] == warning["message"]
