"""What the editors save, keep and refuse. They are sent as by a browser without scripts."""

from urllib.parse import quote

import pytest

from runjury_checks.kinds import KINDS
from tests.services.console.crawling import signed_in
from tests.services.console.parsing import button_on, form_in, form_on, text_of
from tests.services.ingest.publishing import event, publish
from tests.support.api import contains, eventually, scenario, statuses, step, steps_of
from tests.support.mock_server import Gate, MockServer
from tests.support.people import PASSWORD
from tests.support.scripted_judge import ScriptedJudge

pytestmark = pytest.mark.long

NOWHERE = "http://127.0.0.1:9"
# Values that a form could easily spoil. A kind with no entry gets what its schema asks for.
AWKWARD = {
    "no_pattern": {"pattern": "a{2}", "max_match": 5, "reads": ["answer"]},
    "no_sensitive_data": {"types": ["ip", "card"], "allow": ["10.0.0.1"]},
    "matches_pattern": {"pattern": " a "},
    "keywords": {"keywords": [" padded ", "two\nlines"]},
    "tool_use": {"tools": ["look", {"name": "refund", "arguments": {"order": None}}], "order": "exact"},
    "json_schema": {"schema": {"type": "object"}},
    "tool_policy": {"schema": {"required": ["amount"]}},
    "http": {"url": NOWHERE, "headers": {"Authorization": "hush-hush"}},
    "custom_labels": {
        "name": "mood",
        "instructions": "Say.",
        "labels": [{"name": name, "description": "So.", "passes": name == "up"} for name in ("up", "down")],
    },
}


def simplest(schema, definitions):
    """A value that a JSON Schema takes, with only the fields that are required."""
    match schema:
        case {"$ref": reference}:
            return simplest(definitions[reference.rpartition("/")[2]], definitions)
        case {"anyOf": [first, *_]} | {"oneOf": [first, *_]}:
            return simplest(first, definitions)
        case {"const": value} | {"enum": [value, *_]}:
            return value
        case {"type": "object"}:
            return {name: simplest(schema["properties"][name], definitions) for name in schema.get("required", ())}
        case {"type": "array"}:
            return [simplest(schema["items"], definitions)] * schema.get("minItems", 1)
        case {"type": "integer" | "number"}:
            return schema.get("minimum", schema.get("exclusiveMinimum", 0) + 1)
    return {"string": "text", "boolean": True}[schema["type"]]


def check_of(name):
    schema = KINDS[name].model_json_schema()
    expected = {"expected": "\nSome\r\ntext "} if "expected" in schema["properties"] else {}
    return simplest(schema, schema.get("$defs")) | {"kind": name} | expected | AWKWARD.get(name, {})


AGENT = {
    "identifier": "support",
    "model": "main",
    "prompt": "\nHelp on the {{ plan }} plan.\r\n",
    "variables": [{"name": "plan", "type": "integer", "default": 1}],
    "tools": [
        {"name": "look", "url": NOWHERE, "headers": {"X-Key": "hush-hush"}, "timeout_ms": 5},
        {"name": "refund", "result": {"done": None}},
        {"name": "ask"},
    ],
    "tool_router": {"preselect": 2},
    "fallback_reply": "No.",
    "reask_attempts": 3,
    "live_checks": [
        {"name": "a", "kind": "json_schema", "schema": {}, "mode": "block", "reask": True},
        {"name": "b", "kind": "polite_tone", "mode": "review", "sample": 0.07},
        {"name": "c", "kind": "llm_judge", "expected": "x", "mode": "block", "where": "input", "on_error": "allow"},
        {"name": "d", "kind": "uses_tool", "mode": "observe", "alert": {"failure_share": 0.333, "over_last": 30}},
    ],
}


@pytest.fixture
def model():
    with MockServer(
        lambda received: ScriptedJudge()(received) if received.body["model"] == "judge" else "Hello."
    ) as served:
        yield served


