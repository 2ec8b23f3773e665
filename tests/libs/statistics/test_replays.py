"""When a break is believed, and how often the whole gate is wrong."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_statistics.paired import PassCount
from runjury_statistics.replays import MOST_FAILURES, ScenarioHistory, due_for_replay, failures_needed
from tests.libs.statistics.simulation import CHECKS, TABLES, cell, simulate

PASS, FAIL = PassCount(1, 1), PassCount(0, 1)
STEADY, FELL, ROSE = ScenarioHistory(PASS, PASS), ScenarioHistory(PASS, FAIL), ScenarioHistory(FAIL, PASS)


def due(*histories):
    return due_for_replay(dict(enumerate(histories)))


def test_only_a_scenario_that_mostly_passed_and_now_never_does_is_replayed():
    flaky = (
        ScenarioHistory(PassCount(2, 3), FAIL),
        ScenarioHistory(PassCount(1, 2), FAIL),
        ScenarioHistory(PassCount(3, 3), PassCount(2, 3)),
    )
    assert due(STEADY, FELL, ROSE, ScenarioHistory(FAIL, FAIL), *flaky) == [1, 4]


def test_one_pass_clears_a_scenario_and_ten_failures_confirm_a_steady_agents_break():
    assert due(STEADY, FELL._replace(replays=PassCount(1, 3))) == []
    assert due(STEADY, FELL._replace(replays=PassCount(0, 8))) == [1]
    assert due(STEADY, FELL._replace(replays=PassCount(0, 9))) == []
    assert due(STEADY, ScenarioHistory(PassCount(10, 10), PassCount(0, 10))) == []


def test_a_noisier_agent_needs_more_failures_up_to_a_bound():
    needed = [failures_needed([FELL, *[ROSE] * varied]) for varied in (0, 1, 10, 10_000)]
    assert needed == [10, 14, 35, MOST_FAILURES]


def test_scenarios_that_never_passed_are_a_sign_of_hard_ones():
    assert [failures_needed([FELL, *[ScenarioHistory(FAIL, FAIL)] * hard]) for hard in (1, 5)] == [18, 35]


def test_a_significant_fall_needs_no_replay():
    assert due(*[FELL] * 5, *[STEADY] * 95) == [0, 1, 2, 3, 4]
    assert due(*[FELL] * 6, *[STEADY] * 94) == []


@given(st.lists(st.tuples(st.booleans(), st.booleans(), st.integers(1, 100)), min_size=1, max_size=12))
def test_replays_end_with_every_suspect_cleared_or_confirmed_unless_none_began(scenarios):
    """Each scenario has its two results, and the number of the replay that would pass."""
    histories = {
        at: ScenarioHistory(PassCount(int(old), 1), PassCount(int(new), 1))
        for at, (old, new, _) in enumerate(scenarios)
    }
    while chosen := due_for_replay(histories):
        for at in chosen:
            played = histories[at].replays.played + 1
            assert played < MOST_FAILURES
            histories[at] = histories[at]._replace(replays=PassCount(int(played == scenarios[at][2]), played))
    if any(history.replays.played for history in histories.values()):
        needed = failures_needed(histories.values())
        assert all(history.is_confirmed(needed) == history.seems_broken for history in histories.values())


@pytest.mark.parametrize("size", [5, 20, 100])
@pytest.mark.parametrize("agent", ["Passes 60%", "Passes 90%"])
def test_an_unchanged_noisy_agent_fails_the_gate_in_at_most_5_percent_of_runs(agent, size):
    failed, replays = simulate(agent, size, runs=300)
    assert failed <= 0.05
    assert 0 < replays < size / 2


@pytest.mark.parametrize("size", [5, 100])
@pytest.mark.parametrize("agent", ["Always passes", "Passes 60%", "Passes 90%"])
def test_one_scenario_that_always_passed_and_now_always_fails_is_caught_among_any_neighbours(agent, size):
    caught, _ = simulate(agent, size, runs=40, falls_to=0.0)
    assert caught >= 0.95


@pytest.mark.parametrize("agent", list(CHECKS)[:3])
def test_checks_that_fail_independently_raise_few_false_alarms_and_hide_no_further_break(agent):
    assert simulate(agent, 20, runs=100)[0] <= 0.05
    assert simulate(agent, 20, runs=20, falls_to=0.0)[0] >= 0.95


@pytest.mark.long
def test_the_manuals_tables_have_the_simulations_figures_for_five_scenarios():
    """The other columns take minutes, and come from the same code."""
    manual = (Path(__file__).parents[3] / "docs/reference/comparisons.md").read_text()
    for table in TABLES:
        for row in table:
            assert f"| {row.label} | {cell(row, 5)} |" in manual
