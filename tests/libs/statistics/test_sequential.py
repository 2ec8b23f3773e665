"""The bounds, against exact chances, a direct reading of their definition, and statsmodels."""

from itertools import product
from math import exp, log, prod

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import brentq
from scipy.special import logsumexp
from scipy.stats import binom
from statsmodels.stats.proportion import confint_proportions_2indep

from runjury_statistics import sequential
from runjury_statistics.sequential import Contrast


def contrast(is_candidate, failed, units=None):
    failed = np.array(failed, float)
    units = np.arange(len(failed)) if units is None else np.array(units)
    return Contrast.of(units, np.array(is_candidate, bool), 1 - failed, failed)


def sample(seed, count, share, stable, candidate):
    random = np.random.default_rng(seed)
    is_candidate = random.random(count) < share
    return is_candidate, random.random(count) > np.where(is_candidate, candidate, stable)


def log_wealth(is_candidate, failed, difference, sign):
    """One bet after another, as the definition has it. `sign` is 1 for the gamblers who back the candidate."""
    logs = []
    for wanted in sequential.STAKES:
        total = 0
        for start in range(0, len(failed), 50):
            sides = is_candidate[start : start + 50]
            share = sum(sides) / len(sides)
            guess = sum(failed[:start]) / start if start else 0

            def payoff(side, fails, share=share, guess=guess):
                return sign * (side - share) * (guess - fails)

            loss = -min(payoff(side, fails) for side, fails in product((0, 1), repeat=2))
            stake = min(wanted, 0.9 / loss) if loss else wanted
            total += sum(log(1 + stake * payoff(*turn)) for turn in zip(sides, failed[start:], strict=False))
            total -= stake * len(sides) * share * (1 - share) * sign * difference
        logs.append(total)
    return logsumexp(logs) - log(len(logs))


@pytest.mark.parametrize(("seed", "share", "rates"), [(1, 0.5, (0.95, 0.85)), (2, 0.1, (0.5, 0.6)), (3, 0.03, (1, 1))])
def test_a_bound_is_where_the_wealth_reaches_one_over_alpha(seed, share, rates):
    is_candidate, failed = (one.astype(int).tolist() for one in sample(seed, 320, share, *rates))
    found = contrast(is_candidate, failed)

    def root(sign):
        return brentq(lambda difference: log_wealth(is_candidate, failed, difference, sign) - log(20), -3, 3)

    assert (found.lower_bound(0.05), found.upper_bound(0.05)) == pytest.approx((root(1), root(-1)), abs=1e-6)


