from collections import Counter

import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st

from runjury_checks.decisions import reaches
from runjury_statistics.agreement import ConfusionMatrix, LabelledVerdict, best_threshold

cell = st.integers(0, 5) | st.integers(0, 10_000)
matrices = st.builds(ConfusionMatrix, cell, cell, cell, cell).filter(lambda matrix: matrix.good and matrix.bad)
scores = st.none() | st.integers(0, 30).map(lambda n: n / 30)
samples = st.lists(st.builds(LabelledVerdict, st.booleans(), st.booleans(), scores), max_size=30).map(Counter)


@given(matrices)
def test_the_interval_is_newcombes_and_holds_the_accuracy(matrix):
    from statsmodels.stats.proportion import confint_proportions_2indep

    difference = confint_proportions_2indep(
        matrix.true_pass, matrix.good, matrix.false_pass, matrix.bad, method="newcomb"
    )
    low, high = matrix.interval
    assert (low, high) == pytest.approx([(1 + limit) / 2 for limit in difference])
    assert 0 <= low <= matrix.balanced_accuracy <= high <= 1
    assert low < high


@given(matrices)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_kappa_is_that_of_statsmodels(matrix):
    from statsmodels.stats.inter_rater import cohens_kappa

    table = [[matrix.true_pass, matrix.false_fail], [matrix.false_pass, matrix.true_fail]]
    assert matrix.kappa == pytest.approx(cohens_kappa(table, return_results=False), abs=1e-9)


@pytest.mark.parametrize(
    ("good", "bad", "shares"), [(50, 50, (0.65, 0.65)), (90, 10, (0.9, 0.5)), (20, 20, (0.95, 0.9))]
)
def test_the_interval_covers_the_truth_about_95_times_in_100(good, bad, shares):
    passes, fails = (
        scipy.stats.binom.pmf(range(good + 1), good, shares[0]),
        scipy.stats.binom.pmf(range(bad + 1), bad, shares[1]),
    )
    covered = sum(
        passes[true_pass] * fails[true_fail]
        for true_pass in range(good + 1)
        for true_fail in range(bad + 1)
        for low, high in [ConfusionMatrix(true_pass, bad - true_fail, true_fail, good - true_pass).interval]
        if low <= sum(shares) / 2 <= high
    )
    assert 0.92 < covered < 0.98


def test_a_judge_that_passes_everything_is_at_chance_however_few_answers_are_bad():
    lenient = ConfusionMatrix(true_pass=99, false_pass=1, true_fail=0, false_fail=0)
    assert (lenient.balanced_accuracy, lenient.kappa) == (0.5, 0)


@pytest.mark.parametrize("should_pass", [[], [True], [False]])
def test_without_both_classes_there_is_no_figure(should_pass):
    counts = {LabelledVerdict(label, passed, float(passed)): 3 for label in should_pass for passed in (True, False)}
    matrix = ConfusionMatrix.of(counts)
    assert {matrix.balanced_accuracy, matrix.interval, matrix.kappa, best_threshold(counts)} == {None}


def accuracy_at(counts, threshold):
    again = Counter(
        one if one.score is None else one._replace(passed=reaches(one.score, threshold)) for one in counts.elements()
    )
    return ConfusionMatrix.of(again).balanced_accuracy or 0


@given(samples)
def test_the_best_threshold_gives_what_it_promises_and_no_other_between_the_scores_does_better(counts):
    above_lowest = sorted({one.score for one in counts if one.score is not None})[1:]
    highest = max((accuracy_at(counts, score) for score in above_lowest), default=0)
    if highest <= 0.5:
        assert best_threshold(counts) is None
    else:
        threshold, accuracy = best_threshold(counts)
        assert accuracy == accuracy_at(counts, threshold) == highest


@pytest.mark.parametrize(
    ("low", "high", "threshold"), [(0, 1, 0.5), (2 / 3, 1, 0.8), (0.7, 0.8, 0.75), (0.3, 0.1 + 0.2, None)]
)
def test_the_threshold_is_a_round_number_well_between_two_scores(low, high, threshold):
    best = best_threshold({LabelledVerdict(False, True, low): 1, LabelledVerdict(True, True, high): 1})
    assert (best and best[0]) == threshold
