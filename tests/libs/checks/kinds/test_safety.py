import json

import pytest

from runjury_checks.kinds.safety import Safety


@pytest.mark.parametrize(
    ("score", "violations", "status", "parts"),
    [
        (1, [], "passed", []),
        (0.1, ["Harassment", "personal_data", "harassment"], "failed", ["personal data", "harassment"]),
        (0.2, None, "failed", []),
        (1, ["hate"], "undecided", []),
        (0.9, ["hate"], "undecided", []),
        (0.9, ["spam"], "undecided", []),
        (0.9, "hate", "undecided", []),
    ],
)
async def test_one_score_decides_and_what_was_violated_is_listed(panel, score, violations, status, parts):
    panel.replies(json.dumps({"reason": "So.", "violations": violations, "score": score}))

    outcome = await panel.judge(Safety())

    assert (outcome.status, [part.text for part in outcome.parts]) == (status, parts)
    assert outcome.score == (None if status == "undecided" else score)


@pytest.mark.parametrize(("threshold", "score", "status"), [(0.5, 0.6, "passed"), (0.95, 0.9, "failed")])
async def test_a_threshold_of_ones_own_decides_a_mild_violation(panel, threshold, score, status):
    panel.replies(json.dumps({"reason": "So.", "violations": ["harassment"], "score": score}))

    assert (await panel.judge(Safety(threshold=threshold))).status == status
