"""From a test set's cases and methods to conversations and checks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from runjury_base.identity import IdentityCache
from runjury_checks.check import BaseCheck
from runjury_checks.kinds import KINDS
from runjury_contracts.evaluations.test_sets import Case, Method, TestSet, TestSetTerms

READERS = {
    name: field
    for field in Case.model_fields
    for name, kind in KINDS.items()
    if kind.default_method and kind.from_case == field
}
"""By the kind that reads it when no method is chosen, a field of a case."""


@dataclass(frozen=True)
class IncompleteMethod:
    """A method that needs a value which the case does not have. Its outcome is `invalid`."""

    method: Method

    @property
    def reason(self) -> str:
        wanted = "expected answer" if self.method.from_case == "expected" else self.method.from_case
        return f"The case has no {wanted}, which {self.method.kind} needs."


def conversations(cases: Sequence[Case]) -> list[list[int]]:
    """The positions of each conversation's cases, in the order in which the conversations start."""
    grouped: dict[str | int, list[int]] = {}
    for position, case in enumerate(cases):
        grouped.setdefault(case.conversation or position, []).append(position)
    return list(grouped.values())


def checks_for(case: Case, shared: Sequence[Method], *, last: bool) -> list[BaseCheck | IncompleteMethod]:
    """`last` says whether the case ends its conversation."""
    methods = [case.method] if case.method else [method for method in shared if last or not method.whole_conversation]
    return [*(_check(method, case) for method in methods), *case.checks]


def unread(cases: Sequence[Case], methods: Sequence[Method]) -> list[str]:
    """The kinds that would read what those methods do not. No shared method applies to a case with its own."""
    read = {method.from_case for method in methods if method.from_case and getattr(method, method.from_case) is None}
    return [
        kind
        for kind, name in READERS.items()
        if name not in read and any(getattr(case, name) for case in cases if not case.method)
    ]


def default_methods(cases: Sequence[Case]) -> list[Method]:
    """For when none are chosen. `general_quality` is left out where the cases bring their own checks."""
    checked = any(case.checks for case in cases) and all(case.checks or case.method for case in cases)
    kinds = [*([] if checked else ["general_quality"]), *unread(cases, [])]
    return TestSetTerms.model_validate({"methods": [{"kind": kind} for kind in kinds]}).methods


def methods_after(old: TestSet | None, cases: Sequence[Case]) -> list[Method]:
    """For a test set whose cases change: chosen methods stay, and default ones follow the cases."""
    return default_methods(cases) if old is None or old.methods == default_methods(old.cases) else old.methods


def _fields_of(method: Method) -> dict[str, Any]:
    return {field.alias or name: getattr(method, name) for name, field in KINDS[method.kind].model_fields.items()}


@IdentityCache
def _same_for_all(method: Method) -> BaseCheck:
    return KINDS[method.kind](**_fields_of(method))


def _check(method: Method, case: Case) -> BaseCheck | IncompleteMethod:
    kind = KINDS[method.kind]
    if case.threshold is None and not (kind.from_case and getattr(method, kind.from_case) is None):
        return _same_for_all(method)
    fields = _fields_of(method)
    if case.threshold is not None and "threshold" in fields:
        fields["threshold"] = case.threshold
    if kind.from_case and fields[kind.from_case] is None:
        given = getattr(case, kind.from_case)
        if not (given.strip() if isinstance(given, str) else given):
            if kind.case_may_lack_it:
                return kind(**fields)
            if not fields.get("forbidden"):
                return IncompleteMethod(method)
            # What is forbidden still holds. But a case that names no tools does not ask for exactly none.
            fields["order"] = "any"
        fields[kind.from_case] = given
    return kind(**fields)
