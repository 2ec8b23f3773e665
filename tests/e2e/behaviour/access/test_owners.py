"""Every operation of the OpenAPI document, called by those who may: it succeeds, and the audit log says so."""

from collections import Counter
from contextlib import suppress

import pytest

from tests.support.access import samples
from tests.support.access.preconditions import order, prepared
from tests.support.access.stored import ID, marks_in
from tests.support.api import eventually
from tests.support.people import PASSWORD, new_person

TURNS = {"create_chat_completion", "guard_turn", "guard_for_litellm", "publish_turns", "export_traces", "export_logs"}
TURNS |= {"create_response", "create_message", "give_feedback"}
CHANGE_NOTHING = {"preview_import", "preview_backtest", "read_table", "try_check"}
CHANGE_NOTHING |= {"test_identity_provider", "test_model"}

FURTHER_TARGETS = {
    "change_rollout": {"share"},
    "create_organization": {"organization"},
    "create_schedule": {"evaluation"},
    "promote_rollout": {"version"},
    "roll_back_rollout": {"version"},
    "set_capabilities": {"capabilities"},
    "set_role": {"role"},
    "start_rollout": {"version", "share"},
    **{f"{verb}_analysis": {"agent"} for verb in ("start", "cancel", "delete")},
    **{action: {"agent"} for action in ("ensure_analysis_of_run", "cancel_backtest", "delete_backtest")},
    **{action: {"agent"} for action in ("set_label", "remove_label", "mark_turn")},
}
"""What an entry's target holds besides the parameters of the path."""
KINDS = {
    "AGT": "agent",
    "ANL": "analysis",
    "BKT": "backtest",
    "ERA": "erasure",
    "EVL": "evaluation",
    "KEY": "key",
    "MOD": "model",
    "PER": "person",
    "REV": "review",
    "ROL": "rollout",
    "RUN": "run",
    "SCH": "schedule",
    "TOK": "token",
}
"""By the prefix of its id. A kind that is not here may be called anything."""


def stated(entry):
    results = [(one["id"], one["identifier"], one["version"]) for one in entry["results"]]
    assert all(one["kind"] == KINDS.get(one["id"][:3], one["kind"]) for one in entry["results"])
    further = FURTHER_TARGETS.get(entry["action"], set())
    assert further <= entry["target"].keys()
    return {kind: name for kind, name in entry["target"].items() if kind not in further}, results, entry["draft"]


def to_be_stated(call, reply):
    """The target is what the path names, and the results are the documents that the reply shows."""
    segments = zip(call.operation.path.split("/"), call.target.partition("?")[0].split("/"), strict=True)
    target = {template[1:-1]: name for template, name in segments if template.startswith("{")}
    document = reply.json() if reply.content else {}
    if "id" in document:
        made = [document]
    else:
        made = [one for field in ("runs", "models", "agents", "evaluations") for one in document.get(field, [])]
    changed = [one for one in made if one.get("change") != "unchanged"]
    results = [(one["id"], one.get("identifier"), one.get("version")) for one in changed]
    return target, results, "draft" in call.operation.id and "publish" not in call.operation.id


def log_of(api, **filters):
    return api.items("/v1/audit", limit=500, **filters)


def test_only_turns_and_previews_are_exempt_from_the_log(operations):
    unlogged = {one.id for one in operations if not (one.reads or one.signs_in or one.described["x-audited"])}
    assert unlogged == TURNS | CHANGE_NOTHING
    assert len({one.id for one in operations}) == len(operations)


@pytest.mark.long
def test_reading_and_previewing_succeed_change_nothing_and_show_no_secret(home, operations):
    before, admin = home.stored.rows(), home.organization.admin
    looking = [one.call(home.names) for one in operations if one.reads or one.id in CHANGE_NOTHING]
    replies = {str(call): call.send(admin) for call in looking}

    assert {call: reply.text for call, reply in replies.items() if not reply.is_success} == {}
    shown = {mark.split("-")[1] for reply in replies.values() for mark in samples.CANARY.findall(reply.text)}
    assert shown >= {"prompt", "scenario", "traffic", "thread", "user", "token", "model"}
    assert "secret" not in shown
    assert home.stored.rows() == before


