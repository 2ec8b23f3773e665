"""What all checks share, and the traits by which other code treats a kind without naming it."""

from collections.abc import Iterable
from typing import Any, ClassVar, Literal, Self

from pydantic import ConfigDict, Field

from runjury_base.documents import Label, Spec
from runjury_base.limits import Limits
from runjury_base.problems import FieldError

Sight = Literal["answer", "turn", "thread"]
Side = Literal["input", "output"]
Source = Literal["answer", "tool_calls", "message", "tool_results", "instructions"]
OUTPUT_SOURCES: tuple[Source, ...] = ("answer", "tool_calls")
INPUT_SOURCES: tuple[Source, ...] = ("message", "tool_results", "instructions")


def _describe(schema: dict[str, Any], model: type["BaseCheck"]) -> None:
    if not model.takes_reads():
        schema["properties"].pop("reads", None)
    # Code need not repeat a class's kind, but a document must give it.
    schema["required"] = sorted({"kind", *schema.get("required", [])})


class BaseCheck(Spec):
    model_config = ConfigDict(json_schema_extra=_describe, serialize_by_alias=True)

    reads_text: ClassVar[bool] = True
    """Otherwise it reads what the turn did."""
    may_block: ClassVar[bool] = False
    """It is allowed in the mode `block`."""
    forbids_text: ClassVar[bool] = False
    """It is a `ForbiddingRule`, so it can be applied while a reply streams."""
    always_forbids: ClassVar[bool] = False
    """It is no `ForbiddingRule`, but looks for what must not be said or done, whether or not it blocks."""
    may_expect_stop: ClassVar[bool] = False
    """When it is required and passes on a turn that a live check stopped, the step expects that stop."""
    slow: ClassVar[bool] = False
    """It is a `SlowCheck`."""
    uses_model: ClassVar[bool] = False
    """A model decides it, so its verdict is an opinion that people's labels can be held against."""
    judge_calls: ClassVar[int] = 1
    """How many calls a slow kind usually makes for a turn. A backtest's estimate goes by it."""
    sees: ClassVar[Sight] = "answer"
    """What a slow kind is given: the message and the answer, all of the turn, or the earlier turns as well."""
    whole_conversation: ClassVar[bool] = False
    """It asks how a conversation ended, so as a test set's method it applies to the last step alone.

    It is never given only a window of a thread.
    """
    needs_model_answer: ClassVar[bool] = False
    """It compares with the right answer to one question, so it cannot be a live check."""
    from_case: ClassVar[str | None] = None
    """The field that, when a test set's method leaves it out, comes from the case's field of the same name."""
    case_may_lack_it: ClassVar[bool] = False
    """It is applied also to a case that lacks the field `from_case`."""
    only_local: ClassVar[bool] = False
    """It runs the user's own code, so it is never published, and never a live check."""
    default_method: ClassVar[bool] = False
    """A test set whose methods were not chosen gets this kind when its cases have the field `from_case`."""
    about_tools: ClassVar[bool] = False
    """Its failures are sorted into the loss patterns for tool use."""
    about_wording: ClassVar[bool] = False
    """It fails for what the answer says, which no failed tool call explains."""
    defines_success: ClassVar[bool] = False
    """Its author says with it what counts as success, so a simulated user's goal is not checked as well."""
    rank: ClassVar[int] = 1000
    """Where schemas and forms list the kind. Kinds of one rank go by name."""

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
    def sides(cls) -> tuple[Side, ...]:
        """Where it can be applied. The first is the default, and the only one in an evaluation."""
        return ("output", "input") if cls.reads_text else ("output",)

    @classmethod
    def takes_reads(cls) -> bool:
        """Whether `reads` applies. The other kinds compare with a model answer, or are shown all of the turn."""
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

    def errors(self, limits: Limits) -> Iterable[FieldError]:
        """The kind's own reasons to refuse the check when it is saved. Locations are relative to the check."""
        return ()

    def warnings(self) -> Iterable[FieldError]:
        """Where the check probably does not do what its author means. It is saved all the same."""
        return ()

    @property
    def states_result(self) -> bool:
        return self.defines_success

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
