"""Every operation of the OpenAPI document, called with real ids and a valid body by everyone who must not.

test_owners.py shows that the same calls succeed for those who may.
"""

import pytest

from tests.support.access import samples
from tests.support.access.probes import assert_none, call_pairs, leaks, shown, unexpected
from tests.support.access.stored import marks_in
from tests.support.people import ADMIN, CAPABILITIES, sign_in, stranger

SCOPES = ["turns", "publish", "read", "evaluate", "manage"]
OF_A_CAPABILITY = {
    "agents": ("prompt", {"agent", "backtest", "event", "evaluation", "run", "schedule", "analysis", "outcome"}),
    "evaluations": ("scenario", {"evaluation", "run", "schedule", "analysis", "outcome"}),
    "threads": ("traffic", {"turn"}),
}
"""The canary that only it shows, and the things that cannot be named without it."""
NAMING_AGENTS_WITHOUT_NEEDING_THEM = {"create_key", "pass_rates", "agent_trends", "feedback_trends", "give_feedback"}


def nameable(names):
    """Small numbers, such as the first version's, are the same for everybody."""
    return {kind: name for kind, name in names.items() if isinstance(name, str) and kind not in ("url", "home")}


@pytest.mark.parametrize("credentials", ["none", "revoked"])
def test_without_a_valid_key_only_signing_in_is_answered(home, operations, credentials):
    admin = home.organization.admin
    revoked = admin.with_new_key(*SCOPES)
    admin.call("DELETE", f"/v1/keys/{revoked.key_id}")
    api, before = revoked if credentials == "revoked" else stranger(admin), home.stored.rows()

    assert_none(unexpected(api, [one.call(home.names) for one in operations if not one.signs_in], 401))
    assert home.stored.rows() == before


@pytest.mark.parametrize("lacking", [*SCOPES, "person"])
def test_a_key_is_refused_whatever_the_manual_says_that_it_lacks(home, operations, lacking):
    without = {"evaluate", "manage"} if lacking == "evaluate" else {lacking}
    api = home.organization.admin.with_new_key(*(scope for scope in SCOPES if scope not in without))
    neither = home.organization.admin.with_new_key(*({"turns", "publish", "read"} - without))
    closed = [one for one in operations if one.needs in ([lacking, "admin"] if lacking == "person" else [lacking])]
    closed = [one for one in closed if "or_scope" not in one.described["x-needs"]]
    before = home.stored.rows()

    # With `evaluate` a key follows its own private runs, and this one has none.
    following = [one for one in closed if one.described["x-needs"].get("or_own_run")]
    if following:
        assert_none(unexpected(neither, [one.call(home.names_for_a_key) for one in following], 403))
        assert_none(unexpected(api, [one.call(home.names_for_a_key) for one in following if "{" in one.path], 404))
    assert_none(unexpected(api, [one.call(home.names_for_a_key) for one in closed if one not in following], 403))
    assert home.stored.rows() == before


def test_a_viewer_reads_and_changes_nothing_not_even_another_persons_tokens(home, operations):
    viewer, before = home.organization.viewer(), home.stored.rows()
    opened = [one for one in operations if one.needs in ("read", "person", "any", "none")]
    others = {kind: home.names[kind] for kind in ("token", "session")}

    assert_none(unexpected(viewer, [one.call(home.names) for one in operations if one not in opened], 403))
    assert_none(unexpected(viewer, [one.call(home.names) for one in opened if one.reads], 200))
    assert_none(leaks(viewer, [one for one in opened if one.needs == "person"], home.names, others, {*others.values()}))
    assert home.stored.rows() == before


@pytest.mark.parametrize("capability", CAPABILITIES)
def test_a_capability_that_is_off_closes_its_routes_and_hides_its_text(home, operations, capability):
    organization, (text, things) = home.organization, OF_A_CAPABILITY[capability]
    texts = {mark for mark in home.stored.marks() if f"-{text}-" in mark}
    assert texts

    def faults(operation):
        by_key = operation.needs == "publish"
        api, names = (organization.api, home.names_for_a_key) if by_key else (organization.admin, home.names)
        needed = operation.described["x-needs"]["capabilities"]
        named = operation.call(names).names & things and operation.id not in NAMING_AGENTS_WITHOUT_NEEDING_THEM
        closed = named or capability in needed
        # A conversation holds its agent's instructions, and a run's holds its scenario.
        for call in operation.calls(names) if closed or (operation.reads and "threads" not in needed) else ():
            reply = call.send(api)
            yield from shown(call, reply, texts)
            if closed and not (reply.status_code == 403 and "capability" in reply.text):
                yield f"{call}: {reply.status_code} {reply.text[:300]}"

    organization.switch_off(capability)
    try:
        before = home.stored.rows()
        assert_none(fault for operation in operations for fault in faults(operation))
        assert home.stored.rows() == before
    finally:
        organization.switch_off()


