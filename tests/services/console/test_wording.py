"""No page speaks as the API does, and a link to what is gone says so and leads on."""

import pytest

from runjury_base.problems import FieldError
from runjury_console.web.wording import placed
from tests.services.console.crawling import crawl, route_of, signed_in
from tests.services.console.parsing import Parsed, form_on, text_of
from tests.services.console.test_editors import AGENT, KINDS, check_of, client, model  # noqa: F401
from tests.services.console.wording import API_WORDING, api_wording
from tests.support.api import eventually
from tests.support.people import ADMIN, PASSWORD

pytestmark = pytest.mark.long

MISTAKES = ["", "a @b", "-1.5", "9" * 25, "http://127.0.0.1:9/elsewhere"]


@pytest.mark.parametrize(
    ("location", "message", "expected"),
    [
        (["scenarios", 3, "values", "my_lang"], "is required", "Scenario 4, value “my_lang” is required."),
        (
            ["live_checks", 0, "judge_model"],
            "there is no model 'a_b'",
            "Live check 1, judge model: there is no model 'a_b'.",
        ),
        (["run_as"], "cannot be used. Choose another key.", "Key to charge cannot be used. Choose another key."),
        ([2], "must not be empty", "Entry 3 must not be empty."),
        (
            [],
            "must be entered again when the `base_url` changes",
            "This must be entered again when the base address changes.",
        ),
    ],
)
def test_a_place_is_named_in_words(location, message, expected):
    error = FieldError.at(location, message)
    assert placed(error) == expected
    assert location == [2] or API_WORDING.search(str(error))


def test_a_stored_secret_and_a_domain_are_refused_in_words(client):  # noqa: F811
    moved = form_on(client, "/settings/models/main").send({"base_url": "http://127.0.0.1:9"})
    assert "must be entered again, or removed, when the base address changes." in text_of(moved)
    typed = {"issuer": "https://127.0.0.1:9", "client_id": "a", "viewer_domains": "@example.com"}
    assert "Entry 1 must be a domain, such as example.com" in text_of(form_on(client, "/settings/sign-in").send(typed))


def test_no_form_refuses_a_mistake_in_the_words_of_the_api(client, team):  # noqa: F811
    team.api.call("PUT", "/v1/agents/support", AGENT)
    checks = [check_of(name) for name, kind in KINDS.items() if not kind.only_local]
    every_kind = {"title": "Kinds", "steps": [{"message": "Hi", "checks": checks[at::3]} for at in range(3)]}
    team.api.call("POST", "/v1/evaluations/refunds/scenarios", every_kind)
    replies = crawl(client)
    found = {text: address for address, reply in replies.items() for text in api_wording(reply)}

    forms = {}
    for address, reply in replies.items():
        page = Parsed(reply.text, client)
        for form in page.forms:
            form.typable = [name for name in form.typable if name not in page.values("select", "name")]
            if form.action and form.typable:
                forms[route_of(address), *form.typable] = form
    refused = 0
    for form in forms.values():
        # One field at a time as well, since the API's later rules are reached only when the others are in order.
        single = [{name: "a @b"} for name in form.typable if len(form.typable) < 12]
        for typed in [*(dict.fromkeys(form.typable, mistake) for mistake in MISTAKES), *single]:
            reply = form.send(**typed)
            assert reply.status_code < 500, (form.action, typed)
            refused += 'role="alert" tabindex' in reply.text
            found |= dict.fromkeys(api_wording(reply), form.action)

    assert found == {}
    assert refused > 60


def test_a_link_to_what_was_deleted_says_who_deleted_it_and_leads_to_the_list(client, team):  # noqa: F811
    team.admin.call("DELETE", "/v1/evaluations/refunds")

    reply = eventually(lambda: "deleted it on" in (page := client.get("/evaluations/refunds/runs")).text and page)

    assert reply.status_code == 404
    assert "The evaluation “refunds” is not here" in text_of(reply)
    assert "To the evaluations" in text_of(reply)


def test_only_who_may_read_the_audit_log_is_told_who_removed_something(client, server, team):  # noqa: F811
    viewer, gone = ({"email": f"{name}@example.com", "role": "viewer", "password": PASSWORD} for name in ("v", "gone"))
    team.admin.call("POST", "/v1/people", viewer)
    person = team.admin.call("POST", "/v1/people", gone)["id"]
    team.admin.call("DELETE", "/v1/evaluations/refunds")
    team.admin.call("DELETE", f"/v1/people/{person}")

    for address in ("/evaluations/refunds", f"/settings/people/{person}"):
        eventually(lambda address=address: f"{ADMIN} deleted it on" in text_of(client.get(address)))
    seen = text_of(signed_in(server, team, viewer["email"]).get("/evaluations/refunds"))

    assert "It was deleted or renamed" in seen
    assert ADMIN not in seen


def test_an_address_that_names_nothing_says_what_is_missing_and_leads_on(client):  # noqa: F811
    for address, says, onward in [
        ("/agents/gone/try", "The agent “gone” is not here", "/agents"),
        ("/runs/RUN-0", "The run “RUN-0” is not here", "/runs"),
        ("/settings/models/gone", "The model “gone” is not here", "/settings"),
        ("/traces/turns/TRN-0", "It was erased, or is past the retention period", "/traces"),
        ("/traces/thread?name=gone", "The thread “gone” is not here", "/traces"),
        ("/evaluations/refunds/scenarios/gone", "There is no scenario", "/evaluations/refunds"),
    ]:
        page = Parsed(client.get(address).text.partition("<main")[2])
        assert says in page.text
        assert page.values("a", "href") == [onward]


@pytest.mark.parametrize("address", ["/runs", "/alerts", "/settings/audit"])
def test_a_cursor_that_was_cut_short_is_refused_in_words(client, address):  # noqa: F811
    reply = client.get(address, params={"cursor": "WyIyMD"})

    assert "Cursor is mistyped, or is of another list. Start at the first page." in text_of(reply)
