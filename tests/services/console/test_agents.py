"""What the pages of agents and models say, and the ways out that they offer."""

import pytest
from aiohttp import web

from runjury_console.forms.codecs import CODECS
from tests.services.console.parsing import Parsed, button_on, form_in, form_on, text_of
from tests.services.console.test_editors import accepted, client, evaluation, model  # noqa: F401
from tests.services.ingest.publishing import event, publish, turns_of
from tests.support.api import eventually, scenario, step
from tests.support.chat import live, no_iban
from tests.support.mock_server import completion, verdict

pytestmark = pytest.mark.long

# ruff: noqa: F811

SUPPORT = {"identifier": "support", "model": "main", "prompt": "Help."}
POLITE = live("polite", "polite_tone", judge_model="judge")
POLITE_BY_MAIN = {"kind": "polite_tone", "judge_model": "main"}


def save(team, **fields):
    return team.api.call("PUT", "/v1/agents/support", SUPPORT | fields)


def followed(client, reply):
    return text_of(client.get(accepted(reply)))


def change_model(team, model, identifier, **fields):
    spec = {"identifier": identifier, "name": identifier, "base_url": model.url, "api_key": "hush"}
    team.api.call("PUT", f"/v1/models/{identifier}", spec | fields)


def test_deleting_a_model_names_its_older_versions_and_drafts_which_work_again_when_it_is_added(client, team, model):
    team.admin.call("POST", "/v1/agents/support/drafts", SUPPORT | {"prompt": "Draft."})
    team.api.call("POST", "/v1/evaluations/refunds/scenarios", scenario("Own", step("Hi", POLITE_BY_MAIN)))
    assert "cannot be deleted" in text_of(client.get("/settings/models/main/delete"))
    own = evaluation(team)["scenarios"][-1]["id"]
    team.api.call("DELETE", f"/v1/evaluations/refunds/scenarios/{own}")
    save(team, model="judge")

    links = Parsed(client.get("/settings/models/main/delete").text).values("a", "href")
    named = ["/agents/support?version=1", "/agents/support?version=2", "/evaluations/refunds?version=2"]
    assert [link for link in links if "?version=" in link] == named
    assert [use["drafts"] for use in team.api.get("/v1/models/main/uses")["uses"]] == [[], []]
    accepted(button_on(client, "/settings/models/main/delete", "/delete").send())
    chat = {"model": "support@1", "messages": [{"role": "user", "content": "Hi"}]}
    assert "Add a model with that identifier again" in team.api.http.post("/v1/chat/completions", json=chat).text

    team.api.call("POST", "/v1/models", {"identifier": "main", "name": "newer", "base_url": model.url})
    team.api.call("POST", "/v1/chat/completions", chat)
    assert model.received[-1].body["model"] == "main"
    assert team.admin.call("POST", "/v1/agents/support/drafts/2/publish")["prompt"] == "Draft."


def test_a_test_of_a_model_names_the_cause(client, team, model):
    def tested(**fields):
        change_model(team, model, "main", **fields)
        return text_of(button_on(client, "/settings", "/main/test").send())

    def respond(received):
        if received.headers.get("Authorization") == "Bearer wrong":
            return web.json_response({"error": {"message": "Incorrect key: wrong"}}, status=401)
        if received.body["model"] == "vectors" and received.path == "/v1/embeddings":
            return {"data": [{"embedding": [1.0, 0.0]}]}
        if received.path != "/v1/chat/completions":
            return web.Response(status=404)
        return "OK" if received.body["model"] == "main" else web.json_response({"error": "No such model"}, status=400)

    model.respond = respond
    whole = f"{model.url}/v1/chat/completions"
    assert "The saved model works. It answered in" in tested(base_url=whole)
    assert "The address ends in /chat/completions" in tested(base_url=whole, protocol="responses")
    assert "mostly ends in /v1" in tested()
    assert "Check the model's name" in tested(base_url=whole, name="mian")
    assert "It gives embeddings" in tested(base_url=f"{model.url}/v1", name="vectors")
    refused = tested(base_url=whole, api_key="wrong")
    assert "Enter the API key again." in refused
    assert "HTTP 401" in refused
    assert "wrong" not in refused
    assert "works" in text_of(form_on(client, "/settings/models/main").send({"api_key": "right"}, intent="test"))


