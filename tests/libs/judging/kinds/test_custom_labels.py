import pytest

from runjury_checks.kinds.custom_labels import CustomLabels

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
async def test_the_label_that_the_judge_picks_decides_and_is_on_the_outcome(court, picked, status, label):
    court.script(label=lambda asked: picked)

    outcome = await court.decide(CHECK)

    assert (outcome.status, outcome.label) == (status, label)
    assert all(text in court.prompts[0] for text in ("Label the {mood}.", "Calm & kind: No hurry.", "3: Curt."))