@pytest.fixture
def client(server, team, model):
    for name in ("main", "judge"):
        team.api.call(
            "POST", "/v1/models", {"identifier": name, "name": name, "base_url": model.url, "api_key": "hush"}
        )
    team.api.call("PUT", "/v1/settings", {"default_judge": "judge", "retention_days": 30, "publish_outcomes": True})
    team.api.call("POST", "/v1/agents", {"identifier": "support", "model": "main", "prompt": "Help."})
    scenarios = [scenario(title, step("Hi", {"kind": "polite_tone"})) for title in ("One", "Two")]
    cases = [{"question": f"Question {number}?", "keywords": ["Hello"]} for number in range(3)]
    spec = {"identifier": "refunds", "agents": ["support"], "run_as": team.api.key_id, "scenarios": scenarios}
    spec["judge_model"] = "judge"
    team.api.call("POST", "/v1/evaluations", spec | {"test_set": {"methods": [{"kind": "keywords"}], "cases": cases}})
    return signed_in(server, team)


def accepted(reply):
    assert reply.status_code == 303, text_of(reply)
    return reply.headers["location"]


def evaluation(team):
    return team.api.get("/v1/evaluations/refunds")


def test_an_editor_that_is_saved_untouched_changes_nothing(client, team):
    team.api.call("PUT", "/v1/agents/support", AGENT)
    kinds = [name for name, kind in KINDS.items() if not kind.only_local]
    whole = scenario(
        "All",
        *(step("Hi\n", *map(check_of, kinds[start : start + 13])) for start in range(0, len(kinds), 13)),
        values={"plan": 2, "old": True},
        tool_results={"look": None},
    )
    case = {"question": " Why? ", "method": {"kind": "near_match", "threshold": 0.5}, "metadata": {"a": "b"}}
    own = team.api.call("POST", "/v1/evaluations/refunds/scenarios", whole)["scenarios"][-1]["id"]
    team.api.call("PUT", "/v1/evaluations/refunds/test-set/cases/0", case)
    paths = ["agents/support", "evaluations/refunds", "evaluations/refunds/test-set", "models/main", "settings"]
    before = [team.api.get(f"/v1/{path}") for path in paths]

    for address in ("edit", "checks"):
        accepted(form_on(client, f"/agents/support/{address}").send(intent="publish"))
    for address in (f"scenarios/{own}", "test-set/cases/0", "test-set/methods", "settings"):
        accepted(form_on(client, f"/evaluations/refunds/{address}").send())
    for address in ("/settings/models/main", "/settings", "/settings/retention"):
        accepted(form_on(client, address).send())
    assert [team.api.get(f"/v1/{path}") for path in paths] == before


def test_a_live_check_drops_what_its_new_kind_and_mode_do_not_use(client, team):
    team.api.call("PUT", "/v1/agents/support", AGENT)
    changes = {"live_checks.0.kind": "general_quality", "live_checks.2.mode": "review"}
    accepted(form_on(client, "/agents/support/checks").send(changes, intent="publish"))
    first, _, third, _ = team.api.get("/v1/agents/support")["live_checks"]
    assert (first["mode"], first["reask"], third["where"], third.get("on_error")) == ("review", False, "output", None)


def test_a_live_check_keeps_only_the_parts_to_read_that_fit_its_place(client, team):
    rule = {"kind": "not_contains", "expected": "a", "mode": "observe", "where": "input", "reads": ["instructions"]}
    checks = [{**rule, "name": "kept"}, {**rule, "name": "moved"}]
    team.api.call("PUT", "/v1/agents/support", {**AGENT, "live_checks": checks})

    accepted(form_on(client, "/agents/support/checks").send({"live_checks.1.where": "output"}, intent="publish"))

    assert [check.get("reads") for check in team.api.get("/v1/agents/support")["live_checks"]] == [rule["reads"], None]


def test_a_live_check_is_set_to_mask_and_its_outcome_is_marked(client, team):
    check = {"name": "pii", "kind": "no_sensitive_data", "mode": "block", "reask": True}
    team.api.call("PUT", "/v1/agents/support", {**AGENT, "live_checks": [check]})

    changes = {"live_checks.0.mode": "mask", "live_checks.0.types": ["card", "phone"]}
    accepted(form_on(client, "/agents/support/checks").send(changes, intent="publish"))
    [saved] = team.api.get("/v1/agents/support")["live_checks"]
    assert (saved["mode"], saved["reask"], saved["types"]) == ("mask", False, ["card", "phone"])

    [turn] = publish(team.api, event("support", answer="It is 4111 1111 1111 1111."))["turn_ids"]
    eventually(lambda: team.api.http.get(f"/v1/turns/{turn}").is_success)
    shown = text_of(client.get(f"/traces/turns/{turn}"))
    assert all(words in shown for words in ("It is [CARD].", "Masked", "mask, on the answer"))