@pytest.mark.parametrize("by_editor", [False, True])
def test_a_rollback_runs_on_what_that_version_ran_on_and_says_what_it_removes(client, team, model, by_editor):
    change_model(team, model, "main", name="newer")
    assert "The next version runs on newer" in text_of(client.get("/agents/support/checks"))
    save(team, live_checks=[no_iban()])
    said = "It lacks 1 live check of version 2: no-iban. Its turns go unchecked. It runs on main, and not on newer."
    old = "/agents/support/edit?version=1" if by_editor else "/agents/support?version=1"
    assert said in text_of(client.get(old))

    sent = form_on(client, old).send(intent="publish") if by_editor else button_on(client, old, "/restore").send()

    assert f"Version 3 is live. {said}" in followed(client, sent)
    assert team.api.get("/v1/agents/support")["pinned_model"]["name"] == "main"


def test_a_rollback_through_the_api_keeps_the_model_and_the_endpoints_secret(client, team, model):
    endpoint = {"url": f"{model.url}/own"}
    save(team, model=None, prompt=None, endpoint=endpoint | {"headers": {"X-Key": "hush"}})
    save(team, model=None, prompt=None, endpoint={"url": f"{model.url}/other", "headers": {"X-Key": "other"}})
    team.api.call("PUT", "/v1/agents/support?restores=2", {"identifier": "support", "endpoint": endpoint})
    model.respond = lambda received: {"answer": received.headers["X-Key"].upper()}
    chat = {"model": "support", "messages": [{"role": "user", "content": "Hi"}]}
    assert team.api.call("POST", "/v1/chat/completions", chat)["choices"][0]["message"]["content"] == "HUSH"

    change_model(team, model, "main", name="newer")
    assert team.api.call("PUT", "/v1/agents/support?restores=1", SUPPORT)["pinned_model"]["name"] == "main"
    assert "restores" in team.api.errors("PUT", "/v1/agents/support?restores=9", SUPPORT)


def test_errors_show_and_a_removed_check_has_no_pass_rate(client, team):
    save(team, live_checks=[no_iban(mode="observe")])
    publish(team.api, [event("support"), *(event("support", answer=None, error="Down.") for _ in range(9))])
    turns_of(team.api, "support", 10, outcomes=1)
    for page in ("/", "/agents/support"):
        assert "9 of 10 turns erred" in text_of(client.get(page))

    save(team)
    overview, agent = (text_of(client.get(page)) for page in ("/", "/agents/support"))
    assert "100%" not in overview
    assert all(words in overview for words in ("1 agent unchecked", "Removed: no-iban"))
    assert all(words in agent for words in ("Unchecked.", "no-iban Removed The live version does not have this check"))


def test_a_new_agent_has_nothing_of_a_deleted_one(client, team):
    spec = SUPPORT | {"live_checks": [no_iban(mode="observe")]}
    save(team, **spec)
    team.api.finished(team.api.start("refunds"))
    publish(team.api, [event("support", answer="NL91ABNA0417164300")])
    eventually(lambda: team.api.get("/v1/agents/support/live-checks")["checks"][0]["failed"])
    team.api.call("POST", "/v1/agents/support/backtests")
    assert "Take it out of refunds" in text_of(client.get("/agents/support/versions"))
    team.api.call("POST", "/v1/agents", SUPPORT | {"identifier": "other"})
    team.api.call("PUT", "/v1/evaluations/refunds", {"identifier": "refunds", "agents": ["other"]})
    assert "It took 1 real turn in the last 7 days" in text_of(client.get("/agents/support/versions"))
    team.api.call("DELETE", "/v1/agents/support")
    team.api.call("POST", "/v1/agents", spec)

    rates = team.api.get("/v1/agents/support/live-checks")
    assert (rates["turns"], rates["checks"][0]["failed"]) == (0, 0)
    assert [one["turns"] for one in team.api.get("/v1/live-checks")["agents"]] == [0, 0]
    for path in ("agents/support/trends", "agents/support/backtests", "turns?agent=support", "threads?agent=support"):
        assert team.api.call("GET", f"/v1/{path}")["items"] == []
    assert team.api.call("POST", "/v1/agents/support/backtests/preview")["turns"] == 0
    for page in ("/", "/agents/support/evaluations"):
        assert not [link for link in Parsed(client.get(page).text).values("a", "href") if link.startswith("/runs/")]
    assert "Version 2 was that of a deleted agent" in text_of(client.get("/agents/support?version=2"))


