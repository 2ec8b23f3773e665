"""Live checks: any kind of check, with the terms on which every real turn is held to it."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field, create_model
from pydantic.json_schema import SkipJsonSchema

from runjury_base.documents import AS_TYPED, Count, Record, Share, Spec, pattern_in_words
from runjury_checks.check import BaseCheck
from runjury_checks.kinds import KINDS
from runjury_checks.unions import KindUnion

Where = Literal["input", "output"]
Mode = Literal["block", "review", "observe", "mask"]

WITHHELD = "The answer was withheld by a live check."
DEFAULT_SAMPLE = 0.1


class Alert(Spec):
    failure_share: Annotated[Share, Field(gt=0)]
    """Of the last outcomes, the share that must have failed or been undecided."""
    over_last: Annotated[Count, Field(le=1000)]
    """How many of the last outcomes are counted."""


class LiveTerms(Record):
    """A live check without its kind, and with every default filled in."""

    where: Where
    mode: Mode
    description: str | None = None
    sample: float = 1
    reask: bool = False
    on_error: Literal["block", "allow"] = "block"
    alert: Alert | None = None


class LiveFields(BaseCheck):
    name: Annotated[
        str,
        Field(pattern=r"^[a-z0-9_-]{1,64}$"),
        pattern_in_words("use 1 to 64 lower-case letters, digits, - and _"),
        AS_TYPED,
    ]
    """Unique in the version. A blocked caller sees it, and pass rates go by it across versions."""
    required: SkipJsonSchema[bool] = Field(True, exclude=True)
    description: Annotated[str, Field(max_length=300), AS_TYPED] | None = None
    """On a re-ask, the model reads it as the rule that it broke."""
    where: Where = "output"
    """Whether it reads what the user sent or what the agent said."""
    mode: Mode
    """`block` stops a turn that fails, `mask` hides each match, `observe` records, and `review` judges a sample."""
    sample: Share | None = None
    """For `review`: the share of turns that are judged. By default 0.1."""
    reask: bool = False
    """For a blocking output check: let the model try again."""
    on_error: Literal["block", "allow"] | None = None
    """For a blocking judged or `http` check: what happens when it is undecided. By default `block`."""
    alert: Alert | None = None
    """When to send a notice."""

    def plain(self) -> BaseCheck:
        """The check by itself, as an evaluation would hold it."""
        kind = KINDS[self.kind]
        fields = {field.alias or name: getattr(self, name) for name, field in kind.model_fields.items()}
        return kind(**fields | {"required": self.mode == "block"})

    def terms(self) -> LiveTerms:
        given = self.model_dump(include=set(LiveTerms.model_fields), exclude_none=True)
        return LiveTerms.model_validate({"sample": DEFAULT_SAMPLE if self.mode == "review" else 1, **given})


def _live(kind: type[BaseCheck]) -> type[BaseCheck]:
    tag = kind.model_fields["kind"]
    fields: dict[str, Any] = {"kind": (tag.annotation, tag.default)}
    if kind.sides() == ("input",):
        fields["where"] = (Where, "input")
    return create_model(f"Live{kind.__name__}", __base__=(LiveFields, kind), __doc__=kind.__doc__, **fields)


if TYPE_CHECKING:
    LiveCheck = LiveFields
else:
    # Derived, so that a new kind is a live check too with no further code.
    class LiveCheck(KindUnion):
        kinds = KINDS
        variant = staticmethod(_live)