@pytest.mark.long
def test_what_an_admin_does_with_drafts_is_logged_for_people_only(home, operations, models):
    admin, api = new_person(home.organization.admin, "admin"), home.organization.api
    drafts = {kind: name for kind, name in samples.furnish_drafts(admin, home.names).items() if "/" not in kind}
    done = Counter()
    for operation in sorted((one for one in operations if not (one.reads or one.signs_in)), key=order):
        fresh = samples.make_drafts(admin, home.names) if "/drafts/{" in operation.path else {}
        for call in operation.calls(home.names | drafts | fresh):
            # Publishing would change what the other tests stand on.
            if call.names & drafts.keys() and "publish" not in operation.id and operation.id not in TURNS:
                done[operation.id] += call.send(admin).is_success
    admin.call("POST", "/v1/tokens", {"name": "the end"})

    expected = {"start_runs", "delete_run", "set_label", "remove_label", "delete_analysis", "delete_backtest"}
    eventually(lambda: expected <= {entry["action"] for entry in log_of(admin, actor=admin.person["id"])})
    eventually(lambda: log_of(api, actor=admin.person["id"], action="create_personal_token"))
    assert [entry["action"] for entry in log_of(api, actor=admin.person["id"])] == ["create_personal_token", "sign_in"]


@pytest.mark.long
def test_every_change_succeeds_and_leaves_one_entry_which_quotes_nothing(home, operations, models):
    organization = home.organization
    admin, aide = new_person(organization.admin, "admin"), new_person(organization.admin, "admin")
    api, reader = aide.with_new_key("turns", "publish", "read", "manage"), aide.with_new_key("read")
    own = {"token": None, "session": admin.items("/v1/sessions")[0]["id"]}
    changing = [one for one in operations if not (one.reads or one.signs_in or one.id in CHANGE_NOTHING)]
    expected, failed, secrets = Counter({(admin.person["id"], "sign_in"): 1}), {}, {PASSWORD, api.key, admin.key}
    contents = {}
    for operation in sorted(changing, key=order):
        by_person = operation.needs in ("person", "admin")
        with prepared(operation, home.names_for_a_key | own, aide, models) as names:
            operation.call(names).send(reader)
            reply = operation.call(names).send(admin if by_person else api)
        if not reply.is_success:
            failed[str(operation)] = reply.text
        elif operation.id not in TURNS:
            expected[admin.person["id"] if by_person else api.key_id, operation.id] += 1
            contents[operation.id] = to_be_stated(operation.call(names), reply)
        if operation.id in ("create_personal_token", "create_key") and reply.is_success:
            secrets.add(reply.json().get("token") or reply.json()["key"])
            own["token"] = reply.json()["id"] if by_person else own["token"]
    assert failed == {}

    def logged():
        actors = admin.person["id"], api.key_id, reader.key_id
        return Counter((entry["actor"], entry["action"]) for entry in log_of(aide) if entry["actor"] in actors)

    with suppress(AssertionError):
        eventually(lambda: logged() >= expected, within=30)
    assert logged() == expected
    entries = log_of(aide)
    theirs = [entry for entry in entries if entry["actor"] in (admin.person["id"], api.key_id)]
    assert {entry["action"]: stated(entry) for entry in theirs if entry["action"] != "sign_in"} == contents
    of_agents = [entry for entry in theirs if "agent" in entry["target"]]
    assert [entry["summary"] for entry in of_agents if entry["target"]["agent"] not in entry["summary"]] == []
    named = {mark.split("-")[1] for mark in marks_in(str(entries)) if not ID.fullmatch(mark)}
    assert named <= {"agent", "evaluation", "model", "draft"}
    assert [secret for secret in secrets if secret in str(entries)] == []
    unnamed = {entry["action"] for entry in entries if not (entry["target"] or entry["results"])}
    assert {action for action in unnamed if action.startswith(("create_", "start_", "apply_"))} == set()
