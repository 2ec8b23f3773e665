import pytest

from runjury_cli.gate import FailOn, Gate
from tests.libs.sdk.reports.samples import MIXED


@pytest.mark.parametrize(
    ("gate", "run", "code"),
    [
        (Gate(), {"verdict": "ok"}, 0),
        (Gate(), {"verdict": "warning"}, 0),
        (Gate(), {"verdict": "problems"}, 1),
        (Gate(FailOn.WARNING), {"verdict": "warning"}, 1),
        (Gate(FailOn.WARNING), {"verdict": "ok"}, 0),
        (Gate(min_score=80), {"verdict": "problems", "score": 80}, 0),
        (Gate(min_score=80), {"verdict": "problems", "score": 79.99}, 1),
        (Gate(), {"verdict": "problems", "score": 80, "min_score": 80}, 0),
        (Gate(min_score=90), {"verdict": "problems", "score": 80, "min_score": 80}, 1),
        (Gate(min_score=0), {"verdict": "problems", "score": 0, "min_score": 80}, 0),
        (Gate(FailOn.PROBLEMS, 50), {"verdict": "problems", "score": 80}, 1),
        (Gate(FailOn.WARNING), {"verdict": "warning", "score": 100, "min_score": 80}, 1),
        (Gate(min_score=0), {"status": "failed", "verdict": None}, 3),
        (Gate(min_score=0), {"status": "cancelled", "verdict": None}, 3),
    ],
)
def test_the_exit_code_follows_the_status_then_the_score_or_the_verdict(gate, run, code):
    assert gate.rule(MIXED.model_copy(update=run)).code == code
