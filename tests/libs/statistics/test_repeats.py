import random
from itertools import combinations
from statistics import fmean

import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st

from runjury_statistics.reliability import interval_of, summarize
from tests.libs.statistics.plays import plays


@given(st.integers(1, 6).flatmap(lambda k: st.lists(st.text("PFU", min_size=k, max_size=k), min_size=1, max_size=5)))
def test_the_estimators_are_the_mean_over_every_choice_of_k_plays(words):
    found = summarize(plays({str(n): word for n, word in enumerate(words)}))
    for estimates, rule in ((found.pass_hat_k, all), (found.pass_at_k, any)):
        assert estimates == pytest.approx(
            {
                k: fmean(rule(one == "P" for one in some) for word in words for some in combinations(word, k))
                for k in range(1, len(words[0]) + 1)
            }
        )
    assert found.interval.low <= found.pass_rate <= found.interval.high


def test_undecided_and_unfinished_plays_are_no_passes_and_only_a_known_miss_makes_a_scenario_flaky():
    found = summarize(plays({"steady": "PP", "flaky": "PF", "unjudged": "UP", "cut off": "P-", "dead": "FF"}))
    assert (found.pass_rate, found.pass_hat_k[2], found.pass_at_k[2], found.unfinished) == (0.5, 0.2, 0.8, 1)
    assert [(one.title, one.passed, one.played) for one in found.flaky] == [("flaky", 1, 2), ("unjudged", 1, 2)]


def test_a_run_that_finished_nothing_has_no_statistics():
    assert summarize(plays({"a": "--"})) is None
    assert summarize([]) is None


@pytest.mark.parametrize("size", [1, 2, 5, 32, 200, 10_000])
def test_with_one_play_each_the_interval_is_clopper_and_pearsons(size):
    from statsmodels.stats.proportion import proportion_confint

    for passed in {0, 1, size // 3, size - 1, size}:
        found = interval_of([1] * passed + [0] * (size - passed))
        assert (found.low, found.high) == pytest.approx(proportion_confint(passed, size, method="beta"), abs=1e-9)


def test_with_repeats_the_limits_are_beta_quantiles_at_the_effective_size():
    # With the two added scenarios the variance is 1/12, a third of the greatest, so four count as twelve.
    found = interval_of([0.5] * 4)
    assert (found.low, found.high) == pytest.approx(
        (scipy.stats.beta.ppf(0.025, 6, 7), scipy.stats.beta.ppf(0.975, 7, 6))
    )


def test_repeats_that_all_agree_are_no_more_scenarios():
    once, often = (summarize(plays({str(n): "P" * k for n in range(4)})).interval for k in (1, 20))
    assert once == often
    assert (once.low, once.high) == pytest.approx((0.3976, 1), abs=1e-4)


POPULATIONS = {
    "alike": (0.9, lambda chance: 0.9),
    "spread": (0.5, lambda chance: chance.random()),
    "all or nothing": (0.7, lambda chance: chance.betavariate(0.35, 0.15)),
    "a few hopeless": (0.855, lambda chance: 0.95 * (chance.random() < 0.9)),
    "rarely passing": (0.05, lambda chance: chance.betavariate(0.5, 9.5)),
}


@pytest.mark.parametrize("population", POPULATIONS)
@pytest.mark.parametrize(("size", "repeats"), [(1, 4), (3, 1), (5, 20), (25, 4), (100, 3)])
@pytest.mark.long
def test_the_interval_covers_the_true_rate_at_least_95_times_in_100(population, size, repeats):
    chance, (truth, draw) = random.Random(1), POPULATIONS[population]
    passes = scipy.stats.binom.rvs(repeats, [[draw(chance) for _ in range(size)] for _ in range(400)], random_state=1)
    intervals = [interval_of(shares.tolist()) for shares in passes.reshape(400, size) / repeats]
    covered = fmean(one.low <= truth <= one.high for one in intervals)
    print(f"coverage {covered:.1%}")
    assert covered >= 0.95
    assert min(one.high - one.low for one in intervals) > 0.03