def test_an_agent_that_was_changed_meanwhile_is_merged_and_a_clash_is_kept_as_a_draft(client, team):
    form = form_on(client, "/agents/support/edit")
    team.api.call("PUT", "/v1/agents/support", {"identifier": "support", "model": "judge", "prompt": "Help."})
    accepted(form.send({"prompt": "Be brief."}, intent="publish"))
    merged = team.api.get("/v1/agents/support")
    assert (merged["model"], merged["prompt"]) == ("judge", "Be brief.")

    page = text_of(client.get(accepted(form.send({"prompt": "Be long."}, intent="publish"))))
    assert "clashes" in page
    assert "This is a draft" in page
    assert team.api.get("/v1/agents/support") == merged


def test_publishing_an_older_definition_rolls_back(client, team):
    team.api.call("PUT", "/v1/agents/support", {"identifier": "support", "model": "main", "prompt": "Worse."})
    assert "+ Worse." in text_of(client.get("/agents/support/compare"))
    accepted(form_on(client, "/agents/support/edit?version=1").send(intent="publish"))
    assert team.api.get("/v1/agents/support")["prompt"] == "Help."


def test_an_agent_can_begin_as_a_draft_and_be_discarded(client, team):
    typed = {"identifier": "support", "prompt": "New."}
    assert "This is taken" in text_of(form_on(client, "/new/agent").send(typed, intent="draft"))
    address = accepted(form_on(client, "/new/agent").send(typed | {"identifier": "sales"}, intent="draft"))
    assert accepted(button_on(client, address, "/discard").send()) == "/agents"
    assert [agent["identifier"] for agent in team.admin.items("/v1/agents")] == ["support"]


def test_a_scenario_is_refused_only_if_somebody_changed_that_very_one(client, team):
    one, two = [f"/evaluations/refunds/scenarios/{one['id']}" for one in evaluation(team)["scenarios"]]
    forms = [form_on(client, address) for address in (one, two, one)]
    accepted(forms[0].send({"title": "First"}))
    accepted(forms[1].send({"title": "Second"}))
    refused = forms[2].send({"title": "Overtaken"})
    assert (refused.status_code, 'value="Overtaken"' in refused.text) == (200, True)
    assert [one["title"] for one in evaluation(team)["scenarios"]] == ["First", "Second"]
    accepted(form_in(refused, client).send())
    assert [one["title"] for one in evaluation(team)["scenarios"]] == ["Overtaken", "Second"]


def test_a_case_is_refused_only_if_another_is_now_in_its_place(client, team):
    forms = [form_on(client, f"/evaluations/refunds/test-set/cases/{position}") for position in (0, 1, 1)]
    accepted(forms[0].send({"question": "First?"}))
    accepted(forms[1].send({"question": "Second?"}))
    assert "now asks “Second?”" in text_of(forms[2].send({"question": "Late?"}))


def test_a_stale_page_does_not_undo_what_makes_no_version(client, team):
    settings, checks = form_on(client, "/evaluations/refunds/settings"), form_on(client, "/agents/support/checks")
    accepted(form_on(client, "/evaluations/refunds/settings").send({"description": "New.", "run_as": ""}))
    accepted(form_on(client, "/agents/support/edit").send({"description": "New."}, intent="publish"))
    accepted(settings.send({"min_score": "50"}))
    accepted(checks.send(intent="publish"))
    assert [evaluation(team)[name] for name in ("description", "run_as", "min_score")] == ["New.", None, 50]
    assert team.api.get("/v1/agents/support")["description"] == "New."


