import pytest

from runjury_base.limits import Limits
from runjury_checks.kinds.custom_labels import CustomLabels
from runjury_grading.validation import check_errors


def refusals(*labels, instructions="Sort it."):
    listed = [{"name": name, "description": "", "passes": passes} for name, passes in labels]
    return [str(e) for e in check_errors(CustomLabels(name="n", instructions=instructions, labels=listed), Limits())]


def test_names_may_be_in_any_script_and_hold_a_few_signs():
    assert refusals(("Q&A / how-to_2 + v1.0", True), ("Privé", False), ("हिंदी", False)) == []


@pytest.mark.parametrize(
    ("name", "cause"), [(" ", "blank"), ("a,b", "only"), ("a\nb", "only"), ("<b>", "only"), (" ON  topic", "already")]
)
def test_a_name_that_is_blank_odd_or_taken_is_refused(name, cause):
    [refusal] = refusals(("On topic", True), (name, False))

    assert refusal.startswith("labels[1].name")
    assert cause in refusal


@pytest.mark.parametrize(("passes", "cause"), [(True, "never fail"), (False, "never pass")])
def test_the_labels_must_be_able_to_decide_either_way(passes, cause):
    [refusal] = refusals(("a", passes), ("b", passes))

    assert cause in refusal


@pytest.mark.parametrize(
    ("instructions", "cause"), [(" ", "blank"), ("x" * 200_000, "MAX_TEXT")], ids=["blank", "long"]
)
def test_instructions_that_are_blank_or_too_long_are_refused(instructions, cause):
    [refusal] = refusals(("a", True), ("b", False), instructions=instructions)

    assert refusal.startswith("instructions")
    assert cause in refusal


CHECK = CustomLabels(
    name="mood",
    instructions="Label the {mood}.",
    labels=[
        {"name": "Calm & kind", "description": "No hurry.", "passes": True},
        {"name": "3", "description": "Curt.", "passes": False},
    ],
)


@pytest.mark.parametrize(
    ("picked", "status", "label"),
    [("calm & KIND", "passed", "Calm & kind"), ("3", "failed", "3"), (3, "failed", "3"), ("Calm", "undecided", None)],
)
async def test_the_label_that_the_judge_picks_decides_and_is_on_the_outcome(panel, picked, status, label):
    panel.script(label=lambda asked: picked)

    outcome = await panel.decide(CHECK)

    assert (outcome.status, outcome.label) == (status, label)
    assert all(text in panel.prompts[0] for text in ("Label the {mood}.", "Calm & kind: No hurry.", "3: Curt."))
