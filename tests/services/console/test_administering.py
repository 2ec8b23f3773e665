"""What the pages of settings, keys, people and signing in say, and where they lead."""

import json
import re
from contextlib import suppress
from urllib.parse import urlsplit

import httpx
import pytest

from runjury_alerting.notices.domain import failing_check
from runjury_cli.commands.erase import _state as state_of_erasure
from runjury_console.forms.merging import merged
from runjury_console.sign_in.devices import device_of
from runjury_console.web.formats import cost
from runjury_contracts.live.rates import Breach
from runjury_registry.audit.descriptions import BATCH
from tests.services.console.crawling import signed_in
from tests.services.console.parsing import button_on, form_in, form_on, text_of
from tests.services.console.test_editors import accepted, client, model  # noqa: F401
from tests.services.ingest.publishing import event, publish
from tests.support.api import NO_TLS, eventually, scenario, step
from tests.support.people import ADMIN, PASSWORD, new_organization
from tests.support.provider import Provider

pytestmark = pytest.mark.long

# ruff: noqa: F811
FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"


def shows(client, address, words):
    return eventually(lambda: words in (text := text_of(client.get(address))) and text)


def erase(client, what, name):
    form = form_in(form_on(client, "/settings/retention", "erasing").send({"what": what}, do="[]"), client, "erasing")
    return accepted(form.send({what: name, "sure": "true"}))


def test_an_erasure_says_how_many_turns_it_took_or_that_nothing_matched(client, team):
    users = {"a": "u-1", "b": None, "c": "u-2", "d": "u-1 "}
    publish(team.api, [event("support", name, thread="t", user=user) for name, user in users.items()])
    eventually(lambda: len(team.api.items("/v1/turns")) == 4)

    assert "Erased" not in shows(client, erase(client, "thread", "u-1"), "Nothing matched.")
    page = erase(client, "user", "u-1 ")

    erasure = page.rpartition("=")[2]
    assert erasure in shows(client, page, "keep its id")
    assert "Erased 3 turns." in text_of(client.get(page))
    assert team.api.get(f"/v1/erasures/{erasure}")["turns"] == 3
    assert [turn["user"] for turn in team.api.items("/v1/turns")] == ["u-2"]


def test_an_erasure_that_nobody_counted_does_not_say_that_nothing_matched(server, team):
    client = signed_in(server, team)
    page = erase(client, "thread", "t")
    shows(client, page, "Nothing matched.")

    server.sql(f"UPDATE registry_erasures SET turns_found = '{{}}' WHERE organization = '{team.identifier}'")

    assert "Nothing matched" not in shows(client, page, "Erased.")
    [erasure] = team.api.items("/v1/erasures")
    assert state_of_erasure(erasure) == "is carried out"


def chat(api):
    return api.http.post(
        "/v1/chat/completions", json={"model": "support", "messages": [{"role": "user", "content": "Hi"}]}
    )


def test_a_key_that_its_judge_calls_have_used_up_says_so(client, team):
    checks = [{"name": "tone", "kind": "polite_tone", "mode": "block", "where": "input", "judge_model": "judge"}]
    agent = {"identifier": "support", "model": "main", "fallback_reply": "No.", "live_checks": checks}
    team.api.call("PUT", "/v1/agents/support", agent)
    key = team.admin.with_new_key("turns", monthly_limit={"turns": 2})

    assert [chat(key).status_code for _ in range(2)] == [200, 429]

    assert "Limit reached" in shows(client, "/settings/keys", "2 of 2")
    own = shows(client, f"/settings/keys/{key.key_id}", "1 turn and 1 judge call")
    assert "Its calls are refused" in own
    assert "Cost no price" in own
    assert "Cost no price" in text_of(client.get("/settings/usage"))
    accepted(form_on(client, f"/settings/keys/{key.key_id}").send({"monthly_limit.turns": "9"}))
    assert team.api.get(f"/v1/keys/{key.key_id}")["reached"] is None