@pytest.mark.long
def test_another_organization_reads_changes_and_detects_nothing(home, operations, furnish):
    other, before = furnish(), home.stored.rows()
    key, admin, marks = other.organization.api, other.organization.admin, marks_in(str(before))
    hidden = nameable(home.names)
    hidden_from_key = {kind: name for kind, name in hidden.items() if kind != "payer"}
    # Reading comes first, because a change may store a name of ours that they have sent.
    for stage in ([one for one in operations if one.reads], [one for one in operations if not one.reads]):
        by_key = [one for one in stage if one.needs in SCOPES and one.id != "apply_suite"]
        assert_none(leaks(key, by_key, other.names_for_a_key, hidden_from_key, marks))
        assert_none(leaks(admin, by_key, other.names, hidden, marks, singly=False))
        paying = [one for one in by_key if "payer" in one.call(other.names).names]
        assert_none(leaks(admin, paying, other.names, {"payer": hidden["payer"]}, marks))
        assert_none(leaks(admin, [one for one in stage if one not in by_key], other.names, hidden, marks))
    # What names nothing of ours, such as discarding all rejected events, must stay within their organization too.
    for call in [one.call(other.names) for one in operations if not (one.reads or "{" in one.path or one.signs_in)]:
        assert_none(shown(call, call.send(admin), marks - set(hidden.values())))
    assert home.stored.rows() == before


@pytest.mark.parametrize("relative", ["above", "below"])
def test_the_tree_gives_no_admin_a_way_into_another_organization(home, operations, relative):
    above, before = home.organization.parent, home.stored.rows()
    admin = above if relative == "above" else sign_in(above, ADMIN, organization=home.names["organization"])
    marks = marks_in(str(before))
    reading = [call for one in operations if one.reads for call in one.calls(home.names)]
    naming = [one for one in operations if "{" in one.path and not one.reads and one.id != "create_agent_draft"]

    assert_none(fault for call in reading for fault in shown(call, call.send(admin), marks))
    assert_none(unexpected(admin, [one.call(home.names) for one in naming], 403, 404, 422))
    assert home.stored.rows() == before


@pytest.mark.long
def test_a_key_that_is_limited_to_another_agent_reads_changes_and_detects_nothing_of_this_one(home, operations):
    known, own = home.stored.marks(), home.names_for_a_key
    theirs = samples.furnish_agent(home.organization.api, home.shared)
    api = home.organization.admin.with_new_key(*SCOPES, agents=[own["agent"]])
    before, opened = home.stored.rows(), [one for one in operations if one.needs in SCOPES]
    marks = marks_in(str(before)) - known - {api.key_id}
    # A published event that names an agent in vain is kept as rejected.
    naming = [call_pairs(one, own, {"agent": theirs["agent"]}) for one in opened if one.needs != "publish"]
    changing = [one.call(own) for one in opened if not one.reads]
    of_no_agent = [call for call in changing if not call.names & (theirs.keys() - {"user"})]
    narrowed = ("read_table", "try_check", "discard_rejected_events", "export_logs")

    assert_none(leaks(api, opened, own, nameable(theirs), marks))
    # OpenAI's status for a bad field is 400.
    assert_none(unexpected(api, [call for found in naming for call, *_ in found], 422, 400, 403))
    assert_none(unexpected(api, [call for call in of_no_agent if call.operation.id not in narrowed], 403, 404, 422))
    after = home.stored.rows()
    # Feedback on a turn that the key does not reach waits in vain, as it does for a turn that does not exist.
    written = {table for table, _ in after - before if "ingest" not in table and "waiting_feedback" not in table}
    assert (before - after, written) == (set(), set())

    api.call("DELETE", "/v1/events/rejected")
    home.organization.api.get(f"/v1/events/rejected/{theirs['event']}")


@pytest.mark.long
def test_to_a_key_with_every_scope_drafts_and_all_that_came_of_them_do_not_exist(home, operations):
    api, own = home.organization.api, home.names_for_a_key
    # A key is charged for what a person tries, and the log has a test of its own.
    moving = ("/v1/keys", "/v1/usage", "/v1/audit")
    steady = [one for one in operations if one.reads and not one.path.startswith(moving)]

    def read_all():
        return {f"{call}: {call.send(api).text}" for one in steady for call in one.calls(own)}

    known, without_drafts = home.stored.marks(), read_all()
    hidden = samples.furnish_drafts(home.organization.admin, home.names)
    before = home.stored.rows()

    assert_none(read_all() ^ without_drafts)
    # Applying an agent of a draft's name publishes that agent, which the tests of drafts look at.
    probed = [one for one in operations if one.id != "apply_suite"]
    assert_none(leaks(api, probed, own, hidden, marks_in(str(before)) - known))
    assert before <= home.stored.rows()
