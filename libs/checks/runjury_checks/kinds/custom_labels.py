from collections.abc import Iterator
from typing import Annotated, Literal
from unicodedata import category

from pydantic import Field

from runjury_base.documents import AS_TYPED, Description, FilledText, Label, Spec
from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_checks.decisions import Decision
from runjury_checks.judged import JudgeContext, JudgedCheck
from runjury_checks.prompts.conversation import labelled
from runjury_checks.prompts.question import pose
from runjury_checks.prompts.shapes import one_of
from runjury_checks.text.equality import fold

# The judge is not told which labels pass, so that it describes the answer instead of grading it.
_TASK = """\
You give what an assistant answered exactly one label.
{instructions}

The labels:
{labels}
"""


class CustomLabel(Spec):
    name: Annotated[str, Field(min_length=1, max_length=200), AS_TYPED]
    """Letters, digits, spaces and `- _ / & + .`. It must differ from the others by more than case and spacing."""
    description: Description
    """When the judge should pick it."""
    passes: bool
    """Whether the check passes with this label. The judge is not told."""


class CustomLabels(JudgedCheck):
    """The judge picks a label that is marked as passing."""

    rank = 220
    defines_success = True

    kind: Literal["custom_labels"] = "custom_labels"
    name: Label
    """What reports call the check. By default, its kind."""
    instructions: FilledText
    """What the judge is to decide."""
    labels: list[CustomLabel] = Field(min_length=2)
    """Two or more. At least one must pass, and at least one must not."""

    @property
    def about(self) -> str:
        return " or ".join(label.name for label in self.labels if label.passes)

    def errors(self, limits: Limits) -> Iterator[FieldError]:
        length = len(self.instructions) + sum(len(label.name) + len(label.description) for label in self.labels)
        if length > limits.max_text_characters:
            limit = limits.describe("max_text_characters", "characters")
            yield FieldError.at(["instructions"], f"and the labels have {length:,} characters together, past {limit}")
            return
        if not self.instructions.strip():
            yield FieldError.at(["instructions"], "must not be blank")
        seen = set()
        for position, label in enumerate(self.labels):
            # A judge may not keep the case or the spacing of a name, so those cannot tell two apart.
            name = " ".join(fold(label.name).split())
            place = ("labels", position, "name")
            if not name:
                yield FieldError.at(place, "must not be blank")
            elif not all(map(_is_allowed, label.name)):
                yield FieldError.at(place, "may hold only letters, digits, spaces and - _ / & + .")
            elif name in seen:
                yield FieldError.at(place, "is already the name of another label, ignoring case")
            seen.add(name)
        if all(label.passes for label in self.labels):
            yield FieldError.at(["labels"], "must have one that does not pass, or the check could never fail")
        elif not any(label.passes for label in self.labels):
            yield FieldError.at(["labels"], "must have one that passes, or the check could never pass")

    async def decide(self, context: JudgeContext) -> Decision:
        passes = {label.name: label.passes for label in self.labels}
        labels = labelled((label.name, label.description) for label in self.labels)
        task = _TASK.format(instructions=self.instructions, labels=labels)
        ask = f"Which label best fits {context.the_answer}?"
        question = pose(self.prompt_name, task, context.dialogue, ask, one_of("label", list(passes)))
        choice = await context.ask(question)
        if passes[choice.option]:
            return Decision(status="passed", reason=choice.reason or None, label=choice.option)
        unexplained = f"The judge picked {choice.option!r}, which does not pass, and gave no reason."
        return Decision(status="failed", reason=choice.reason or unexplained, label=choice.option)


def _is_allowed(character: str) -> bool:
    # Many scripts write their vowels as marks.
    return character in " -_/&+." or category(character).startswith(("L", "M", "Nd"))
