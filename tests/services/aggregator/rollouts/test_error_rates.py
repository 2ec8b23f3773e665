"""How often the verdict is wrong, in seeded rollouts that ask after every 50 turns."""

import pytest

from tests.services.aggregator.rollouts.simulation import WORKLOADS, endings, share_of

HALF = WORKLOADS["Half of the traffic"]
LONG = pytest.mark.long


@pytest.mark.long
def test_an_equal_candidate_is_seldom_rolled_back():
    assert share_of(endings(HALF, 0.95, 1000, 60), "roll_back") <= 0.05


@pytest.mark.long
@pytest.mark.parametrize("name", ["Half of the traffic", pytest.param("Half, with 10 checks", marks=LONG)])
def test_a_fall_from_95_to_85_is_rolled_back_within_1000_turns(name):
    ended = endings(WORKLOADS[name], 0.85, 1000, 100)

    assert share_of(ended, "roll_back") >= 0.9
    assert share_of(ended, "promote") <= 0.01


@LONG
@pytest.mark.parametrize("name", ["A tenth", "A tenth, in threads of 5 that tend to fail together"])
def test_on_a_tenth_that_fall_is_rolled_back_within_1000_turns_of_the_candidate(name):
    ended = endings(WORKLOADS[name], 0.85, 10_000, 50)

    assert share_of(ended, "roll_back") >= 0.9
    assert share_of(ended, "promote") <= 0.01


@LONG
@pytest.mark.parametrize("name", [name for name in WORKLOADS if name.startswith("A tenth")])
def test_an_equal_candidate_on_a_tenth_is_seldom_rolled_back_whatever_its_turns_share(name):
    assert share_of(endings(WORKLOADS[name], 0.95, 2000, 40), "roll_back") <= 0.05


@LONG
def test_a_candidate_that_is_just_past_the_margin_is_seldom_promoted():
    assert share_of(endings(HALF, 0.929, 3000, 60), "promote") <= 0.05