def test_a_new_agent_has_no_alert_analysis_or_label_of_a_deleted_one(client, team, model):
    model.respond = lambda received: verdict(0)
    check = live("polite", "polite_tone", "review", sample=1, alert={"failure_share": 1, "over_last": 1})
    spec = SUPPORT | {"identifier": "again", "live_checks": [check]}

    def listed():
        lists = [team.api.get(f"/v1/{path}", agent="again")["items"] for path in ("alerts", "analyses", "labels")]
        return [len(one) for one in (*lists, team.api.get("/v1/agreement", agent="again")["checks"])]

    for life in (1, 2):
        team.api.call("POST", "/v1/agents", spec)
        assert listed() == [0, 0, 0, 0]
        publish(team.api, [event("again")])
        [turn] = turns_of(team.api, "again", 1, outcomes=1)
        team.api.call("PUT", f"/v1/labels/{turn['outcomes'][0]['id']}", {"correct": True})
        team.api.call("POST", "/v1/analyses", {"agent": "again", "rules_only": True})
        eventually(lambda: listed() == [1, 1, 1, 1])
        assert text_of(client.get("/alerts")).count("This is about a deleted agent") == life - 1
        team.api.call("DELETE", "/v1/agents/again")

    team.admin.call("POST", "/v1/agents/again/drafts", spec)
    assert [team.admin.get(f"/v1/{path}", agent="again")["items"] for path in ("turns", "analyses")] == [[], []]


def test_a_key_that_is_held_to_a_limit_cannot_spend_through_a_models_test(client, team, model):
    limited = team.api.with_new_key("read", "manage", monthly_limit={"turns": 5})
    for api in (limited, limited.with_new_key("manage")):
        api.refusal(403, "POST", "/v1/models/main/test")
    assert not model.received
    assert team.api.call("POST", "/v1/models/main/test")["works"]


@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_a_models_test_shows_no_secret_that_the_provider_repeats(client, team, model, status):
    def repeat(received):
        return web.json_response({"error": {"message": "hush-key hush-header hush-query"}}, status=status)

    model.respond = repeat
    secrets = {"api_key": "hush-key", "headers": {"X-Key": "hush-header"}}
    change_model(team, model, "main", base_url=f"{model.url}/v1?key=hush-query", **secrets)
    tested = team.api.call("POST", "/v1/models/main/test")
    assert not tested["works"]
    assert "hush" not in str(tested)


def test_restoring_a_version_with_todays_endpoint_keeps_that_endpoints_secret(client, team, model):
    endpoint = {"url": f"{model.url}/own"}
    save(team, model=None, prompt=None, endpoint=endpoint | {"headers": {"X-Key": "hush"}})
    team.api.call("PUT", "/v1/agents/support?restores=1", {"identifier": "support", "endpoint": endpoint})
    model.respond = lambda received: {"answer": received.headers["X-Key"].upper()}
    chat = {"model": "support", "messages": [{"role": "user", "content": "Hi"}]}
    assert team.api.call("POST", "/v1/chat/completions", chat)["choices"][0]["message"]["content"] == "HUSH"


