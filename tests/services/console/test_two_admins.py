"""A form that was left open while another admin saved."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_console.forms.merging import EditMerge, merged, position_now
from tests.services.console.parsing import button_on, form_in, form_on, text_of
from tests.services.console.test_editors import accepted, client, evaluation, model  # noqa: F401

NOWHERE = "https://id.example.com"
CASES = "/evaluations/refunds/test-set/cases"


@pytest.mark.parametrize(
    ("page", "resource", "theirs", "mine", "expected"),
    [
        ("/settings/retention", "settings", {"retention_days": "365"}, {"publish_outcomes": "false"},
         {"retention_days": 365, "publish_outcomes": False}),
        ("/settings/notifications", "notifications", {"emails": "a@example.com"}, {"emails": "b@example.com"},
         {"emails": ["b@example.com", "a@example.com"]}),
        ("/settings/models/main", "models/main", {"name": "newer"}, {"max_concurrency": "3"},
         {"name": "newer", "max_concurrency": 3, "has_api_key": True}),
        ("/settings/keys/{key}", "keys/{key}", {"name": "renamed"}, {"rate_limit": "500"},
         {"name": "renamed", "rate_limit": 500}),
        ("/settings/sign-in", "identity-provider", {"client_id": "newer"}, {"viewer_domains": "example.com"},
         {"client_id": "newer", "viewer_domains": ["example.com"]}),
    ],
)  # fmt: skip
def test_both_changes_are_kept(client, team, page, resource, theirs, mine, expected):  # noqa: F811
    accepted(form_on(client, "/settings/sign-in").send({"issuer": NOWHERE, "client_id": "first"}))
    stale, other = (form_on(client, page.format(key=team.api.key_id)) for _ in range(2))

    accepted(other.send(theirs))
    accepted(stale.send(mine))

    stored = team.admin.get(f"/v1/{resource.format(key=team.api.key_id)}")
    assert {name: stored[name] for name in expected} == expected


def test_a_shorter_retention_says_what_it_erases_and_asks_for_that_very_number(client, team):  # noqa: F811
    asked = form_on(client, "/settings/retention").send({"retention_days": "20"})
    assert "between 20 and 30 days old" in text_of(asked)
    asked = form_in(asked, client).send({"retention_days": "2", "_sure": "true"})
    assert "between 2 and 30 days old" in text_of(asked)
    assert team.api.get("/v1/settings")["retention_days"] == 30

    accepted(form_in(asked, client).send({"_sure": "true"}))
    assert team.api.get("/v1/settings")["retention_days"] == 2


def questions(team):
    return [case["question"] for case in team.api.get("/v1/evaluations/refunds/test-set")["cases"]]


def test_an_edited_case_is_saved_where_it_has_moved_and_a_removed_one_comes_back_only_when_asked(client, team):  # noqa: F811
    removed, moved, late = (form_on(client, f"{CASES}/{position}") for position in (0, 1, 1))
    accepted(button_on(client, "/evaluations/refunds/test-set", "/cases/0/delete").send())

    accepted(moved.send({"question": "Moved?"}))
    assert questions(team) == ["Moved?", "Question 2?"]
    for stale, question in ((removed, "Back?"), (late, "Late?")):
        warned = stale.send({"question": question})
        assert "Save again" in text_of(warned)
        accepted(form_in(warned, client).send())

    # Two cases gave way to one, so nothing says which of them it was.
    assert questions(team) == ["Moved?", "Question 2?", "Back?", "Late?"]


def test_the_edit_of_a_scenario_that_was_removed_can_be_saved_as_a_new_one(client, team):  # noqa: F811
    removed = evaluation(team)["scenarios"][0]["id"]
    stale = form_on(client, f"/evaluations/refunds/scenarios/{removed}")
    team.api.call("DELETE", f"/v1/evaluations/refunds/scenarios/{removed}")

    accepted(form_in(stale.send({"title": "Mine"}), client).send())

    assert [one["title"] for one in evaluation(team)["scenarios"]] == ["Two", "Mine"]


def test_a_method_that_an_import_adds_removes_no_other(client, team):  # noqa: F811
    methods = [{"kind": "near_match", "threshold": 0.5}, {"kind": "keywords"}]
    team.api.call("PUT", "/v1/evaluations/refunds/test-set", {"methods": methods})
    form = form_on(client, "/evaluations/refunds/test-set/import")
    ticked = {"kept": '{"mode":"append","file":"more.csv","methods":["near_match","polite_tone"]}', "intent": "import"}

    accepted(
        client.post(form.action, data=dict(form.fields) | ticked, files={"file": ("more.csv", b"question\nMore?")})
    )

    stored = team.api.get("/v1/evaluations/refunds/test-set")["methods"]
    assert ([one["kind"] for one in stored], stored[0]["threshold"]) == (["near_match", "keywords", "polite_tone"], 0.5)


def test_single_sign_on_stays_while_no_admin_has_a_password(client, team, server):  # noqa: F811
    accepted(form_on(client, "/settings/sign-in").send({"issuer": NOWHERE, "client_id": "first"}))
    server.sql(f"UPDATE registry_people SET password_hash = NULL WHERE organization = '{team.identifier}'")

    assert "No admin has a password" in text_of(button_on(client, "/settings/sign-in", "/remove").send())
    assert team.admin.get("/v1/identity-provider")["client_id"] == "first"


FIELDS = st.dictionaries(st.sampled_from("abcd"), st.integers(0, 2) | st.lists(st.integers(0, 3), unique=True))


@given(FIELDS, FIELDS, FIELDS)
def test_a_field_that_only_one_has_changed_has_that_change(read, mine, latest):
    result = merged(read, mine, latest)
    for key in "abcd":
        if read.get(key) in (mine.get(key), latest.get(key)):
            assert result.get(key) == (latest if mine.get(key) == read.get(key) else mine).get(key)


@pytest.mark.parametrize(
    ("mine", "latest", "expected"),
    [
        ([{"a": 2, "b": 1}, {"a": 9}], [{"a": 1, "b": 2}, {"a": 9}], [{"a": 2, "b": 2}, {"a": 9}]),
        ([{"a": 2, "b": 1}, {"a": 9}], [{"a": 1, "b": 1}, {"a": 9}, {}], [{"a": 2, "b": 1}, {"a": 9}, {}]),
        ([{"a": 9}, {"a": 1, "b": 1}], [{"a": 1, "b": 2}, {"a": 9}], None),
        ([{"a": 2, "b": 1}, {"a": 9}], [{"a": 1, "b": 1, "kind": "other"}, {"a": 9}], None),
        ([{"a": 2, "b": 1}, {"a": 9}], [{"a": 9}], None),
    ],
)
def test_rows_merge_by_field_unless_one_was_moved_removed_or_given_another_kind(mine, latest, expected):
    merge = EditMerge()
    result = merge.of([{"a": 1, "b": 1}, {"a": 9}], mine, latest)
    assert (result, merge.clashed) == (expected or mine, expected is None)


@given(st.sets(st.integers(0, 9)), st.integers(0, 9))
def test_a_row_is_found_again_whichever_others_are_removed(removed, position):
    rows = list("0123456789")
    left = [row for row in rows if int(row) not in removed]
    assert position_now(rows, position, left) == (None if position in removed else left.index(rows[position]))
