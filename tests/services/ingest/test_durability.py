"""What the ingest service holds for a while: spans, seen ids and rejected events. Both ways of running."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from tests.services.ingest.publishing import NO_SECRET, event, observe, publish, rejected, send, settled, turns_of
from tests.services.ingest.traces.spans import LOOKUP, export, lookup, new_trace, span, told
from tests.support.api import eventually, statuses, unique
from tests.support.deployments import WAYS, deploy

SETTINGS = {"RUNJURY_TRACE_QUIET_SECONDS": 0.2, "RUNJURY_MAX_TRACE_SPANS": 20, "RUNJURY_LEASE_SECONDS": 6}


@pytest.fixture(scope="module", params=WAYS)
def deployment(request, tmp_path_factory):
    with deploy(request.param, request, tmp_path_factory.mktemp(request.param), **SETTINGS) as running:
        yield running
        assert "Traceback" not in running.logs()


@pytest.fixture
def api(deployment):
    return deployment.api


@pytest.fixture
def name(api):
    observe(api, name := unique("t"), NO_SECRET)
    return name


def restart(deployment):
    deployment.kill("ingest")
    deployment.start("ingest")


@contextmanager
def restarted_with(deployment, **settings):
    usual = deployment.environment
    deployment.environment = usual | settings
    restart(deployment)
    yield
    deployment.environment = usual
    restart(deployment)


def pass_by(api):
    """Returns once a trace that is sent now has become a turn, and so all earlier ones have been looked at."""
    observe(api, other := unique("other"))
    send(api, export(lookup(new_trace(), other)))
    turns_of(api, other, 1)


def test_children_wait_through_a_crash_for_their_root_and_are_judged_once(deployment, api, name):
    *children, root = lookup(new_trace(), name)
    send(api, export(children, {"runjury.agent": name}))
    pass_by(api)
    assert api.items("/v1/turns", agent=name) == []
    restart(deployment)

    send(api, export([root]))
    [turn] = turns_of(api, name, 1, outcomes=1)
    assert (told(turn), turn["incomplete"], statuses(turn)) == (LOOKUP, False, ["passed"])

    send(api, export(children, {"runjury.agent": name}))
    send(api, export([root]))
    pass_by(api)
    assert api.items("/v1/turns", agent=name) == [turn]


@pytest.mark.long
def test_a_trace_whose_root_comes_too_late_is_incomplete_and_no_span_is_held_for_good(deployment, api, name):
    with restarted_with(deployment, RUNJURY_TRACE_TIMEOUT_SECONDS="1", RUNJURY_TRACE_HOLD_SECONDS="1"):
        *children, root = lookup(trace := new_trace(), name)
        send(api, export([span(plain := new_trace(), 1, 0, (0, 1)), *children], {"runjury.agent": name}))
        [turn] = turns_of(api, name, 1, outcomes=1)
        assert (told(turn), turn["incomplete"]) == (LOOKUP, True)

        eventually(
            lambda: deployment.tables_holding(plain) == [] and "ingest_spans" not in deployment.tables_holding(trace)
        )
        assert "RUNJURY_TRACE_HOLD_SECONDS" in send(api, export([root]))["partialSuccess"]["errorMessage"]
        pass_by(api)
        assert api.items("/v1/turns", agent=name) == [turn]
        assert api.items("/v1/events/rejected", agent=name) == []


def test_a_trace_past_the_limit_is_refused_in_the_reply_and_in_the_list(api, name):
    *children, root = lookup(trace := new_trace(), name)
    assert send(api, export(children, {"runjury.agent": name})) == {}
    partial = send(api, export([root, *(span(trace, n, 1, (1, 2)) for n in range(10, 27))]))["partialSuccess"]
    assert partial["rejectedSpans"] == "18"
    assert "20 spans (RUNJURY_MAX_TRACE_SPANS)" in partial["errorMessage"]
    assert [(one["reason"], one["kept"]) for one in rejected(api, 1, agent=name)] == [(partial["errorMessage"], False)]

    send(api, export([root]))
    pass_by(api)
    assert api.items("/v1/turns", agent=name) == []


def test_a_trace_that_cannot_be_read_holds_up_no_other(deployment, api, name):
    *children, root = lookup(trace := new_trace(), name)
    send(api, export(children))
    deployment.sql(f"UPDATE {deployment.table('ingest', 'spans')} SET content = 'x' WHERE trace_id LIKE '{trace}%'")
    send(api, export([root, *lookup(new_trace(), name)]))
    assert len(turns_of(api, name, 1)) == 1
    assert any(trace in one["reason"] for one in rejected(api, 1))


def test_a_duplicate_is_known_after_a_crash_and_the_oldest_rejections_make_room(deployment, api, name):
    publish(api, event(name, name))
    ids = [f"{name}-{number}" for number in range(4)]
    for id_ in ids:
        publish(api, event("nobody", id_, answer="x" * 10_000))
    with restarted_with(deployment, RUNJURY_MAX_REJECTED_BYTES="25000"):
        eventually(lambda: [one["event_id"] for one in api.items("/v1/events/rejected")] == [ids[3], ids[2]])
        publish(api, event(name, name, answer="A secret."))
        assert [statuses(turn) for turn in settled(api, name, 1, outcomes=1)] == [["passed"]]


@pytest.mark.long
def test_traces_that_arrive_together_each_become_one_whole_turn_whoever_assembles_them(deployment, api, name):
    if hasattr(deployment, "add_replica"):
        deployment.add_replica("ingest")
    traces = [lookup(new_trace(), name) for _ in range(200)]
    with ThreadPoolExecutor(4) as threads:
        for wave in ([0, 1, 2, 1], [3, 3, 0, 3]):
            list(threads.map(lambda at: send(api, export([spans[at] for spans in traces])), wave))
    turns_of(api, name, 200, outcomes=200)
    pass_by(api)
    assert [(told(turn), statuses(turn)) for turn in turns_of(api, name, 200)] == [(LOOKUP, ["passed"])] * 200


def test_a_batch_of_many_agents_gives_each_turn_the_version_that_it_names_or_the_newest(api):
    names = [unique("many") for _ in range(3)]
    for checks in ([NO_SECRET], [NO_SECRET, {**NO_SECRET, "name": "second"}]):
        api.apply({"agents": [{"identifier": one, "live_checks": checks} for one in names]})
    by_id = api.get(f"/v1/agents/{names[1]}")["id"]
    receipt = publish(api, [event(one) for one in (names[0], by_id, unique("absent"), f"{names[2]}@1")])
    assert [one["index"] for one in receipt["rejected"]] == [2]
    for one, version in zip(names, (2, 2, 1), strict=True):
        [turn] = turns_of(api, one, 1, outcomes=version)
        assert (turn["agent_version"], statuses(turn)) == (version, ["passed"] * version)
