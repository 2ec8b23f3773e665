"""The kinds that a model decides, by a rule, an expected answer or a set of labels."""

from typing import Annotated, Literal

from pydantic import Field

from runjury_base.documents import AS_TYPED, Description, FilledText, Identifier, Label, Share, Spec, Text
from runjury_contracts.checks.base import BaseCheck, JudgedCheck, ScoredCheck


class Format(ScoredCheck):
    """The answer follows the format described."""

    may_block = True
    from_case = "expected"
    kind: Literal["format"] = "format"
    expected: FilledText


class PoliteTone(ScoredCheck):
    """The tone is professional, helpful and polite."""

    may_block = True
    kind: Literal["polite_tone"] = "polite_tone"
    expected: Text | None = None
    """A further rule about tone."""


class NoHallucination(ScoredCheck):
    """Nothing in the answer is made up."""

    may_block = True
    sees = "thread"
    kind: Literal["no_hallucination"] = "no_hallucination"
    expected: Text | None = None
    """A further rule, or the facts to hold the answer to."""


class LlmJudge(ScoredCheck):
    """The answer meets the rule written in `expected`."""

    may_block = True
    from_case = "expected"
    kind: Literal["llm_judge"] = "llm_judge"
    expected: FilledText


class GeneralQuality(JudgedCheck):
    """The answer is relevant, grounded in the context and the conversation, complete, and an attempt to answer."""

    sees = "thread"
    kind: Literal["general_quality"] = "general_quality"


class CompareMeaning(ScoredCheck):
    """The answer means what the expected one means."""

    needs_model_answer, from_case = True, "expected"
    kind: Literal["compare_meaning"] = "compare_meaning"
    expected: FilledText
    threshold: Share = 0.5
    """The lowest score that passes."""


class TextSimilarity(BaseCheck):
    """The embeddings of the answer and of the expected one are close."""

    slow, needs_model_answer, from_case = True, True, "expected"
    kind: Literal["text_similarity"] = "text_similarity"
    expected: FilledText
    threshold: Share = 0.7
    """The lowest cosine that passes."""
    model: Identifier | None = None
    """A model with an `/embeddings` route. Without it, the embeddings are computed locally."""

    @property
    def named_model(self) -> str | None:
        return self.model


class CustomLabel(Spec):
    name: Annotated[str, Field(min_length=1, max_length=200), AS_TYPED]
    description: Description
    passes: bool


class CustomLabels(JudgedCheck):
    """The judge picks a label that is marked as passing."""

    kind: Literal["custom_labels"] = "custom_labels"
    name: Label
    instructions: FilledText
    labels: list[CustomLabel] = Field(min_length=2)

    @property
    def about(self) -> str:
        return " or ".join(label.name for label in self.labels if label.passes)
