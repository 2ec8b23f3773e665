"""What all checks share, and the traits by which other code treats a kind without naming it."""

from typing import Any, ClassVar, Literal, Self

from pydantic import ConfigDict, Field

from runjury_base.descriptions import describe_fields
from runjury_base.documents import Identifier, Label, Share, Spec

Sight = Literal["answer", "turn", "thread"]
Source = Literal["answer", "tool_calls", "message", "tool_results", "instructions"]
OUTPUT_SOURCES: tuple[Source, ...] = ("answer", "tool_calls")
INPUT_SOURCES: tuple[Source, ...] = ("message", "tool_results", "instructions")


def _describe(schema: dict[str, Any], model: type["BaseCheck"]) -> None:
    describe_fields(schema, model)
    if not model.takes_reads():
        schema["properties"].pop("reads", None)
    # Code need not repeat a class's kind, but a document must give it.
    schema["required"] = sorted({"kind", *schema.get("required", [])})


class BaseCheck(Spec):
    model_config = ConfigDict(json_schema_extra=_describe, serialize_by_alias=True)

    reads_text: ClassVar[bool] = True
    """Otherwise it reads what the turn did, and so cannot be applied to the input."""
    may_block: ClassVar[bool] = False
    forbids_text: ClassVar[bool] = False
    """It fails on a stretch of bounded length wherever that stands, so it can be applied while a reply streams."""
    always_forbids: ClassVar[bool] = False
    """A judged kind that looks for what must not be said, whether or not it blocks."""
    may_expect_stop: ClassVar[bool] = False
    """When it is required and passes on a turn that a live check stopped, the step expects that stop."""
    slow: ClassVar[bool] = False
    """It waits for a model or a service, so it is decided as a job, by its module in `runjury_judging.kinds`."""
    sees: ClassVar[Sight] = "answer"
    """What a slow kind is given: the message and the answer, all of the turn, or the earlier turns as well."""
    whole_conversation: ClassVar[bool] = False
    """It asks how a conversation ended, so as a test set's method it applies to the last step alone."""
    needs_model_answer: ClassVar[bool] = False
    """It compares with the right answer to one question, so it cannot be a live check."""
    from_case: ClassVar[str | None] = None
    """The field that, when a test set's method leaves it out, comes from the case's field of the same name."""

    kind: str
    name: Label | None = None
    """What reports call the check. By default, its kind."""
    required: bool = True
    """A check that is not required gives a warning instead of failing its step."""
    # Left out when it is not given, so that what was stored without it stays the same document.
    reads: list[Source] | None = Field(None, min_length=1, exclude_if=lambda reads: reads is None)
    """What it reads. On output: `answer`, `tool_calls`. On input: `message`, `tool_results`, `instructions`.

    By default, a check that forbids something reads all but `instructions`, and any other the answer or the message.
    """

    @classmethod
    def takes_reads(cls) -> bool:
        """The others compare with a model answer, or are shown all of the turn."""
        return cls.reads_text and not cls.needs_model_answer and (cls.sees == "answer" or cls.may_block)

    def forbids(self, *, blocks: bool = False) -> bool:
        """Whether it looks for text that must not be there. A judged check does so when it `blocks`."""
        return self.forbids_text or self.always_forbids or (blocks and self.slow)

    def sources(self, *, blocks: bool = False) -> tuple[Source, ...]:
        """What it reads, of the output and of the input."""
        if self.reads:
            return tuple(self.reads)
        if self.forbids(blocks=blocks):
            return ("answer", "tool_calls", "message", "tool_results")
        return ("answer", "message")

    @property
    def ban(self) -> Self | None:
        """For a rule on what a turn did: the part of it that forbids something, if any."""
        return None

    @property
    def label(self) -> str:
        return self.name or self.kind

    @property
    def about(self) -> str | None:
        """What its author gave it to look for, if anything."""
        return getattr(self, "expected", None) or getattr(self, "pattern", None)

    @property
    def named_model(self) -> str | None:
        """The model that its author chose to decide it."""
        return None


class RuleCheck(BaseCheck):
    """Decided without a model. Unless it is slow, by the module of the kind's name in `runjury_checks.kinds`."""


class JudgedCheck(BaseCheck):
    """Decided by a chat model."""

    slow = True
    judge_model: Identifier | None = None

    @property
    def named_model(self) -> str | None:
        return self.judge_model


class ScoredCheck(JudgedCheck):
    threshold: Share = 0.7
    """The lowest score that passes."""
