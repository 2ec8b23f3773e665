"""Evaluations, their test sets, runs and schedules, as an admin uses them."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_console.forms.merging import EditMerge
from runjury_console.web import charts
from runjury_console.web.templates import environment
from runjury_contracts.live.rates import TrendPoint
from tests.services.console.parsing import Parsed, button_on, form_in, form_on, text_of
from tests.services.console.test_editors import accepted, client, evaluation, model  # noqa: F401
from tests.support.api import contains, eventually, scenario, step
from tests.support.mock_server import Gate

pytestmark = pytest.mark.long

# ruff: noqa: F811

HOME = "/evaluations/refunds"
API = f"/v1{HOME}"
SETTINGS = f"{HOME}/settings"


def agent_with(team, name, *variables):
    prompt = " ".join(f"{{{{ {variable['name']} }}}}" for variable in variables) or "Help."
    agent = {"identifier": name, "model": "main", "prompt": prompt, "variables": variables}
    team.api.call("POST", "/v1/apply?force=true", {"agents": [agent]})


def stored_set(team):
    return team.api.get(f"{API}/test-set")


def quick_run(team, **request):
    return team.admin.finished(team.admin.start("refunds", **{"filter": "Question 0", **request}))["id"]


def links(reply):
    return Parsed(reply.text).values("a", "href")


def test_runs_schedules_and_open_forms_follow_a_renamed_evaluation(client, team):
    first, second = quick_run(team), quick_run(team)
    team.api.call("POST", "/v1/schedules", {"evaluation": "refunds", "cron": "0 6 * * 1"})
    adding, deleting = form_on(client, f"{HOME}/new/case"), button_on(client, SETTINGS, "/delete")
    accepted(form_on(client, SETTINGS).send({"identifier": "returns"}))
    assert "No run fits" in text_of(client.get("/runs?evaluation=refunds"))
    team.api.call("POST", "/v1/evaluations", {"identifier": "refunds", "agents": ["support"]})

    assert accepted(adding.send({"question": "More?"})) == "/evaluations/returns/test-set"
    assert "/evaluations/returns?version=1" in links(client.get(f"/runs/{first}"))
    assert "1 scenario in both runs" in text_of(client.get(f"/runs/{second}/compare"))
    for name, is_theirs in (("returns", True), ("refunds", False)):
        assert (f"/runs/{first}" in links(client.get(f"/evaluations/{name}/runs"))) == is_theirs
        settings = text_of(client.get(f"/evaluations/{name}/settings"))
        assert ("Every Monday" in settings, "It has 1 schedule" in settings) == (is_theirs, is_theirs)
    accepted(deleting.send())
    assert [one["identifier"] for one in team.api.items("/v1/evaluations")] == ["refunds"]


def test_a_comparison_has_the_older_version_first_can_be_swapped_and_has_pages(client, team, model):
    cases = [{"question": f"Question {number}?", "keywords": ["Hello"]} for number in range(26)]
    team.api.call("PUT", f"{API}/test-set", {"cases": cases})
    team.api.call("PUT", "/v1/agents/support", {"identifier": "support", "model": "main", "prompt": "Worse."})
    model.respond = lambda received: "No." if "Worse." in json.dumps(received.body) else "Hello."
    newer, older = (quick_run(team, agent=f"support@{version}", filter="Question") for version in (2, 1))

    for run in (older, newer):
        first = client.get(f"/runs/{run}/compare")
        assert "Broke 26" in text_of(first)
        assert f"/runs/{newer}?position=0" in links(first)
    swapped, rest = (
        text_of(client.get(next(link for link in links(first) if word in link))) for word in ("swap=", "show=broke")
    )
    assert "Fixed 26" in swapped
    assert ("26 to 26 of 26." in rest, "Question 25?" in rest, "Question 0?" in rest) == (True, True, False)


def test_a_scenario_that_passes_less_often_is_listed(client, team, model):
    before = quick_run(team, repeats=2)
    answers = iter(["No."])
    model.respond = lambda received: next(answers, "Hello.")
    quick_run(team, repeats=2)
    page = text_of(client.get(f"/runs/{before}/compare"))
    assert ("Worse in part: 1" in page, "Worsened Question 0?" in page) == (True, True)


def test_a_case_with_its_own_method_has_one_pass_score_which_the_run_shows(client, team):
    method = {"kind": "near_match", "threshold": 0.5}
    case = {"question": "Question 0?", "expected": "Hello!", "method": method, "threshold": 0.9}
    team.api.call("PUT", f"{API}/test-set/cases/0", case)
    form = form_on(client, f"{HOME}/test-set/cases/0")
    assert [value for name, value in form.fields if "'threshold'" in name] == ["90"]

    assert "mean 60% or 0.6%" in text_of(form.send({"method.threshold": "0.6"}))
    accepted(form.send({"method.threshold": "60"}))

    saved = stored_set(team)["cases"][0]
    assert (saved["method"]["threshold"], saved["threshold"]) == (0.6, None)
    assert "pass score 0.6 (60 of 100)" in text_of(client.get(f"/runs/{quick_run(team)}"))


def test_several_methods_are_added_at_once_and_exact_match_does_not_trim(client, team, model):
    drawn = form_on(client, f"{HOME}/test-set/methods").send({"_more": ["exact_match", "near_match"]}, do="[]")
    accepted(form_in(drawn, client).send({"methods.2.threshold": "85"}))

    _, exact, near = stored_set(team)["methods"]
    assert (exact["kind"], exact["trim"], near["threshold"]) == ("equals", False, 0.85)
    assert "Exact match Passes or fails Near match Pass score 85 of 100" in text_of(client.get(f"{HOME}/test-set"))


def test_a_first_import_asks_for_the_value_that_an_agent_requires(client, team):
    agent_with(team, "sizes", {"name": "size", "type": "number"})
    team.api.call("POST", "/v1/evaluations", {"identifier": "new", "agents": ["sizes"]})
    form = form_on(client, "/evaluations/new/test-set/import")

    def send(size):
        fields = dict(form.fields) | {form.name_of("values.size"): size, "intent": "import"}
        return client.post(form.action, data=fields, files={"file": ("cases.csv", b"question\nWhy?")})

    assert "Value “size” is required by the agent" in text_of(send(""))
    assert "This must be a number" in text_of(send("large"))
    accepted(send("2.5"))
    assert team.api.get("/v1/evaluations/new/test-set")["values"] == {"size": 2.5}


@pytest.mark.parametrize("in_a_draft", [False, True])
def test_an_agent_that_requires_a_value_joins_once_that_is_given(client, team, in_a_draft):
    agent_with(team, "speaker", {"name": "lang"})
    team.api.call("POST", f"{API}/scenarios", scenario("Dutch", step("Hoi"), values={"lang": "nl"}))
    ids = [one["id"] for one in evaluation(team)["scenarios"]]
    query = "?version=3" if in_a_draft and team.admin.call("POST", f"{API}/drafts", {}) else ""

    asked = form_on(client, SETTINGS + query).send({"agents": ["support", "speaker"]})
    assert ("An agent requires these" in text_of(asked), "scenarios[" in text_of(asked)) == (True, False)
    accepted(form_in(asked, client).send({"values.lang": "en"}))

    saved = team.admin.get(f"{API}/versions/{4 if in_a_draft else 3}")
    assert [(one["id"], one["values"]["lang"]) for one in saved["scenarios"]] == list(
        zip(ids, ["en", "en", "nl"], strict=True)
    )
    assert (saved["test_set"]["values"], saved["test_set"]["case_count"]) == ({"lang": "en"}, 3)


def test_values_keep_their_type_and_one_that_only_one_agent_allows_is_saved(client, team):
    size = {"name": "size", "type": "number", "default": 1}
    agent_with(team, "support", size, {"name": "vip", "type": "boolean", "default": False})
    agent_with(team, "strict", size | {"type": "integer"}, size | {"name": "price"})
    team.api.call("PUT", API, {"identifier": "refunds", "agents": ["support", "strict"]})
    typed = {"values.size": "2.5", "values.vip": "true", "values.price": "1.50"}

    for page in (f"scenarios/{evaluation(team)['scenarios'][0]['id']}", "test-set/cases/0", "test-set/methods"):
        accepted(form_on(client, f"{HOME}/{page}").send(typed))

    holders = evaluation(team)["scenarios"][0], stored_set(team)["cases"][0], stored_set(team)
    assert {json.dumps(one["values"], sort_keys=True) for one in holders} == {
        '{"price": "1.50", "size": 2.5, "vip": true}'
    }
    assert "whole number for the agent 'strict', whose steps will fail" in text_of(client.get(HOME))


def test_a_drafts_run_is_marked_and_graded_again_by_that_draft(client, team):
    team.admin.call("POST", f"{API}/drafts", {})
    run = quick_run(team, version=2)
    team.admin.call("PUT", f"{API}/drafts/2", {"scenarios": []})

    again = accepted(form_on(client, f"/runs/{run}/regrade").send())

    assert team.admin.get(f"/v1{again}")["evaluation_version"] == 3
    listed = text_of(client.get("/runs"))
    assert "Graded again refunds Draft 3 support 1 " in listed
    assert (listed.count("Draft"), listed.count("Graded again")) == (2, 1)


def test_the_page_of_a_run_that_is_deleted_under_way_says_so_and_stops_refreshing(client, team, model):
    gate = Gate()
    model.respond = lambda received: gate.passed("Hello.")
    address = accepted(button_on(client, HOME, "/start").send())
    team.api.call("DELETE", f"/v1{address}")
    gate.open()

    refreshed = client.get(address, headers={"runjury-script": "1"})

    assert (refreshed.status_code, refreshed.headers["content-type"][:9]) == (200, "text/html")
    assert ("is not here" in text_of(refreshed), "data-refresh" in refreshed.text) == (True, False)


def test_run_as_offers_every_key_preselects_none_and_says_why_one_cannot_run(client, team):
    reader = team.api.with_new_key("read").key_id
    page = client.get("/new/evaluation")
    assert "test (may not take turns)" in text_of(page)
    assert dict(form_in(page, client).fields)["['text','run_as']"] == ""

    accepted(form_on(client, SETTINGS).send({"run_as": reader}))
    start = button_on(client, SETTINGS, "/start")
    assert "“test” may not take turns. Choose another" in text_of(client.get(accepted(start.send())))
    team.api.call("DELETE", f"/v1/keys/{reader}")
    assert "“test” was revoked. Choose another" in text_of(client.get(accepted(start.send())))


def test_settings_run_each_agent_and_keep_one_that_a_schedule_runs(client, team):
    team.api.call("POST", "/v1/agents", {"identifier": "loose", "prompt": "Help."})
    team.api.call("PUT", API, {"identifier": "refunds", "agents": ["support", "loose"], "judge_model": "judge"})
    team.api.call("POST", "/v1/schedules", {"evaluation": "refunds", "cron": "0 6 * * 1", "agents": ["loose"]})
    buttons = {dict(form.fields).get("agent"): form for form in Parsed(client.get(SETTINGS).text, client).forms}

    assert team.api.get(f"/v1{accepted(buttons['support'].send())}")["agent"] == "support"
    with_a_model = accepted(form_on(client, accepted(buttons["loose"].send())).send({"model": "main"}))
    assert team.api.get(f"/v1{with_a_model}")["agent"] == "loose"
    assert "“Every Monday at 06:00” runs loose" in text_of(form_on(client, SETTINGS).send({"agents": "support"}))


def test_publishing_a_draft_says_that_it_stops_a_schedule(client, team):
    team.api.call("POST", "/v1/agents", {"identifier": "loose", "prompt": "Help."})
    team.api.call("PUT", API, {"identifier": "refunds", "agents": ["support", "loose"], "judge_model": "judge"})
    draft = accepted(button_on(client, f"{HOME}/versions", "/draft").send())
    draft = accepted(form_on(client, draft.replace(HOME, SETTINGS)).send({"agents": "support"}))
    team.api.call("POST", "/v1/schedules", {"evaluation": "refunds", "cron": "0 6 * * 1", "agents": ["loose"]})

    assert "starts no runs" in text_of(client.get(accepted(button_on(client, draft, "/publish").send())))


def test_a_stored_schedule_keeps_a_key_that_may_not_take_turns(client, team, server):
    made = team.api.call("POST", "/v1/schedules", {"evaluation": "refunds", "cron": "0 6 * * 1"})["id"]
    reader = team.api.with_new_key("read").key_id
    server.sql(f"UPDATE orchestrator_schedules SET key = '{reader}' WHERE id = '{made}'")

    assert "no longer works" not in text_of(client.get(f"/schedules/{made}"))
    accepted(form_on(client, f"/schedules/{made}").send({"time_zone": "Europe/Berlin"}))
    assert team.api.get(f"/v1/schedules/{made}")["key"] == reader


def test_a_schedule_whose_tick_failed_says_why_and_what_to_do(client, team, server):
    made = team.api.call("POST", "/v1/schedules", {"evaluation": "refunds", "cron": "0 6 * * 1"})["id"]
    team.api.call("PUT", "/v1/agents/support", {"identifier": "support", "prompt": "Help."})
    server.sql(f"UPDATE orchestrator_schedules SET due_at = created_at WHERE id = '{made}'")
    eventually(lambda: team.api.get(f"/v1/schedules/{made}")["last_tick"])

    page = text_of(client.get(f"/schedules/{made}"))

    cause = "A model is required, because the agent 'support' names none."
    assert (f"{cause} Mend the agent" in page, "Its first time has not come" in page) == (True, False)
    assert cause in text_of(client.get(f"{HOME}/schedules"))


def test_two_admins_change_different_parts_of_one_form_and_both_changes_are_kept(client, team):
    agent_with(team, "support", {"name": "lang", "default": "nl"})
    own = team.api.call("POST", f"{API}/scenarios", scenario("Long", step("a", contains("a")), step("b")))
    edits = {
        f"scenarios/{own['scenarios'][-1]['id']}": (
            {"steps.1.message": "B", "title": "Theirs"},
            {"steps.0.message": "A"},
        ),
        "test-set/cases/1": ({"expected": "Theirs."}, {"question": "Mine?"}),
        "test-set/methods": ({"methods.0.name": "theirs"}, {"values.lang": "en"}),
        "settings": ({"judge_model": "main"}, {"description": "Mine."}),
    }
    stale = {page: form_on(client, f"{HOME}/{page}") for page in edits}

    for page, (theirs, mine) in edits.items():
        accepted(form_on(client, f"{HOME}/{page}").send(theirs))
        accepted(stale[page].send(mine))

    for page, (theirs, mine) in edits.items():
        form = form_on(client, f"{HOME}/{page}")
        assert {path: dict(form.fields)[form.name_of(path)] for path in theirs | mine} == theirs | mine


def test_saving_again_after_a_clash_replaces_only_the_field_that_clashed(client, team):
    stale, other = (form_on(client, f"{HOME}/test-set/cases/0") for _ in range(2))
    accepted(other.send({"question": "Theirs?", "expected": "Theirs."}))

    accepted(form_in(stale.send({"question": "Mine?"}), client).send())

    assert [stored_set(team)["cases"][0][name] for name in ("question", "expected")] == ["Mine?", "Theirs."]


def test_a_case_is_found_by_identity_for_a_removal_and_in_a_draft_that_was_saved_elsewhere(client, team):
    first, second = (button_on(client, f"{HOME}/test-set", f"/cases/{at}/delete") for at in (0, 1))
    accepted(first.send())
    team.api.call("POST", f"{API}/test-set/cases", {"question": "Last?"})
    accepted(second.send())
    draft = team.admin.call("POST", f"{API}/drafts", {})["version"]
    stale = form_on(client, f"{HOME}/test-set/cases/1?version={draft}")
    team.admin.call("DELETE", f"{API}/test-set/cases/0", params={"draft": draft})

    accepted(form_in(stale.send({"question": "Edited?"}), client).send())

    assert [case["question"] for case in stored_set(team)["cases"]] == ["Question 2?", "Last?"]
    assert [case["question"] for case in team.admin.get(f"{API}/test-set", version=draft + 2)["cases"]] == ["Edited?"]


async def test_the_label_of_an_expected_answer_stays_on_one_line(client, team, user):
    team.api.call("PUT", f"{API}/test-set/cases/0", {"question": "Question 0?", "expected": "Hello."})
    await user.sign_in(team)
    await user.page.goto(f"/runs/{quick_run(team)}")

    lines = "label => { const all = new Range(); all.selectNodeContents(label); return all.getClientRects().length }"
    assert await user.page.locator(".said > .label", has_text="Expected").evaluate(lines) == 1


def test_a_trend_plots_the_mean_score_beside_the_pass_rate():
    now = datetime.now(UTC)
    shared = {"name": "tone", "agent_version": 1, "start": now, "failed": 0, "undecided": 0, "pass_rate": 1}
    points = [TrendPoint.model_construct(**shared, passed=count, mean_score=mean) for count, mean in ((3, 1), (1, 0.6))]

    [chart] = charts.trends(points, now - timedelta(1), now)

    drawn = Parsed(str(environment().globals["charts"].trend(chart)))
    assert [float(y.removesuffix("%")) for y in drawn.values("circle", "cy")] == [0, 10]


ROWS = st.lists(st.fixed_dictionaries({"n": st.integers(0, 2)}), min_size=2, max_size=3)
DOCUMENTS = st.dictionaries(st.sampled_from("abc"), st.none() | st.integers(0, 2) | ROWS)


@given(DOCUMENTS, DOCUMENTS, DOCUMENTS)
def test_without_a_clash_it_makes_no_difference_who_saved_first(read, mine, latest):
    merge = EditMerge()
    document = merge.of(read, mine, latest)
    assert merge.clashed or document == EditMerge().of(read, latest, mine)
    assert (EditMerge().of(read, mine, read), EditMerge().of(read, read, latest)) == (mine, latest)
