import asyncio
import signal
from itertools import pairwise

import pytest

from tests.faults.trial import HELD_STEP, SCENARIOS, STEPS, TURNS, answer, place_of
from tests.support.api import eventually, scenario, step, suite
from tests.support.mock_server import Gate, MockServer

distributed_only = pytest.mark.parametrize("deployment", ["distributed"], indirect=True)


def test_a_killed_orchestrator_takes_only_the_turns_in_flight_again_and_ends_in_the_same_report(deployment, trial):
    trial.start_and_hold()

    assert deployment.kill("orchestrator") == -signal.SIGKILL
    trial.gate.open()
    deployment.start("orchestrator")

    trial.assert_same_as_undisturbed()
    assert trial.calls_by_step() == [1, 1, 2, 1]


def test_a_kill_among_commits_loses_and_doubles_nothing(deployment, trial, agent):
    gate = Gate()

    async def staggered(received):
        position, at = place_of(received)
        await asyncio.sleep(0.004 * position)
        return await gate.passed(answer(received)) if (position, at) == (0, STEPS - 1) else answer(received)

    agent.respond = staggered
    trial.run = trial.api.start(trial.name)
    eventually(lambda: len(agent.received) > SCENARIOS)

    deployment.kill("orchestrator")
    gate.open()
    deployment.start("orchestrator")

    trial.assert_same_as_undisturbed()
    for position in range(SCENARIOS):
        asked = [at for one, at in map(place_of, agent.received) if one == position]
        assert len(asked) <= STEPS + 1
        assert all(later - earlier in (0, 1) for earlier, later in pairwise(asked))


@distributed_only
def test_a_killed_judge_asks_again_and_no_turn_is_taken_again(deployment, trial, judge):
    trial.start_and_hold()

    deployment.kill("judge")
    trial.gate.open()
    deployment.start("judge")

    trial.assert_same_as_undisturbed()
    assert trial.calls_by_step() == [1, 1, 1, 1]
    assert len(judge.received) >= TURNS + SCENARIOS * HELD_STEP


@distributed_only
def test_sigterm_lets_turns_in_flight_end_hands_back_the_other_leases_and_exits_0(deployment, trial, agent):
    trial.start_and_hold()
    # Should a conversation get as far as another turn, that one outlasts the grace.
    agent.respond = lambda received: Gate().passed("")

    deployment.send("orchestrator", signal.SIGTERM)
    eventually(lambda: not deployment.listens("orchestrator"))
    trial.gate.open()
    assert deployment.wait("orchestrator") == 0

    jobs = deployment.table("orchestrator", "jobs")
    assert deployment.sql(f"SELECT token FROM {jobs} WHERE run_id = '{trial.run}'") == [(None,)] * SCENARIOS
    assert deployment.sql(f"SELECT id FROM {jobs} WHERE ready_at > now()") == []
    agent.respond = answer
    deployment.start("orchestrator")
    trial.assert_same_as_undisturbed()
    assert trial.calls_by_step()[: HELD_STEP + 1] == [1, 1, 1]


@pytest.mark.full_form
@distributed_only
def test_a_replica_that_was_paused_past_its_lease_cannot_record_its_late_answers(deployment, trial, agent, name):
    trial.start_and_hold(reply=lambda received: "A late answer.")
    second_gate = Gate()
    agent.respond = lambda received: second_gate.passed(answer(received))

    deployment.send("orchestrator", signal.SIGSTOP)
    try:
        replica = deployment.add_replica("orchestrator")
        eventually(lambda: trial.calls_by_step()[HELD_STEP] == 2)
        trial.gate.open()
    finally:
        deployment.send("orchestrator", signal.SIGCONT)
    # A whole run through the woken replica shows that it has dealt with the late answers meanwhile.
    with MockServer() as other:
        assert trial.api.evaluate(suite(name, other.url, scenario("One", step("a"))))["verdict"] == "ok"
    second_gate.open()

    trial.assert_same_as_undisturbed()
    assert trial.calls_by_step()[:HELD_STEP] == [1, 1]
    assert deployment.tables_holding("A late answer.") == []
    assert deployment.remove_replica(replica) == 0
