import random
from collections import Counter
from functools import reduce

import numpy
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st

from runjury_statistics.paired import PassCount, conclude, paired_test

PASS, FAIL = PassCount(1, 1), PassCount(0, 1)
SIDE = st.integers(1, 20).flatmap(lambda played: st.builds(PassCount, st.integers(0, played), st.just(played)))


@pytest.mark.parametrize(("broke", "fixed"), [(0, 0), (1, 0), (4, 0), (6, 0), (3, 12), (9, 9), (60, 5), (5100, 4900)])
def test_with_one_play_each_it_is_mcnemars_exact_test(broke, fixed):
    from statsmodels.stats.contingency_tables import mcnemar

    pairs = [(PASS, FAIL)] * broke + [(FAIL, PASS)] * fixed + [(PASS, PASS), (FAIL, FAIL)] * 7
    assert paired_test(pairs).p_value == pytest.approx(mcnemar([[7, broke], [fixed, 7]]).pvalue, rel=1e-9)


@given(SIDE, SIDE)
def test_with_one_scenario_it_is_fishers_exact_test(before, after):
    table = [[side.passed, side.played - side.passed] for side in (after, before)]
    expected = [scipy.stats.fisher_exact(table, alternative=tail).pvalue for tail in ("less", "greater")]
    assert list(paired_test([(before, after)])) == pytest.approx(expected)


def by_scipy(pairs):
    def chances(total, passes, later):
        return scipy.stats.hypergeom.pmf(numpy.arange(later + 1), total, passes, later)

    strata = Counter((a.played + b.played, a.passed + b.passed, b.played) for a, b in pairs)
    size = sum(after.played for _, after in pairs) + 1
    spectra = (numpy.fft.rfft(chances(*stratum), size) ** copies for stratum, copies in strata.items())
    total, seen = numpy.fft.irfft(reduce(numpy.multiply, spectra), size), sum(after.passed for _, after in pairs)
    return [total[: seen + 1].sum(), total[seen:].sum()]


@pytest.mark.long
@given(st.lists(st.tuples(SIDE, SIDE), min_size=1, max_size=8))
def test_with_unequal_repeats_it_is_the_convolution_of_scipys_hypergeometrics(pairs):
    assert list(paired_test(pairs)) == pytest.approx(by_scipy(pairs), abs=1e-9)


def simulate(chance, rates, drop=0.0, repeats=(1, 1)):
    """`rates` has each scenario's chance to pass. All fall by the same factor, so that their mean falls by `drop`."""
    kept = 1 - drop * len(rates) / sum(rates) if drop else 1

    def play(rate, times):
        return PassCount(sum(chance.random() < rate for _ in range(times)), times)

    return [(play(rate, repeats[0]), play(rate * kept, repeats[1])) for rate in rates]


@pytest.mark.long
def test_it_stays_exact_for_ten_thousand_scenarios_played_twenty_times():
    chance = random.Random(1)
    pairs = simulate(chance, [chance.random() for _ in range(10_000)], drop=0.002, repeats=(20, 20))
    assert list(paired_test(pairs)) == pytest.approx(by_scipy(pairs), abs=1e-8)


def agents(kind, size):
    return {"60%": [0.6] * size, "90%": [0.9] * size, "mixed": [(n % 10 + 1) / 10 for n in range(size)]}[kind]


@pytest.mark.parametrize("kind", ["60%", "90%", "mixed"])
@pytest.mark.parametrize(("size", "repeats"), [(20, (1, 1)), (200, (1, 1)), (30, (4, 4)), (50, (1, 5))])
@pytest.mark.long
def test_two_equal_noisy_agents_are_flagged_in_at_most_5_percent_of_comparisons(kind, size, repeats):
    chance = random.Random(1)
    found = Counter(conclude(simulate(chance, agents(kind, size), repeats=repeats))[0] for _ in range(1000))
    print(f"worse {found['worse'] / 1000:.1%}, better {found['better'] / 1000:.1%}")
    assert found["worse"] + found["better"] <= 50


@pytest.mark.parametrize("kind", ["60%", "90%", "mixed"])
def test_a_drop_of_20_points_on_200_cases_is_flagged_in_at_least_80_percent(kind):
    chance = random.Random(1)
    found = Counter(conclude(simulate(chance, agents(kind, 200), drop=0.2))[0] for _ in range(500))
    print(f"worse {found['worse'] / 500:.1%}")
    assert found["worse"] >= 400
