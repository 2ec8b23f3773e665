import pytest

from runjury_checks.kinds.found_by_search import FoundBySearch
from runjury_checks.transcripts import ToolCall, ToolSearch
from tests.libs.checks.turns import decide


@pytest.mark.parametrize(
    ("searches", "status"),
    [
        ([ToolSearch(tools=["track"]), ToolSearch(tools=["cancel", "refund"])], "passed"),
        ([ToolSearch(tools=["refund"], preselection=True)], "passed"),
        ([ToolSearch(query="refund", tools=["refund_status"])], "failed"),
        ([], "failed"),
    ],
)
def test_only_what_a_search_or_the_preselection_returned_counts(searches, status):
    decision = decide(FoundBySearch(expected="refund"), tool_searches=searches, tool_calls=[ToolCall(name="refund")])

    assert decision.status == status