def test_a_draft_that_got_a_new_number_leads_on_and_loses_no_typing(client, team):
    old = accepted(form_on(client, "/agents/support/edit").send({"prompt": "One."}, intent="draft"))
    tabs, publish = [form_on(client, old.replace("?", "/edit?")) for _ in range(2)], button_on(client, old, "/publish")
    accepted(tabs[0].send({"prompt": "Two."}, intent="draft"))
    assert "This is draft 3." in text_of(client.get(old))
    assert publish.send().status_code == 409
    warned = tabs[1].send({"prompt": "Three."}, intent="draft")
    assert "Save again" in text_of(warned)
    accepted(form_in(warned, client).send(intent="publish"))
    assert team.api.get("/v1/agents/support")["prompt"] == "Three."


def test_the_overview_says_when_the_last_verdict_is_of_an_older_version(client, team):
    address = accepted(button_on(client, "/evaluations/refunds", "/start").send())
    eventually(lambda: team.api.get(f"/v1{address}")["status"] == "completed")
    assert "That run was of" not in text_of(client.get("/"))
    team.api.call("PUT", "/v1/agents/support", {"identifier": "support", "model": "main", "prompt": "Other."})
    assert "That run was of version 1." in text_of(client.get("/"))


def test_a_second_press_of_remove_does_not_take_the_next_case(client, team):
    button = button_on(client, "/evaluations/refunds/test-set", "/cases/0/delete")
    assert [button.send().status_code for _ in range(2)] == [303, 409]
    assert evaluation(team)["test_set"]["case_count"] == 2


def test_cases_are_added_given_tools_and_exported_in_a_draft_that_keys_do_not_see(client, team):
    before = evaluation(team)
    draft = accepted(button_on(client, "/evaluations/refunds/versions", "/draft").send())
    typed = {"question": "More?", "keywords": "a\r\nb"}
    address = accepted(form_on(client, draft.replace("?", "/new/case?")).send(typed))
    address = accepted(form_on(client, address.replace("?", "/tools?")).send({"tools": 'look\nrefund {"order": 7}'}))
    address = accepted(form_on(client, address.replace("/test-set", "/settings")).send({"judge_model": "main"}))
    assert "More?" in client.get(address.replace("/settings", "/test-set/export")).text
    assert evaluation(team) == before

    accepted(button_on(client, address, "/publish").send())
    cases = team.api.get("/v1/evaluations/refunds/test-set")["cases"]
    assert [case["tools"] for case in cases] == [["look", {"name": "refund", "arguments": {"order": 7}}]] * 4
    assert (cases[-1]["keywords"], len(evaluation(team)["scenarios"])) == (["a", "b"], 2)
    assert evaluation(team)["judge_model"] == "main"


def test_an_orphaned_value_is_flagged_and_can_be_cleared(client, team):
    spec = scenario("Old", step("Hi", contains("Hello")), values={"tier": "gold"})
    own = team.api.call("POST", "/v1/evaluations/refunds/scenarios", spec)["scenarios"][-1]["id"]
    address = f"/evaluations/refunds/scenarios/{own}"
    assert "No agent asks for tier" in text_of(client.get(address))
    cleared = form_on(client, address).send(do='["remove", ["values", "tier"]]')
    assert "No agent asks" not in text_of(cleared)


def test_without_a_run_as_key_the_run_button_says_so(client, team):
    accepted(form_on(client, "/evaluations/refunds/settings").send({"run_as": ""}))
    assert "It has no run-as key." in text_of(client.get("/evaluations/refunds"))
    accepted(button_on(client, "/evaluations", "/refunds/delete").send())
    assert team.api.items("/v1/evaluations") == []


def test_with_nothing_to_run_the_button_says_so_wherever_it_is(client, team):
    why = "It has no scenario or case yet."
    assert why not in text_of(client.get("/evaluations"))
    team.api.call("POST", "/v1/evaluations", {"identifier": "new", "agents": ["support"], "run_as": team.api.key_id})
    team.admin.call("POST", "/v1/evaluations/refunds/drafts", {"scenarios": [], "test_set": None})
    for address in ("/evaluations", "/evaluations/new", "/agents/support/evaluations", "/evaluations/refunds/versions"):
        assert text_of(client.get(address)).count(why) == 1, address


