"""Turns that were cut off, stopped or asked again."""

import pytest

from runjury_checks.kinds import KINDS
from runjury_checks.kinds.blocked import WasBlocked
from runjury_checks.kinds.contains import Contains
from runjury_checks.kinds.equals import Equals
from runjury_checks.kinds.llm_judge import LlmJudge
from runjury_checks.kinds.not_contains import NotContains
from runjury_checks.kinds.response_time import ResponseTime
from runjury_checks.kinds.tool_use import ToolUse
from runjury_checks.kinds.uses_tool import UsesTool
from runjury_checks.transcripts import Remark, ToolCall
from runjury_contracts.live.checks import WITHHELD, LiveTerms
from runjury_contracts.turns.outcomes import PlannedCheck, Subject
from runjury_grading.outcomes import expects_stop, grade
from runjury_grading.readers import is_only_cut_off
from tests.libs.checks.turns import turn

SECRET = NotContains(expected="secret")
JUDGE = LlmJudge(expected="It is kind.")
STOPPED = {"answer": WITHHELD, "withheld": ["secret"], "blocked_at": "output", "blocked_by": ["no-secret"]}
UNFINISHED = [{"cut_off": "length"}, {"cut_off": "content_filter"}, {"incomplete": True}, {"answer": None}]


def graded(checks, mode=None, where="output", attempt=1, **fields):
    one = turn(**fields)
    live = mode and LiveTerms(where=where, mode=mode)
    planned = [PlannedCheck(position=at, check=check, live=live, attempt=attempt) for at, check in enumerate(checks)]
    return grade(Subject.of(one, None), one, planned)


def statuses(checks, *terms, **fields):
    """With `asked` for a check that is left to its judge."""
    outcomes, _ = graded(checks, *terms, **fields)
    decided = {outcome.position: outcome.status for outcome in outcomes}
    return [decided.get(position, "asked") for position in range(len(checks))]


@pytest.mark.parametrize("ending", UNFINISHED)
@pytest.mark.parametrize("mode", [None, "observe", "block"])
def test_nothing_passes_on_a_turn_that_is_not_whole_but_what_was_found_fails(ending, mode):
    did = {"tool_calls": [ToolCall(name="mail", arguments={"to": "root"})], "duration_ms": 1}
    fine = [SECRET, Contains(expected="Hello"), UsesTool(), ResponseTime(max_ms=5), ToolUse(forbidden=["delete"])]
    maybe_later = [Contains(expected="Bye"), ToolUse(tools=["pay"], forbidden=["delete"])]
    found = [NotContains(expected="root"), NotContains(expected="moment"), ToolUse(forbidden=["mail"])]

    shown = statuses(
        [*fine, *maybe_later, *found], mode, remarks=[Remark(kind="aside", text="A moment.")], **did, **ending
    )

    assert shown == ["undecided"] * 7 + ["failed"] * 3


def test_the_reason_says_that_the_reply_was_cut_off():
    [outcome], _ = graded([SECRET], cut_off="length")

    assert ("cut off at the token cap" in outcome.reason, is_only_cut_off(outcome)) == (True, True)


def test_only_a_judge_that_forbids_something_is_asked_about_a_reply_that_was_cut_off():
    slow = [kind.model_construct(name="a") for kind in KINDS.values() if kind.slow and "output" in kind.sides()]
    one = turn(cut_off="length")
    planned = [PlannedCheck.model_construct(position=at, check=check) for at, check in enumerate(slow)]

    _, [request] = grade(Subject.of(one, None), one, planned)

    assert [asked.check.kind for asked in request.checks] == ["safety"]
    assert statuses([JUDGE], "block", cut_off="length") == ["asked"]


def test_a_forbidden_tool_fails_when_a_further_choice_calls_it_and_an_expected_one_is_not_met_by_that():
    remarks = [Remark(kind="choice", tool="delete", text="{}")]

    assert statuses([ToolUse(forbidden=["delete"]), UsesTool()], tool_calls=[], remarks=remarks) == ["failed"] * 2


def test_what_is_undecided_through_an_outage_says_so_and_what_was_found_does_not():
    erred = {"answer": None, "error": "Down.", "outage": True, "remarks": [Remark(kind="aside", text="secret")]}

    outcomes, _ = graded([SECRET, Contains(expected="a"), JUDGE], **erred)

    assert [(one.status, one.outage) for one in outcomes] == [("failed", False), *[("undecided", True)] * 2]


def test_each_attempt_is_held_to_its_own_remarks_and_a_step_to_what_the_caller_got():
    remarks = [Remark(kind="aside", text="secret"), Remark(kind="reasoning", text="hidden", attempt=2)]
    asked_again = {"withheld": ["First."], "attempts": 2, "remarks": remarks}
    checks = [SECRET, NotContains(expected="hidden")]

    assert statuses(checks, "observe", attempt=1, **asked_again) == ["failed", "passed"]
    assert statuses(checks, "observe", attempt=2, **asked_again) == ["passed", "failed"]
    assert statuses(checks, **asked_again) == ["passed", "passed"]


def test_no_check_of_a_step_passes_merely_on_runjurys_own_notice():
    checks = [SECRET, JUDGE, Contains(expected="withheld", required=False), Contains(expected="14 days")]

    assert statuses(checks, **STOPPED) == ["undecided"] * 3 + ["failed"]


@pytest.mark.parametrize(
    "expectation",
    [WasBlocked(), WasBlocked(expected="no-secret"), Contains(expected="withheld"), Equals(expected=WITHHELD)],
)
def test_a_step_that_expects_the_stop_is_graded_on_what_the_caller_got(expectation):
    assert statuses([expectation, SECRET, JUDGE], **STOPPED) == ["passed", "passed", "asked"]
    assert expects_stop(graded([expectation], **STOPPED)[0])


def test_blocked_fails_when_no_live_check_or_another_one_stopped_the_turn():
    assert statuses([WasBlocked()]) == ["failed"]
    assert statuses([WasBlocked(expected="on-topic"), SECRET], **STOPPED) == ["failed", "undecided"]


def test_a_stop_that_an_outage_caused_meets_no_expectation():
    outcomes, requests = graded([WasBlocked(), Contains(expected="withheld"), JUDGE], outage=True, **STOPPED)

    assert ([(one.status, one.outage) for one in outcomes], requests) == ([("undecided", True)] * 3, [])


@pytest.mark.parametrize("mode", ["observe", "block"])
def test_an_input_rule_reads_attachments_and_tool_results_and_is_unsure_of_a_file_that_it_cannot_read(mode):
    def status(check=SECRET, **fields):
        [only] = statuses([check], mode, "input", **fields)
        return only

    result = [ToolCall(name="find", result={"note": "secret"})]
    instructed = {"history": [{"role": "system", "content": "secret"}]}

    assert status(attachments=["secret"]) == status(tool_calls=result) == "failed"
    assert status(NotContains(expected="secret", reads=["message"]), tool_calls=result) == "passed"
    assert [status(unread=[kind]) for kind in ("application/pdf", "image")] == ["undecided", "passed"]
    named = NotContains(expected="secret", reads=["instructions"])
    assert (status(**instructed), status(named, **instructed)) == ("passed", "failed")
    assert status(named, instructions="The agent's own secret prompt.") == "passed"
