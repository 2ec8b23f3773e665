"""Test sets: a table of cases, graded by shared methods."""

from operator import not_
from typing import TYPE_CHECKING, Any

from pydantic import Field, create_model, field_validator

from runjury_base.documents import FilledText, Label, Share, Spec, Text, Value
from runjury_checks.check import BaseCheck
from runjury_checks.kinds import KINDS, Check
from runjury_checks.kinds.tool_use import ExpectedCall
from runjury_checks.unions import KindUnion


def _method(kind: type[BaseCheck]) -> type[BaseCheck]:
    if kind.from_case is None:
        return kind
    given = kind.model_fields[kind.from_case].rebuild_annotation()
    left_to_cases = Field(None, description="Given here, it holds for all cases. Otherwise each case gives its own.")
    fields: dict[str, Any] = {kind.from_case: (given | None, left_to_cases)}
    return create_model(f"{kind.__name__}Method", __base__=kind, __doc__=kind.__doc__, **fields)


if TYPE_CHECKING:
    Method = BaseCheck
else:
    # Derived, so that a new kind is a method too with no further code.
    class Method(KindUnion):
        kinds = KINDS
        variant = staticmethod(_method)


class Case(Spec):
    question: FilledText
    """What the user says."""
    expected: Text | None = None
    """The expected answer."""
    keywords: list[FilledText] = []
    """Words or phrases, for the method `keywords`."""
    tools: list[Label | ExpectedCall] = []
    """Names, or calls with their arguments, for the method `tool_use`."""
    method: Method | None = None
    """Replaces the shared methods for this case. A kind's name will do."""
    checks: list[Check] = Field([], exclude_if=not_)
    """For this case alone, beside its methods."""
    threshold: Share | None = None
    """Replaces the threshold of this case's methods."""
    conversation: Label | None = None
    """Cases that share it are the steps of one conversation, in order."""
    values: dict[str, Value | None] = {}
    """For the agents' prompt variables, over those of the test set."""
    metadata: dict[str, Text] = {}
    """Kept, and shown in reports. No method reads it."""

    @field_validator("method", mode="before", json_schema_input_type=Method | str | None)
    @classmethod
    def _accept_a_name(cls, method: object) -> object:
        return {"kind": method} if isinstance(method, str) else method


class TestSetTerms(Spec):
    __test__ = False

    methods: list[Method] = Field([{"kind": "general_quality"}], validate_default=True)
    """Left out, those that read what the cases have are added. Empty only if each case has a method or checks."""
    values: dict[str, Value | None] = {}
    """For the agents' prompt variables."""


class TestSet(TestSetTerms):
    cases: list[Case] = []
    """The cases, unless they are in a file."""


class TestSetSummary(TestSetTerms):
    case_count: int


class NumberedCase(Case):
    position: int
    """Its place in this version of the test set, from 0."""