def test_revoking_a_key_names_what_it_pays_for(client, team):
    team.api.call("POST", "/v1/schedules", {"evaluation": "refunds", "cron": "0 0 29 2 *"})
    text = text_of(client.get(f"/settings/keys/{team.api.key_id}"))
    assert "need another key: the runs of refunds, a schedule of refunds" in text


def test_costs_are_not_rounded():
    amounts = (0.0224, 0.0224 + 0.0224, 0.125, 0.1 + 0.2, 1234.5, 0, 1e-9)
    assert list(map(cost, amounts)) == ["0.0224", "0.0448", "0.125", "0.30", "1,234.50", "0.00", "0.000000001"]


def test_a_key_needs_a_name_that_can_be_seen_and_an_old_one_without_goes_by_its_id(server, team):
    client = signed_in(server, team)
    assert "more than spaces" in text_of(form_on(client, "/new/key").send({"name": " \u200b "}))
    server.sql(f"UPDATE registry_keys SET name = '  ' WHERE id = '{team.api.key_id}'")
    assert f">{team.api.key_id}</a>" in client.get("/settings/keys").text


def test_emptying_a_group_of_fields_keeps_what_another_admin_has_added_to_it():
    read = {"limit": {"turns": 1}, "emails": ["a"], "gone": ["a"]}
    latest = {"limit": {"turns": 1, "cost": 2}, "emails": ["a", "b"], "gone": ["a"]}
    assert merged(read, {}, latest) == {"limit": {"cost": 2}, "emails": ["b"]}


@pytest.mark.parametrize("in_the_parent", [True, False])
def test_a_notices_link_opens_its_own_organization_which_is_then_remembered(server, client, team, in_the_parent):
    child = new_organization(server.api, team)
    child.api.call("POST", "/v1/agents", {"identifier": "support", "description": "The child's own."})
    breach = Breach.model_construct(
        agent="support", agent_version=1, check="a", failed=1, undecided=0, over_last=1, failure_share=1
    )
    link = re.search(r"Console: (\S+)", failing_check(child.identifier, breach, server.url).text)[1]
    browser = client if in_the_parent else httpx.Client(base_url=server.url, verify=NO_TLS)

    asked = browser.get(accepted(browser.get(link)))
    assert f"is for the organization {child.identifier}" in text_of(asked)
    back = accepted(form_in(asked, browser).send({"email": ADMIN, "password": PASSWORD}))

    assert urlsplit(back).path == "/agents/support"
    assert "The child's own." in text_of(browser.get(back))
    button_on(browser, "/", "/sign-out").send()
    accepted(form_on(browser, "/sign-in").send({"email": ADMIN, "password": PASSWORD}))
    assert f"Admin of {child.identifier}" in text_of(browser.get("/"))


def test_sessions_are_told_apart_and_a_forgotten_password_has_a_way_out(server, team):
    browser = httpx.Client(base_url=server.url, verify=NO_TLS, headers={"User-Agent": FIREFOX})
    assert "Another admin can set a new one" in text_of(browser.get("/sign-in"))
    accepted(form_on(browser, "/sign-in").send({"email": ADMIN, "password": PASSWORD, "organization": team.identifier}))

    text = text_of(browser.get("/account"))
    assert ("Firefox on Linux This one" in text, text.count("This one"), "Not named" in text) == (True, 1, True)
    assert device_of("Mozilla/5.0 (Linux; Android 14) Chrome/126.0 Mobile Safari/537.36 EdgA/126") == "Edge on Android"


def test_a_capability_that_the_parent_lost_does_not_block_the_form_of_its_child(server, team):
    child = new_organization(server.api, team)
    team.switch_off("threads")
    client = signed_in(server, team)

    accepted(form_on(client, "/settings/capabilities").send({"capabilities": ["agents", "threads"]}))

    assert team.admin.get(f"/v1/organizations/{child.identifier}")["capabilities"] == ["agents", "threads"]
    assert "Threads" not in text_of(client.get("/new/organization"))


