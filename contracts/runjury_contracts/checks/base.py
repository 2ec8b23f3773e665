"""What all checks share, and the traits by which other code treats a kind without naming it."""

from typing import Any, ClassVar, Literal

from pydantic import ConfigDict

from runjury_contracts.base import Identifier, Label, Share, Spec
from runjury_contracts.descriptions import describe_fields

Sight = Literal["answer", "turn", "thread"]


def _require_kind(schema: dict[str, Any], model: type) -> None:
    describe_fields(schema, model)
    schema["required"] = sorted({"kind", *schema.get("required", [])})


class BaseCheck(Spec):
    # Code need not repeat a class's kind, but a document must give it.
    model_config = ConfigDict(json_schema_extra=_require_kind, serialize_by_alias=True)

    reads_text: ClassVar[bool] = True
    """Otherwise it reads what the turn did, and so cannot be applied to the input."""
    may_block: ClassVar[bool] = False
    forbids_text: ClassVar[bool] = False
    """It fails on a stretch of bounded length wherever that stands, so it can be applied while a reply streams."""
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
