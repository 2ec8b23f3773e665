import pytest

from runjury_checks.kinds.uses_tool import UsesTool
from runjury_checks.transcripts import ToolCall
from tests.libs.checks.turns import decide


@pytest.mark.parametrize(
    ("expected", "called", "status"),
    [
        ("refund", ["search", "refund"], "passed"),
        ("refund", ["refund_status", "Refund"], "failed"),
        ("refund", [], "failed"),
        (None, ["search"], "passed"),
        ("", ["search"], "passed"),
        (None, [], "failed"),
    ],
)
def test_it_reads_the_names_of_calls_and_never_the_text(expected, called, status):
    calls = [ToolCall(name=name) for name in called]

    assert decide(UsesTool(expected=expected), "I called refund.", tool_calls=calls).status == status
