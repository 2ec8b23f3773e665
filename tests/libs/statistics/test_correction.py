"""The corrected rate against its authors' library, and in seeded simulations. `pytest -s` prints the figures."""

import json
import subprocess
from dataclasses import replace
from functools import cache
from statistics import mean

import numpy as np
import pytest

from deploy.local.programs import python_with
from runjury_statistics.correction import FEWEST_MARKS, MarkedSample

POOR, GOOD, USELESS = (0.94, 0.52), (0.98, 0.05), (0.7, 0.7)
"""The shares of good and of bad answers that a judge passes."""
ORACLE = """
import json, sys
import numpy as np
from ppi_py import ppi_mean_ci
from statsmodels.stats.proportion import proportion_confint

for passed, failed, *cells in json.load(sys.stdin):
    people, judge = np.repeat([1.0, 0, 0, 1], cells), np.repeat([1.0, 1, 0, 0], cells)
    rest = np.repeat([1.0, 0], [passed - cells[0] - cells[1], failed - cells[2] - cells[3]])
    powered = [float(np.ravel(end)[0]) for end in ppi_mean_ci(people, judge, rest, alpha=0.05)]
    print(json.dumps([powered, proportion_confint(people.sum(), len(people), method="agresti_coull")]))
"""


def samples(rate, judge, marks, unmarked, count, seed=0):
    good, bad = judge
    chance = np.random.default_rng([seed, marks, unmarked, round(rate * 1000)])
    shares = [rate * good, (1 - rate) * bad, (1 - rate) * (1 - bad), rate * (1 - good)]
    rest = chance.binomial(unmarked, shares[0] + shares[1], count).tolist()
    return [
        MarkedSample(passed + sum(cells[:2]), unmarked - passed + sum(cells[2:]), *cells)
        for passed, cells in zip(rest, chance.multinomial(marks, shares, count).tolist(), strict=True)
    ]


def width(interval):
    return interval[1] - interval[0]


def coverage(drawn, rate):
    return mean(low <= rate <= high for low, high in map(cache(MarkedSample.interval), drawn))


@pytest.mark.long
def test_the_estimate_and_its_variance_are_those_of_ppi_python_and_with_many_marks_the_interval_too():
    judges = POOR, GOOD, USELESS, (0.3, 0.8)
    sizes = (30, 50), (200, 5000), (2000, 50_000)
    drawn = [one for judge in judges for size in sizes for rate in (0.6, 0.8) for one in samples(rate, judge, *size, 3)]
    python = python_with("ppi", ["ppi-python==0.2.3"])
    given = json.dumps([list(vars(one).values())[:6] for one in drawn])
    printed = subprocess.run([python, "-c", ORACLE], input=given, capture_output=True, text=True, check=True).stdout

    for sample, (powered, alone) in zip(drawn, map(json.loads, printed.splitlines()), strict=True):
        rate, _, variance = sample.estimate()
        reach = 1.959963984540054 * variance**0.5
        assert (rate - reach, rate + reach) == pytest.approx(powered, abs=1e-9)
        assert sample.interval_of_marks_alone() == pytest.approx(alone, abs=1e-9)
        if sample.marks == 2000:
            assert sample.interval() == pytest.approx(powered, abs=0.001)


@pytest.mark.long
@pytest.mark.parametrize(
    ("judge", "sizes"), [(POOR, (FEWEST_MARKS, 30, 50, 100, 400)), (GOOD, (20,)), (USELESS, (20,))]
)
def test_the_interval_holds_the_true_rate_and_is_never_wider_than_that_of_the_marks_alone(judge, sizes):
    for marks in sizes:
        held = []
        for rate in (0.02, 0.2, 0.5, 0.6, 0.8, 0.95, 0.995):
            for unmarked in (100, 10_000):
                drawn = samples(rate, judge, marks, unmarked, 2000)
                held.append(coverage(drawn, rate))
                ratios = [width(one.interval()) / width(one.interval_of_marks_alone()) for one in drawn[:300]]
                assert max(ratios) <= 1
                if (rate, unmarked) == (0.8, 10_000):
                    usual = mean(ratios)
        print(f"Judge {judge}, {marks} marks: held {min(held):.1%} to {max(held):.1%}; at 80%, {usual:.0%} as wide")
        assert min(held) >= 0.93


@pytest.mark.parametrize(("rate", "by_judge"), [(0.8, 0.856), (0.6, 0.772)])
def test_the_judges_flattery_is_taken_out_with_a_narrower_interval_than_marks_alone_give(rate, by_judge):
    drawn = samples(rate, POOR, 200, 5000, 500)

    assert mean(one.passed / (one.passed + one.failed) for one in drawn) == pytest.approx(by_judge, abs=0.005)
    assert mean(one.corrected_rate() for one in drawn) == pytest.approx(rate, abs=0.005)
    assert mean(width(one.interval()) / width(one.interval_of_marks_alone()) for one in drawn) < 0.92


def test_a_reviewer_who_skips_the_bad_answers_that_the_judge_passed_does_not_bias_the_interval():
    skipping = [replace(one, false_pass=0, skipped_pass=one.false_pass) for one in samples(0.8, POOR, 200, 5000, 500)]

    assert coverage([replace(one, skipped_pass=0) for one in skipping], 0.8) < 0.1
    assert coverage(skipping, 0.8) >= 0.93


def test_so_many_more_marks_do_halve_the_interval():
    [first] = samples(0.8, POOR, 100, 20_000, 1)
    more = first.marks_to_halve(2000)
    later = samples(first.corrected_rate(), POOR, 100 + more, 20_000 - more, 200)

    assert mean(width(one.interval()) for one in later) == pytest.approx(width(first.interval()) / 2, rel=0.1)
    assert first.marks_to_halve(100 + more) == more
    assert first.marks_to_halve(99 + more) is None
    assert replace(first, skipped_pass=30).marks_to_halve(2000) is None


@pytest.mark.parametrize("seed", range(3))
def test_any_counts_give_a_rate_inside_an_interval_that_has_a_width(seed):
    for *cells, passed, failed in np.random.default_rng(seed).choice([0, 0, 1, 20, 300], (150, 8)).tolist():
        if sum(cells[:4]):
            judged = passed + cells[0] + cells[1] + cells[4], failed + cells[2] + cells[3] + cells[5]
            sample = MarkedSample(*judged, *cells)
            low, high = sample.interval()
            assert 0 <= low <= sample.corrected_rate() <= high <= 1
            assert low < high
            assert sample.marks_to_halve(sum(judged)) != 0
