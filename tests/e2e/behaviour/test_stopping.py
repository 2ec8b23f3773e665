import pytest

from tests.support.api import contains, eventually, scenario, step, steps_of, suite, unique
from tests.support.mock_server import Gate, verdict

AUDIT_LOG = "registry_audit_entries"


def held_at(agent, message):
    gate = Gate()
    agent.respond = lambda received: gate.passed("Fine.") if received.message == message else "Fine."
    return gate


def test_cancelling_stops_at_the_next_step_and_the_turn_in_flight_stays_on_the_bill_unchecked(api, agent, name):
    gate = held_at(agent, "b")
    api.apply(suite(name, agent.url, scenario("One", *(step(text, contains("fine")) for text in "abc"))))
    run = api.start(name)
    eventually(lambda: len(agent.received) == 2 and api.get(f"/v1/runs/{run}")["steps_done"] == 1)

    assert api.call("POST", f"/v1/runs/{run}/cancel")["status"] == "cancelled"
    gate.open()

    first, in_flight = api.turns_of(run, 2, outcomes=1)
    assert (len(first["outcomes"]), in_flight["outcomes"], in_flight["usage"]["output_tokens"]) == (1, [], 7)
    report = api.finished(run)
    assert (report["status"], report["verdict"]) == ("cancelled", None)
    assert [played["passed"] for played in steps_of(report)] == [True, None, None]
    assert len(agent.received) == 2


def test_turns_that_wait_for_a_busy_model_are_not_taken_after_cancelling(api, agent, name):
    gate = held_at(agent, "a")
    api.apply(suite(name, agent.url, *(scenario(f"S{n}", step("a")) for n in range(8)), model={"max_concurrency": 1}))
    run = api.start(name)
    eventually(lambda: agent.received)
    api.call("POST", f"/v1/runs/{run}/cancel")
    gate.open()

    api.turns_of(run, 1)
    # A later run's turn queues behind all of the cancelled ones.
    api.finished(api.start(name, filter="S0"))
    assert len(agent.received) == 2


def test_a_run_can_be_cancelled_while_its_judge_hangs(api, agent, judge, name):
    judge.respond = lambda received: Gate().passed(verdict(1))
    api.apply(suite(name, agent.url, scenario("One", step("a", {"kind": "polite_tone"})), judge=judge.url))
    run = api.start(name)
    eventually(lambda: judge.received)
    api.call("POST", f"/v1/runs/{run}/cancel")
    assert api.finished(run)["status"] == "cancelled"


def test_cancelling_a_finished_run_changes_nothing(api, agent, name):
    report = api.evaluate(suite(name, agent.url, scenario("One", step("a"))))
    api.call("POST", f"/v1/runs/{report['id']}/cancel")
    assert api.finished(report["id"]) == report


def test_a_run_whose_key_is_revoked_fails_with_that_reason(deployment, api, agent, name):
    gate = held_at(agent, "a")
    api.apply(suite(name, agent.url, scenario("One", step("a"), step("b"))))
    other = api.with_new_key("turns", "read")
    run = other.start(name)
    eventually(lambda: agent.received)

    api.call("DELETE", f"/v1/keys/{other.key_id}")
    deployment.outlast_caches()
    gate.open()

    report = api.finished(run)
    assert (report["status"], report["verdict"], report["reason"]) == ("failed", None, "The key was revoked.")
    assert len(agent.received) == 1


@pytest.mark.long
def test_deleting_an_evaluation_erases_it_in_every_service_even_in_mid_run(deployment, api, agent, judge, name):
    marker, gate = unique("private"), Gate()
    agent.respond = lambda received: gate.passed(marker) if received.message == "last" else marker
    judge.respond = lambda received: gate.passed(verdict(1, marker))
    steps = [step(marker, contains(marker), {"kind": "polite_tone"}), step("last", contains(marker))]
    document = suite(name, agent.url, scenario("One", *steps), judge=judge.url)
    api.apply({**document, "evaluations": []})
    api.call("POST", "/v1/evaluations", document["evaluations"][0], headers={"Idempotency-Key": name})
    evaluation = api.get(f"/v1/evaluations/{name}")["id"]
    run = api.start(name)
    api.turns_of(run, 1, outcomes=1)
    eventually(lambda: judge.received and len(agent.received) == 2)
    assert {table.partition("_")[0] for table in deployment.tables_holding(marker)} >= {
        "registry",
        "orchestrator",
        "judge",
        "aggregator",
    }

    api.call("DELETE", f"/v1/evaluations/{name}")
    eventually(lambda: deployment.tables_holding(marker) == [] and deployment.tables_holding(evaluation) == [AUDIT_LOG])
    gate.open()

    # A whole later run shows that the calls that were in flight have come back meanwhile.
    later = api.evaluate(suite(unique("t"), judge.url, scenario("One", step("a"))))
    api.call("DELETE", f"/v1/runs/{later['id']}")
    eventually(lambda: deployment.tables_holding(marker) == [])
    assert deployment.tables_holding(evaluation) == [AUDIT_LOG]
    api.refusal(404, "GET", f"/v1/runs/{run}")
    api.refusal(404, "GET", f"/v1/evaluations/{name}")


def test_deleting_a_run_erases_its_turns_and_leaves_other_runs(api, agent, name):
    gone = api.evaluate(suite(name, agent.url, scenario("One", step("a", contains("a")))))["id"]
    kept = api.finished(api.start(name))["id"]
    api.turns_of(gone, 1), api.turns_of(kept, 1)

    api.call("DELETE", f"/v1/runs/{gone}")

    assert [run["id"] for run in api.items("/v1/runs", evaluation=name)] == [kept]
    eventually(lambda: [turn["run"] for turn in api.items("/v1/turns", agent=name)] == [kept])
    api.refusal(404, "DELETE", f"/v1/runs/{gone}")