def test_a_run_is_graded_again_by_a_draft_and_names_what_it_has_no_answers_for(client, team, model):
    first = team.api.finished(team.api.start("refunds"))["id"]
    scenarios = [scenario("One", step("Hi", contains("Goodbye"))), scenario("Three", step("Bye", contains("Bye")))]
    draft = team.admin.call("POST", "/v1/evaluations/refunds/drafts", {"scenarios": scenarios})["version"]
    model.received.clear()
    address = accepted(form_on(client, f"/runs/{first}/regrade").send({"version": str(draft)}))
    again = team.admin.finished(address.removeprefix("/runs/"))
    assert (again["regraded_from"], statuses(steps_of(again)[0]), model.received) == (first, ["failed"], [])
    page = client.get(address)
    assert "“Three” is new, so it does not pass." in text_of(page)
    assert f'href="/runs/{first}"' in page.text


def test_a_comparison_says_which_run_measured_a_draft(client, team):
    published = team.api.finished(team.api.start("refunds"))["id"]
    team.admin.call("POST", "/v1/agents/support/drafts", {"identifier": "support", "model": "main", "prompt": "New."})
    drafted = team.admin.finished(team.admin.start("refunds", agent="support@2"))["id"]
    page = text_of(client.get(f"/runs/{drafted}/compare"))
    assert ("version 1 Draft" in page, "version 2 Draft" in page) == (False, True)
    assert "support, version 2 (draft): 100%" in text_of(client.get(f"/runs/{published}/compare"))


def test_an_evaluations_rubrics_are_forgotten(client, team):
    graded = scenario("Graded", step("Hi", {"kind": "final_response_quality"}))
    team.api.call("POST", "/v1/evaluations/refunds/scenarios", graded)
    team.api.finished(team.api.start("refunds", filter="Graded"))
    assert len(team.api.items("/v1/evaluations/refunds/rubrics")) == 1
    accepted(button_on(client, "/evaluations/refunds/settings", "/rubrics/forget").send())
    assert team.api.items("/v1/evaluations/refunds/rubrics") == []


def test_the_agreement_of_a_judge_follows_the_marks(client, team, model):
    assert "No judgement is marked yet" in text_of(client.get("/agreement"))
    team.api.call("POST", "/v1/evaluations/refunds/scenarios", scenario("Rude", step("Grr", {"kind": "polite_tone"})))
    judge = ScriptedJudge(lambda asked: "Grr" not in asked.text)
    model.respond = lambda received: judge(received) if received.body["model"] == "judge" else "Hello."
    run = team.api.finished(team.api.start("refunds"))["id"]
    judged = [one["id"] for turn in team.api.turns_of(run, 6, 6) for one in turn["outcomes"] if one["judge"]]
    team.api.call("PUT", f"/v1/labels/{judged[0]}", {"correct": True})
    assert "It needs answers that should pass, and some that should fail" in text_of(client.get("/agreement"))
    for outcome in judged:
        team.api.call("PUT", f"/v1/labels/{outcome}", {"correct": True})
    page = text_of(client.get("/agreement?agent=support"))
    for figures in ("Sample 3", "Balanced accuracy 1.00", "kappa 1.00", "It should pass 2 0 It should fail 0 1"):
        assert figures in page


def test_a_test_notice_with_nowhere_to_go_says_what_to_fill_in(client):
    address = accepted(form_on(client, "/settings/notifications").send(intent="test"))
    assert "Give a mail address or a Slack webhook." in text_of(client.get(address))


def test_a_judgement_is_marked_and_unmarked_and_a_run_exported(client, team):
    address = accepted(button_on(client, "/evaluations/refunds", "/start").send())
    eventually(lambda: team.api.get(f"/v1{address}")["status"] == "completed")
    judged = next(played for played in steps_of(team.api.get(f"/v1{address}/report")) if played["message"] == "Hi")
    outcome = judged["outcomes"][0]["id"]
    button = button_on(client, address, quote(outcome, safe=""))
    eventually(lambda: button.send(correct="false").status_code == 303)
    assert team.api.get(f"/v1/labels/{outcome}")["correct"] is False
    assert 'aria-pressed="true">Wrong' in client.get(address).text
    assert accepted(button.send(correct="")) == address
    assert team.api.items("/v1/labels") == []
    assert "Question 2?" in client.get(f"{address}/export").text


