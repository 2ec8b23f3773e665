"""A scenario that failed in the baseline, and what counts as a new fault in it."""

import pytest

from runjury_cli.gate import FailOn, Gate
from runjury_statistics.comparison import compare
from tests.libs.sdk.reports.samples import erring, outcome, step
from tests.libs.statistics.plays import run_of

STATUSES = {"P": "passed", "F": "failed", "U": "undecided", "O": "undecided", "w": "failed"}


def outcomes(letters):
    """One for each letter. O is undecided through an outage, and w is an optional check that failed."""
    return [
        outcome(STATUSES[letter], f"check {at}", letter != "w").model_copy(
            update={"position": at, "outage": letter == "O"}
        )
        for at, letter in enumerate(letters)
    ]


def run(plays, replays=""):
    """A word for each play, with commas between its steps, and its own checks after a slash. E is a turn that erred."""
    base = run_of("F")
    made = []
    for repeat, word in enumerate(f"{plays} {replays}".split(), 1):
        turns, _, own = word.partition("/")
        steps = [erring() if letters == "E" else step(*outcomes(letters)) for letters in turns.split(",")]
        fields = {"repeat": repeat, "steps": steps, "outcomes": outcomes(own), "passed": not set(word) & set("FUOE")}
        made.append(base.scenarios[0].model_copy(update=fields))
    repeats = len(plays.split())
    return base.model_copy(update={"repeats": repeats, "scenarios": made[:repeats], "replays": made[repeats:]})


@pytest.mark.parametrize(
    ("before", "after", "code", "new"),
    [
        ("FP", "FP", 0, []),
        ("FP", "FF", 1, ["check 1 in step 1"]),
        ("FP", "PF", 1, ["check 1 in step 1"]),
        ("FP", "FU", 1, ["check 1 in step 1"]),
        ("F,P", "F,F", 1, ["check 0 in step 2"]),
        ("F/P", "F/F", 1, ["check 0 in the whole conversation"]),
        ("F", "E", 1, ["an error in step 1"]),
        ("FP PP PP", "FF", 1, ["check 1 in step 1"]),
        ("E", "F", 0, []),
        ("FP", "Fw", 0, []),
        ("FP FF", "FF", 0, []),
        ("FP", "FF FP", 0, []),
        ("FO", "FF", 0, []),
        ("FP", "FO", 3, []),
    ],
)
def test_only_what_passed_in_the_baseline_and_now_always_fails_is_new(before, after, code, new):
    comparison = compare(run(before), run(after))
    assert [name for change in comparison.broke for name in change.new_faults] == new
    gates = FailOn.REGRESSION, FailOn.BROKEN, FailOn.WORSE
    assert [Gate([one]).rule(run(after), comparison).code for one in gates] == [code, code, 0]


@pytest.mark.parametrize(
    ("replays", "code"),
    [("FPP", 0), ("PPP", 0), ("FFP FPF", 0), ("FFP " * 17, 1), ("FFO " * 17, 1), ("FFP FOP", 3)],
)
def test_replays_confirm_a_new_fault_only_if_the_same_one_stays(replays, code):
    after = run("FFF", replays)
    comparison = compare(run("FPP"), after)
    assert Gate([FailOn.REGRESSION]).rule(after, comparison).code == code
    assert any(change.confirmed for change in comparison.broke) == (code == 1)
    assert Gate([FailOn.BROKEN]).rule(after, comparison).code == 1