@pytest.mark.parametrize(("typed", "share"), [("30", 0.3), ("30 %", 0.3), ("0.3%", 0.003), ("1%", 0.01), ("100", 1)])
def test_a_share_is_read_in_percent_and_shown_as_it_is_read(typed, share):
    codec = CODECS["share"]
    assert codec.read(typed) == codec.read(codec.show(share)) == share


def test_a_share_that_could_be_read_in_two_ways_is_refused_and_a_versions_line_says_all_of_a_check(client, team):
    judged = live("kind", "llm_judge", "review", expected="Kind?", threshold=0.7, sample=0.25, description="Be kind.")
    asking = no_iban("asks", where="input")
    save(team, live_checks=[judged, no_iban(reask=True), asking], reask_attempts=3, fallback_reply="Sorry, no.")
    alert = {"live_checks.0.alert.failure_share": "0.3", "live_checks.0.alert.over_last": "50"}
    refused = form_on(client, "/agents/support/checks").send(alert, intent="publish")
    assert "This could mean 30% or 0.3%." in text_of(refused)

    page = followed(
        client, form_in(refused, client).send({"live_checks.0.alert.failure_share": "30%"}, intent="publish")
    )

    line = "kind Be kind. Review 25% Answer LLM judge: Kind? Pass score 0.7 · Judged by main 30% of the last 50"
    for words in (line, "Block, re-ask", "Fallback reply Sorry, no. Attempts after a blocked answer 3"):
        assert words in page


def test_live_checks_are_written_with_the_rest_of_a_version(client, team):
    adding = '["add", ["live_checks"], {"kind": "not_contains", "mode": "block"}]'
    for address, number, fields in (("/new/agent", 0, {"identifier": "new"}), ("/agents/new/edit", 1, {})):
        form = form_in(form_on(client, address).send(fields, do=adding), client)
        check = {f"live_checks.{number}.name": f"rule-{number}", f"live_checks.{number}.expected": "rude"}
        accepted(form.send(check | {"prompt": address}, intent="publish"))

        saved = team.api.get("/v1/agents/new")
        assert (saved["version"], saved["prompt"], len(saved["live_checks"])) == (number + 1, address, number + 1)
    by_number = text_of(client.get("/agents/new?version=1"))
    assert ("rule-0 Block" in by_number, "rule-1 Block" in by_number) == (True, False)


def test_keep_mine_overrules_only_the_version_that_was_seen_and_keeps_its_other_changes(client, team):
    form = form_on(client, "/agents/support/edit")
    save(team, prompt="Theirs.", live_checks=[no_iban()])
    draft = accepted(form.send({"prompt": "Mine."}, intent="publish"))
    page = text_of(client.get(draft))
    assert "Both changed: prompt." in page
    assert "It lacks" not in page
    keep_mine = button_on(client, draft, "/publish")
    save(team, prompt="A third's.", live_checks=[no_iban()])

    again = accepted(keep_mine.send())
    assert team.api.get("/v1/agents/support")["prompt"] == "A third's."
    accepted(button_on(client, again, "/publish").send())

    saved = team.api.get("/v1/agents/support")
    assert (saved["prompt"], len(saved["live_checks"])) == ("Mine.", 1)


def test_keep_mine_settles_the_clash_of_an_evaluations_draft(client, team):
    first, second = (f"/v1/evaluations/refunds/scenarios/{one['id']}" for one in evaluation(team)["scenarios"])
    draft = team.admin.call("POST", "/v1/evaluations/refunds/drafts", {})["version"]
    draft = team.admin.call("PUT", f"{first}?draft={draft}", scenario("Mine", step("Hi")))["version"]
    team.api.call("PUT", first, scenario("Theirs", step("Hi")))
    team.api.call("PUT", second, scenario("Also theirs", step("Hi")))

    clashed = accepted(button_on(client, f"/evaluations/refunds?version={draft}", "/publish").send())
    assert "Both changed: scenarios ('Mine')." in text_of(client.get(clashed))
    accepted(button_on(client, clashed, "/publish").send())

    assert [one["title"] for one in evaluation(team)["scenarios"]] == ["Mine", "Also theirs"]


