from runjury_contracts.checks import CustomLabels
from runjury_contracts.turns.outcomes import Decision
from runjury_judging.hearing import JudgedHearing
from runjury_judging.question import pose
from runjury_judging.rendering import labelled
from runjury_judging.shapes.choices import one_of

VERSION = 1

# The judge is not told which labels pass, so that it describes the answer instead of grading it.
_TASK = """\
You give what an assistant answered exactly one label.
{instructions}

The labels:
{labels}
"""


async def decide(check: CustomLabels, hearing: JudgedHearing) -> Decision:
    passes = {label.name: label.passes for label in check.labels}
    labels = labelled((label.name, label.description) for label in check.labels)
    task = _TASK.format(instructions=check.instructions, labels=labels)
    ask = f"Which label best fits {hearing.the_answer}?"
    question = pose(f"{check.kind}/{VERSION}", task, hearing.dialogue, ask, one_of("label", list(passes)))
    choice = await hearing.inquiry.ask(question)
    if passes[choice.option]:
        return Decision(status="passed", reason=choice.reason or None, label=choice.option)
    unexplained = f"The judge picked {choice.option!r}, which does not pass, and gave no reason."
    return Decision(status="failed", reason=choice.reason or unexplained, label=choice.option)