def test_the_only_admin_who_can_sign_in_stays(server, team):
    team.admin.call("POST", "/v1/people", {"email": "other@example.com", "role": "admin"})
    client, own = signed_in(server, team), f"/settings/people/{team.admin.person['id']}"

    assert "Needs a password" in text_of(client.get("/settings/people"))
    assert "No other admin has a password" in text_of(form_on(client, own, "role").send({"role": "viewer"}))
    assert "No other admin has a password" in text_of(button_on(client, own, "/remove").send())


@pytest.mark.filterwarnings("ignore:get_jwt_config")
def test_a_test_of_single_sign_on_names_the_cause(server, team):
    client = signed_in(server, team)
    discovery = "/.well-known/openid-configuration"
    with Provider(checks_pkce=False) as provider:

        def tested(**changes):
            return text_of(form_on(client, "/settings/sign-in").send(provider.spec | changes, intent="test"))

        assert "the test found nothing wrong" in tested()
        assert "Leave that part out" in tested(issuer=provider.url + discovery)
        assert "Check the issuer" in tested(issuer=f"{provider.url}/realm")
        wrong = tested(client_secret="hush-hush")
        assert ("Check the client id and the client secret" in wrong, "hush-hush" in wrong) == (True, False)
        provider.edits["/oauth2/token"] = lambda _: ({"error": "invalid_grant"}, 403)
        assert "the test found nothing wrong" in tested()
        provider.edits["/oauth2/token"] = lambda _: ({"error": "invalid_request"}, 400)
        assert "does not tell whether the client id and secret are right" in tested()
        provider.edits["/jwks"] = lambda _: {"keys": []}
        assert "no signing key" in tested()
        provider.edits[discovery] = lambda found: found | {"issuer": f"{provider.url}/v2"}
        assert f"calls itself {provider.url}/v2" in tested()
    assert "no connection could be made" in tested()


def test_the_audit_log_says_who_changed_what_and_is_searched_by_those_words(client, team, model):
    def change(method, path, body=None):
        return team.admin.call(method, f"/v1/{path}", body)

    check = {"name": "no-iban", "kind": "not_contains", "expected": "hush", "mode": "block"}
    agent = {"identifier": "support", "model": "main", "prompt": "hush"}
    key = change("POST", "keys", {"name": "Überweisung", "scopes": ["turns"], "rate_limit": 60})["id"]
    change("PATCH", f"keys/{key}", {"rate_limit": 600, "monthly_limit": {"cost": 0.125}})
    change("PUT", "settings", {"default_judge": "judge", "retention_days": 365, "publish_outcomes": True})
    change(
        "PUT",
        "models/main",
        {"identifier": "main", "name": "newer", "base_url": f"{model.url}/hush", "api_key": "hush2"},
    )
    change("PUT", "agents/support", agent | {"live_checks": [check]})
    change("POST", "apply?force=true", {"agents": [agent | {"live_checks": [check | {"mode": "observe"}]}]})
    change("PUT", "notifications", {"emails": ["ops@example.com"], "slack_webhook": f"{model.url}/hush"})
    schedule = change("POST", "schedules", {"evaluation": "refunds", "cron": "0 0 29 2 *"})["id"]
    change("PATCH", f"schedules/{schedule}", {"paused": True})
    change("PUT", "evaluations/refunds", {"identifier": "returns", "agents": ["support"], "judge_model": "judge"})
    scenario = team.api.get("/v1/evaluations/returns")["scenarios"][0]["id"]
    change("DELETE", f"evaluations/returns/scenarios/{scenario}")
    person = change("POST", "people", {"email": "ada@example.com"})["id"]
    change("PUT", f"people/{person}/role", {"role": "admin"})
    change("DELETE", f"people/{person}")

    expected = {
        "Added the key Überweisung: scopes turns; requests a minute 60.",
        "Changed the key Überweisung: requests a minute from 60 to 600; monthly limit, cost from none to 0.125.",
        "Changed the settings: days of retention from 30 to 365.",
        "Changed the model main: base address changed; name from main to newer; API key changed.",
        "Changed the notifications: mail addresses (added ops@example.com); Slack webhook from off to on.",
        "Changed the schedule of refunds: paused from off to on.",
        "Changed the evaluation returns: identifier from refunds to returns.",
        "Set the role of the person ada@example.com: role from viewer to admin.",
        "Deleted a scenario of the evaluation returns: version from 1 to 2.",
        "Removed the person ada@example.com.",
        "Applied a suite file, which saved the agent support: live checks, no-iban, mode from block to observe;"
        " version from 2 to 3.",
    }
    with suppress(AssertionError):
        eventually(lambda: expected <= {entry["summary"] for entry in team.api.items("/v1/audit")}, within=10)
    entries = team.api.items("/v1/audit")
    assert expected - {entry["summary"] for entry in entries} == set(), [entry["summary"] for entry in entries]
    assert "hush" not in str(entries)
    found = text_of(client.get("/settings/audit", params={"q": f"ÜBERWEISUNG {ADMIN} 0.125"}))
    assert ("from 60 to 600" in found, "Added the key" in found, "change_key" in found) == (True, False, False)
    assert team.api.items("/v1/audit", q="%") == []