def test_a_run_is_cancelled(client, team, model):
    gate = Gate()
    model.respond = lambda received: gate.passed("Hello.")
    address = accepted(button_on(client, "/evaluations/refunds", "/start").send())
    accepted(button_on(client, address, "/cancel").send())
    gate.open()
    page = text_of(client.get(address))
    assert "Cancelled" in page
    assert not any(claim in page for claim in ("Waiting", "Scenarios pass at"))


def test_a_typed_secret_never_comes_back_and_a_stored_one_can_be_removed(client, team):
    typed = {"api_key": "sk-hush-hush", "headers": "X-Key: hush-hush", "timeout_ms": "soon"}
    refused = form_on(client, "/settings/models/main").send(typed)
    assert "This must be a number" in text_of(refused)
    assert "hush" not in refused.text
    accepted(form_on(client, "/settings/models/main").send({"api_key": "new"}, **{"['null','api_key']": "remove"}))
    assert team.api.get("/v1/models/main")["has_api_key"] is True
    accepted(form_on(client, "/settings/models/main").send(**{"['null','api_key']": "remove"}))
    assert team.api.get("/v1/models/main")["has_api_key"] is False


def test_a_models_protocol_is_chosen_and_kept(client, team):
    accepted(form_on(client, "/settings/models/main").send({"protocol": "anthropic"}))
    accepted(form_on(client, "/settings/models/main").send())
    assert team.api.get("/v1/models/main")["protocol"] == "anthropic"


def test_people_organizations_and_tokens(server, client, team):
    accepted(form_on(client, "/settings/people").send({"email": "new@example.com", "password": PASSWORD}))
    address = f"/settings/people/{team.admin.get('/v1/people/new@example.com')['id']}"
    viewer = signed_in(server, team, "new@example.com")
    assert "admin" in text_of(form_on(viewer, "/settings/retention").send({"retention_days": "1"}))
    assert team.api.get("/v1/settings")["retention_days"] == 30
    assert "rjp_" in form_on(viewer, "/account", "token").send({"name": "Laptop"}).text
    accepted(form_on(client, address, "role").send({"role": "admin"}))
    assert viewer.get("/new/agent").status_code == 200
    accepted(button_on(client, address, "/remove").send())
    assert viewer.get("/agents").headers["location"] == "/sign-in?next=%2Fagents"

    typed = {"name": "below", "admin.email": "boss@example.com", "admin.password": PASSWORD}
    accepted(form_on(client, "/new/organization").send(typed))
    accepted(form_on(client, "/settings/capabilities").send({"capabilities": "agents"}))
    assert [one["capabilities"] for one in team.admin.items("/v1/organizations")] == [["agents"]]


def test_a_rejected_event_is_taken_again_and_its_thread_erased(client, team):
    data = {"agent": "sales", "message": "Hi", "answer": "Hello.", "thread": "a/b?c"}
    event = {"specversion": "1.0", "type": "runjury.turn.completed.v1", "source": "shop", "id": "1", "data": data}
    team.api.http.post("/v1/events/turns", json=[event])
    eventually(lambda: team.api.items("/v1/events/rejected"))
    accepted(form_on(client, "/new/agent").send({"identifier": "sales", "_form": "observed"}, intent="publish"))
    accepted(button_on(client, "/settings/rejected", "/replay").send())
    eventually(lambda: client.get("/traces/thread", params={"name": "a/b?c"}).status_code == 200)

    form = form_on(client, "/settings/retention", "erasing")
    assert "Tick this to go on" in text_of(form.send({"thread": "a/b?c"}))
    accepted(form.send({"thread": "a/b?c", "sure": "true"}))
    eventually(lambda: "No real traffic yet" in client.get("/traces").text)


def test_a_cases_own_checks_are_shown_and_outlast_an_edit(client, team):
    path = "/v1/evaluations/refunds/test-set"
    team.api.call("PUT", f"{path}/cases/0", {"question": "When?", "checks": [contains("14 days", name="period")]})
    before = team.api.get(path)["cases"][0]["checks"]

    assert "Period" in text_of(client.get("/evaluations/refunds/test-set"))
    accepted(form_on(client, "/evaluations/refunds/test-set/cases/0").send({"question": "How long?"}))

    case = team.api.get(path)["cases"][0]
    assert (case["question"], case["checks"]) == ("How long?", before)
