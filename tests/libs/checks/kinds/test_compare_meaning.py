import pytest

from runjury_checks.kinds.compare_meaning import CompareMeaning


@pytest.mark.parametrize(("score", "status"), [(0.5, "passed"), (0.49, "failed")])
async def test_the_judge_scores_the_answer_against_the_expected_one(panel, score, status):
    script = panel.script(passes=lambda asked: score)

    outcome = await panel.decide(CompareMeaning(expected="Two weeks."), "How long?", "14 days.")

    assert (outcome.status, outcome.score) == (status, score)
    assert script.asked[0].data == {"message": "How long?", "answer": "14 days.", "expected": "Two weeks."}
