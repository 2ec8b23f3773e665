import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_contracts.runs.runs import Unmatched
from runjury_statistics.comparison import compare
from runjury_statistics.results import RunResults
from tests.libs.sdk.reports.samples import SKIPPED, erring, outcome, step
from tests.libs.statistics.plays import run_of


def titles(comparison):
    kinds = "broke", "worsened", "fixed", "improved"
    return {kind: [change.title for change in getattr(comparison, kind)] for kind in kinds}


def test_each_change_is_listed_by_its_kind_whatever_the_order_and_the_repeats():
    before = run_of({"a": "PP", "b": "PP", "c": "FF", "d": "FP", "e": "PF", "f": "PP"})
    after = run_of({"f": "UUUU", "e": "FPFP", "d": "PPPP", "c": "PPPP", "b": "PFPP", "a": "FFFF"})
    assert titles(compare(before, after)) == {"broke": ["f", "a"], "worsened": ["b"], "fixed": ["c"], "improved": ["d"]}


def test_a_change_shows_a_passing_answer_beside_one_that_did_not_pass():
    [change] = compare(run_of("FPP"), run_of("PFF")).worsened
    assert (change.before.answer, change.before.passed, change.before.reason) == ("In 14 days.", 2, None)
    assert (change.after.answer, change.after.reason) == ("No idea.", "mentions the term failed: It is not there.")


def talk(*steps, **fields):
    run = run_of("P")
    return run.model_copy(update={"scenarios": [run.scenarios[0].model_copy(update={"steps": steps, **fields})]})


GOOD = talk(step(answer="one"), step(answer="two"), step(answer="three"))


@pytest.mark.parametrize(
    ("bad", "number", "answers", "reason"),
    [
        (talk(step(), erring("Down."), SKIPPED, passed=False), 2, ("two", None), "error: Down."),
        (talk(step(answer="bye"), outcomes=[outcome("failed")], passed=False), None, ("three", "bye"), "not there."),
        (talk(outcomes=[outcome("undecided")], passed=False), None, ("three", None), "undecided"),
    ],
)
def test_a_change_is_shown_where_the_conversation_went_wrong(bad, number, answers, reason):
    [broke], [fixed] = compare(GOOD, bad).broke, compare(bad, GOOD).fixed
    assert (broke.step, (broke.before.answer, broke.after.answer)) == (number, answers)
    assert reason in broke.after.reason
    assert (fixed.before, fixed.after) == (broke.after, broke.before)


def test_what_is_left_out_is_counted_on_each_side_with_its_cause():
    before = run_of({"same": "P", "edited": "P", "gone": "P", "gone too": "F", "cut off": "P"})
    found = compare(before, run_of({"same": "P", "edited'": "F", "new": "F", "cut off": "-"}))
    assert dict(found.before.left_out) == {"changed": 1, "unmatched": 2, "unfinished": 1, "outage": 0}
    assert dict(found.after.left_out) == {"changed": 1, "unmatched": 1, "unfinished": 1, "outage": 0}
    assert (found.paired, found.after.pass_rate, found.broke) == (1, 1, [])


RESULTS = st.dictionaries(
    st.sampled_from(["a", "a'", "b", "c", "d"]), st.text("PFU-", min_size=1, max_size=3), min_size=1
)


@given(RESULTS, RESULTS)
def test_every_scenario_is_paired_or_left_out_and_swapping_the_runs_mirrors_the_result(one, other):
    forth, back = compare(run_of(one), run_of(other)), compare(run_of(other), run_of(one))
    for side, results in ((forth.before, one), (forth.after, other)):
        assert forth.paired + sum(dict(side.left_out).values()) == len(results)
    assert forth.p_value == pytest.approx(back.p_value)
    assert sorted(titles(forth)["broke"]) == sorted(titles(back)["fixed"])


def test_scenarios_without_a_fingerprint_pair_with_nothing():
    before = talk(step(), fingerprint=None)
    found = compare(before, before.model_copy(update={"id": "RUN-2"}))
    assert (found.conclusion, found.p_value, found.after.pass_rate) == ("nothing_paired", None, None)


def test_a_scenario_that_a_regrading_had_no_answers_for_is_not_fixed_by_the_next_run():
    found = compare(run_of("P F", unmatched=[Unmatched(id="S1", title="S1", cause="added")]), run_of("P P"))
    assert (found.fixed, found.before.left_out.unfinished) == ([], 1)


@pytest.mark.parametrize(
    ("before", "after", "conclusion"),
    [
        ("P " * 4, "F " * 4, "too_few_cases"),
        ("P " * 6, "F " * 6, "worse"),
        ("F " * 6, "P " * 6, "better"),
        ("PPPP", "FFFF", "worse"),
        ("P " * 29, "P " * 29, "too_few_cases"),
        ("P " * 30, "P " * 28 + "F F", "no_significant_change"),
        ("P " * 30, "P " * 27 + "F F F", "too_few_cases"),
        ("P " * 200, "P " * 199 + "F", "no_significant_change"),
    ],
    ids=lambda value: len(value.split()),
)
def test_without_significance_a_small_set_or_a_large_drop_is_too_few_cases_to_tell(before, after, conclusion):
    assert compare(run_of(before), run_of(after)).conclusion == conclusion


@pytest.mark.parametrize(("results", "undecided"), [("UU U-", True), ("U P", False), ("UU UF", False)])
def test_a_run_in_which_nothing_passed_or_failed_is_known_to_be_undecided(results, undecided):
    assert RunResults.of(run_of(results)).is_undecided is undecided