@pytest.mark.parametrize("rates", [((0.95, 0.85), (0.6, 0.5)), ((0.5, 0.5), (0.02, 0.02)), ((0.1, 0.9), (0.2, 1))])
def test_over_all_outcomes_the_wealth_at_the_true_difference_has_a_mean_of_at_most_one(monkeypatch, rates):
    """A bound `b` at `alpha` says that the wealth at `b` is `1 / alpha`. The second block has another base rate."""
    monkeypatch.setattr(sequential, "BLOCK_VISITS", 3)
    is_candidate = [1, 0, 0, 1, 0, 1]
    chances = [rates[at // 3][side] for at, side in enumerate(is_candidate)]
    difference = rates[0][1] - rates[0][0]
    means = np.zeros(2)
    for failed in product((0, 1), repeat=6):
        found = contrast(is_candidate, failed)
        chance = prod(1 - rate if fails else rate for rate, fails in zip(chances, failed, strict=True))
        for at, bound in enumerate((found.lower_bound, found.upper_bound)):
            means[at] += chance * exp(-brentq(lambda a, b=bound: b(exp(a)) - difference, -60, 60, xtol=1e-4))

    assert 0.5 < means.min() <= means.max() <= 1.001


@pytest.mark.parametrize(("stable", "candidate"), [(0.95, 0.95), (0.95, 0.85), (0.5, 0.5), (1, 0.9)])
def test_the_exact_chance_that_a_bound_misses_is_below_alpha(stable, candidate):
    missed = np.zeros(2)
    for of_candidate, of_stable in product(range(11), range(41)):
        chance = binom.pmf(of_candidate, 10, 1 - candidate) * binom.pmf(of_stable, 40, 1 - stable)
        if chance > 1e-9:
            found = contrast([1] * 10 + [0] * 40, [*(np.arange(10) < of_candidate), *(np.arange(40) < of_stable)])
            difference = candidate - stable
            missed += chance * np.array([found.lower_bound(0.2) > difference, found.upper_bound(0.2) < difference])

    assert missed.max() <= 0.2


def test_the_estimate_is_that_of_a_regression_with_a_term_for_each_block():
    is_candidate, failed = sample(4, 1030, 0.2, 0.9, 0.8)
    blocks = np.eye(21)[np.arange(1030) // 50]

    fitted = sm.OLS(1.0 - failed, np.column_stack([is_candidate, blocks])).fit()

    assert contrast(is_candidate, failed).estimate == pytest.approx(fitted.params[0])


@pytest.mark.parametrize("share", [0.5, 0.1])
def test_the_bounds_are_wider_than_those_for_a_single_look_but_not_twice_and_a_half_as_wide(share):
    is_candidate, failed = sample(5, 5000, share, 0.95, 0.93)
    counts = [count for side in (is_candidate, ~is_candidate) for count in ((side & ~failed).sum(), side.sum())]
    low, high = confint_proportions_2indep(*counts, method="newcomb", alpha=0.1)

    found = contrast(is_candidate, failed)

    assert found.lower_bound(0.05) < low < high < found.upper_bound(0.05)
    assert found.upper_bound(0.05) - found.lower_bound(0.05) < 2.5 * (high - low)


def test_a_unit_that_repeats_its_outcome_counts_once():
    is_candidate, failed = sample(6, 200, 0.3, 0.9, 0.7)
    once = contrast(is_candidate, failed)

    tenfold = contrast(*(np.repeat(one, 10) for one in (is_candidate, failed, np.arange(200))))

    assert (tenfold.estimate, tenfold.upper_bound(0.05)) == pytest.approx((once.estimate, once.upper_bound(0.05)))


@pytest.mark.parametrize("is_candidate", [[], [0] * 70, [1] * 70, [0] * 50 + [1] * 50])
def test_sides_that_never_served_together_rule_nothing_out(is_candidate):
    found = contrast(is_candidate, is_candidate, np.arange(len(is_candidate)))

    assert (found.estimate, found.lower_bound(0.05), found.upper_bound(0.05)) == (None, -1, 1)


@pytest.mark.parametrize("is_sticky", [True, False])
@pytest.mark.parametrize("base_rates", [(0.3, 0.02), (0.02, 0.3)])
def test_for_units_that_come_back_a_share_that_rises_as_the_base_rate_moves_is_no_difference(base_rates, is_sticky):
    random = np.random.default_rng(7)
    units = random.integers(3000, size=12_000)
    is_late = np.arange(12_000) >= 4000
    draws = random.random(3000)[units] if is_sticky else random.random(12_000)
    is_candidate = draws < np.where(is_late, 0.5, 0.05)
    failed = random.random(12_000) < np.take(base_rates, is_late) + 0.03 * is_candidate

    found = contrast(is_candidate, failed, units)

    assert found.lower_bound(0.05) < -0.03 < found.upper_bound(0.05)
    assert found.estimate == pytest.approx(-0.03, abs=0.03)


def test_a_unit_that_has_nearly_all_turns_does_not_keep_the_others_apart():
    is_candidate, failed = sample(8, 400, 0.5, 0.95, 0.7)
    units = np.zeros(40_000, int)
    units[::100] = np.arange(1, 401)

    found = contrast(np.append(False, is_candidate)[units], np.append(False, failed)[units], units)

    assert found.upper_bound(0.05) < -0.1