def ended(client, address):
    return eventually(lambda: "data-refresh" not in (page := client.get(address)).text and text_of(page))


def test_a_backtest_whose_judge_refuses_its_key_says_so_and_can_be_started_again(client, team, model):
    publish(team.api, [event("support")])
    turns_of(team.api, "support", 1)
    save(team, live_checks=[POLITE])
    model.respond = lambda received: web.json_response({"error": {"message": "Bad key, for: On its way."}}, status=401)
    address = accepted(form_on(client, "/agents/support/backtest").send())

    page = ended(client, address)
    assert all(words in page for words in ("The judge 'judge' of the check 'polite' does not work", "HTTP 401"))
    assert not any(words in page for words in ("100%", "On its way."))

    model.respond = lambda received: verdict(1)
    assert "Would have been blocked 0%" in ended(client, accepted(button_on(client, address, "/again").send()))


def test_a_try_shows_its_newest_calls_re_asks_and_failed_checks_and_an_agent_with_only_drafts_is_backtested_on_them(
    client, team, model
):
    call = {"id": "c1", "type": "function", "function": {"name": "look_up", "arguments": "{}"}}
    replies = iter([completion(None, tool_calls=[call], finish_reason="tool_calls"), "NL91ABNA0417164300", "Go away."])
    model.respond = lambda received: next(replies)
    checks = [no_iban(reask=True), live("kind", "not_contains", "observe", expected="Go away")]
    spec = SUPPORT | {"identifier": "new", "tools": [{"name": "look_up", "result": "Found it."}], "live_checks": checks}
    team.admin.call("POST", "/v1/agents/new/drafts", spec)

    page = text_of(form_on(client, "/agents/new/try").send({"message": "Hi"}))
    for words in ("look_up", "Found it.", "Attempt 1 was withheld, and the agent was asked again", "Failed kind"):
        assert words in page

    assert "It will read 1 turn" in text_of(client.get("/agents/new/backtest"))
    assert "kind Observe 0 passed 1 failed" in ended(client, accepted(form_on(client, "/agents/new/backtest").send()))


def test_the_least_score_says_what_it_decides(client, team):
    page = text_of(client.get("/evaluations/refunds/settings"))
    assert "the command line fails the run and a scheduled run alerts" in page
    assert "A run's verdict stays as it is." in page


def test_an_edit_of_an_agent_that_was_deleted_and_added_again_is_kept_and_saved_only_when_asked(client, team):
    spec = SUPPORT | {"identifier": "again"}
    team.api.call("POST", "/v1/agents", spec)
    form = form_on(client, "/agents/again/edit")
    team.api.call("DELETE", "/v1/agents/again")
    team.api.call("POST", "/v1/agents", spec)

    warned = form.send({"prompt": "Mine."}, intent="publish")
    assert "was that of a deleted agent" in text_of(warned)
    assert team.api.get("/v1/agents/again")["prompt"] == "Help."

    accepted(form_in(warned, client).send(intent="publish"))
    assert team.api.get("/v1/agents/again")["prompt"] == "Mine."


def test_a_rollout_takes_no_share_that_could_be_read_in_two_ways_and_says_what_its_candidate_lacks(client, team):
    save(team, live_checks=[no_iban()])
    refused = form_on(client, "/agents/support/rollout").send({"share": "0.1"})
    assert "This could mean 10% or 0.1%." in text_of(refused)

    page = followed(client, form_in(refused, client).send({"share": "25"}))

    assert "Version 1 has 25% of the chat traffic." in page
    assert "whatever the verdict says. It lacks 1 live check of version 2: no-iban." in page


def test_a_backtest_of_an_agent_without_a_model_asks_for_a_judge(client, team, model):
    team.api.call("PUT", "/v1/settings", {"default_judge": None})
    save(team, model=None, live_checks=[live("polite", "polite_tone")])
    address = accepted(form_on(client, "/agents/support/backtest").send({"model": "judge"}))
    assert team.api.get(f"/v1{address}")["model"] == "judge"
