"""Functions that `evaluate` is given directly."""

import asyncio
import sys
from functools import partial

import numpy
import pytest

import runjury
from tests.libs.sdk.functions.suites import steps_in

ROWS = [{"question": "paris", "expected": "PARIS"}, {"question": "rome", "expected": "Rome"}]


def shout(message):
    return message.upper()


def is_right(answer, expected):
    return answer == expected, f"It should be {expected}."


def outcomes_of(result):
    return [outcome for step in steps_in(result.report) for outcome in step.outcomes]


def test_a_failure_names_the_case_the_answer_and_the_reason(client):
    client.evals.evaluate(ROWS[:1], agent=shout, metrics=[is_right]).assert_passed()

    result = client.evals.evaluate(ROWS, agent=shout, metrics=[is_right, {"kind": "contains", "expected": "r"}])

    with pytest.raises(AssertionError) as raised:
        result.assert_passed()
    assert str(raised.value).splitlines() == [
        "1 of 2 steps passed; 1 failed",
        "FAILED: rome, step 1",
        "  message: rome",
        "  answer: ROME",
        "  expected: Rome",
        "  failed: is_right (python): It should be Rome.",
    ]
    assert (result.report.agent, result.report.private) == ("shout", True)


def test_any_callable_will_do_and_namesakes_stay_apart(client):
    class Agent:
        async def __call__(self, message):
            await asyncio.sleep(0)
            return message

    def longer(least, **given):
        return len(given["answer"]) > least

    metrics = [lambda: True, lambda: False, partial(longer, 4), {"function": lambda: 0.5, "threshold": 0.5}]
    result = client.evals.evaluate(["paris"], agent=Agent(), metrics=metrics)

    assert [(one.name, one.status) for one in outcomes_of(result)] == [
        ("lambda", "passed"),
        ("lambda_2", "failed"),
        ("longer", "passed"),
        ("lambda_3", "passed"),
    ]


def test_plain_functions_that_drive_their_threads_loop_share_one_and_overlap(client):
    """As a framework's `run_sync` does. The barrier, like an HTTP client, works on only one loop."""
    everybody = asyncio.Barrier(4)

    async def meet():
        await everybody.wait()
        yield "Met."

    async def first_of(stream):
        return await anext(stream)

    def answer():
        loop = asyncio.get_event_loop()
        assert not loop.is_running()
        try:
            return loop.run_until_complete(loop.create_task(first_of(meet())))
        finally:
            loop.run_until_complete(loop.shutdown_asyncgens())
            loop.close()

    def with_a_loop_of_its_own():
        return asyncio.run(asyncio.sleep(0, True))

    client.evals.evaluate(list("abcdefgh"), agent=answer, metrics=with_a_loop_of_its_own).assert_passed()


VERDICTS = [
    (True, "passed", None),
    (numpy.False_, "failed", None),
    (0.7, "passed", 0.7),
    (numpy.float32(0.5), "failed", 0.5),
    (0, "failed", 0),
    ((0.9, "Good."), "passed", 0.9),
    ((False, None), "failed", None),
    ({"passed": False, "score": 1}, "failed", 1),
    *((one, "undecided", None) for one in (None, "False", "no", [1], 5, -0.1, float("nan"), object(), (True, 1))),
    *((one, "undecided", None) for one in ({}, {"passed": "no"}, {"score": True}, ("Bad.", False))),
]


def test_only_a_boolean_or_a_score_is_a_verdict(client):
    rows = [{"question": "Hi", "answer": str(at)} for at in range(len(VERDICTS))]

    outcomes = outcomes_of(client.evals.evaluate(rows, lambda answer: VERDICTS[int(answer)][0]))

    assert [(one.status, one.score) for one in outcomes] == [tuple(expected) for _, *expected in VERDICTS]
    assert all(one.reason for one in outcomes if one.status != "passed")


def test_a_check_that_raises_or_lacks_its_expected_answer_is_undecided(client):
    def broken(answer):
        return {}[answer]

    def lenient(expected="anything"):
        return expected == "anything"

    result = client.evals.evaluate(["paris"], agent=shout, metrics=[broken, is_right, lenient])

    raised, lacking, passed = outcomes_of(result)
    assert [one.status for one in (raised, lacking, passed)] == ["undecided", "undecided", "passed"]
    assert "names `expected`" in lacking.reason
    with pytest.raises(AssertionError, match=r"(?s)raised KeyError: 'PARIS'.*in broken\n +return \{\}\[answer\]"):
        result.assert_passed()


async def cancelled():
    raise asyncio.CancelledError


async def exiting():
    sys.exit(0)


def test_an_agent_that_exits_or_gives_no_answer_errs_only_its_own_step(client):
    ways = {
        "exit": (sys.exit, "raised SystemExit"),
        "async exit": (exiting, "raised SystemExit"),
        "cancel": (cancelled, "CancelledError"),
        "none": (lambda: None, "it is None"),
        "blank": (lambda: " ", "neither an answer nor a tool call"),
        "other": (lambda: {"text": "Hi"}, "a mapping without `answer`"),
        "stream": (lambda: iter(["Hi"]), "of the type list_iterator"),
        "calls": (lambda: {"answer": "Hi", "tool_calls": [5]}, "neither a tool call with a name nor a message"),
        "usage": (lambda: {"answer": "Hi", "usage": 5}, "`usage` must be"),
        "fine": (lambda: {"answer": {"total": 5}, "usage": {"input_tokens": 3}}, None),
    }

    report = client.evals.evaluate(list(ways), agent=lambda message: ways[message][0](), metrics=lambda: True).report

    *erred, fine = steps_in(report)
    assert [step.error for step in erred if ways[step.message][1] not in step.error or step.passed] == []
    assert (fine.answer, fine.passed, report.usage.input_tokens) == ('{"total": 5}', True, 3)


def test_a_function_with_an_unknown_argument_is_refused_before_anything_runs(client):
    with pytest.raises(runjury.SetupError, match=r"metrics\[1\]: needs 'output', and the arguments of a check are"):
        client.evals.evaluate(ROWS, agent=shout, metrics=[is_right, lambda output: True])


def test_a_dataset_cannot_name_a_function(client):
    rows = [{"question": "Hi", "method": {"kind": "python", "function": "os:getcwd"}}]

    with pytest.raises(runjury.DatasetError, match="runs only in your own process"):
        client.evals.evaluate(rows, agent=shout, metrics=[is_right])


def test_two_results_of_the_same_functions_are_compared(client):
    before = client.evals.evaluate(ROWS, agent=shout, metrics=[is_right])

    after = client.evals.evaluate(ROWS, agent=lambda message: message.title(), metrics=[is_right], baseline=before)

    assert (len(after.comparison.broke), len(after.comparison.fixed)) == (1, 1)


def test_functions_of_one_name_from_two_modules_are_two_metrics(client):
    metrics = [lambda: True, lambda: False]
    metrics[1].__module__ = "other"

    result = client.evals.evaluate(["Hi"], metrics, agent=lambda message: message)

    assert {name: metric.pass_rate for name, metric in result.metrics.items()} == {"lambda": 1, "lambda_2": 0}