def test_the_audit_log_tells_of_secret_headers_and_a_new_order_and_is_searched_by_permanent_id(team):
    url = "https://example.com/in"
    checks = [{"name": name, "kind": "uses_tool", "mode": "observe"} for name in "ab"]

    def save(endpoint, tool, live_checks):
        own = {"url": url, "headers": {"X-Key": endpoint}}
        tools = [{"name": "look", "url": url, "headers": {"X-Key": tool}}]
        graded = [scenario("One", step("Hi", {"kind": "http", "url": url, "headers": {"X-Key": tool}}))]
        agents = [
            {"identifier": "own", "endpoint": own, "live_checks": live_checks},
            {"identifier": "b", "prompt": "Hi", "tools": tools},
        ]
        suite = {"agents": agents, "evaluations": [{"identifier": "e", "agents": ["own"], "scenarios": graded}]}
        return team.api.call("POST", "/v1/apply", suite)

    own = save("hush-1", "hush-1", checks)["agents"][0]["id"]
    save("hush-2", "hush-1", checks)
    save("hush-2", "hush-2", checks)
    save("hush-2", "hush-2", checks[::-1])

    eventually(lambda: len(team.api.items("/v1/audit", action="apply_suite")) == 4)
    entries = team.api.items("/v1/audit", action="apply_suite")
    assert [entry["summary"].partition(": ")[2] for entry in entries[:3]] == [
        "agent own, live checks changed; agent own, version from 1 to 2.",
        "agent b, secret headers changed; evaluation e, secret headers changed.",
        "agent own, secret headers changed.",
    ]
    assert "hush" not in str(entries)
    assert entries[0] in team.api.items("/v1/audit", q=own)


def test_an_entry_of_the_first_release_reads_well_and_is_found(server, team):
    person = team.admin.person["id"]
    content = {"actor": "operator", "action": "set_role", "target": {"person": person, "role": "admin"}}
    rest = f"(SELECT max(created_at) FROM registry_people), 'operator', 'set_role', false, '{json.dumps(content)}'"
    rows = ", ".join(f"('{team.identifier}', 'EVT-{number}', {rest})" for number in range(BATCH + 1))
    server.sql(
        f"INSERT INTO registry_audit_entries (organization, id, time, actor, action, draft, content) VALUES {rows}"
    )
    for query in ({"actor": "operator"}, {"q": f"ROLE {ADMIN} operator"}):
        found = [entry["summary"] for entry in team.api.items("/v1/audit", limit=BATCH, **query)]
        assert found == [f"Set the role of the person {ADMIN}: role admin."] * (BATCH + 1)
