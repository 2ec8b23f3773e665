"""The checks whose judge is measured."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError

from runjury.suite.document import Conversion
from runjury.suite.errors import UnreadableFile
from runjury.suite.syntax import yaml_events
from runjury.suite.tree import build_tree
from runjury_base.field_errors import explain
from runjury_base.limits import Limits
from runjury_contracts.evaluations.test_sets import Method
from runjury_kit.settings import SetupError

GivenCheck = str | Mapping[str, Any]
"""A kind's name, a check as in a suite file, or that check as YAML or JSON text."""


def read_checks(given: GivenCheck | Iterable[GivenCheck]) -> list[Method]:
    """Raises SetupError."""
    checks = [_check(one) for one in ([given] if isinstance(given, str | Mapping) else given)]
    if not checks:
        raise SetupError("Name a check to measure, such as --check hallucination.")
    [(name, times)] = Counter(check.label for check in checks).most_common(1)
    if times > 1:
        raise SetupError(f"{times} checks are called {name!r}. Give each its own `name`, to keep their figures apart.")
    return checks


def _check(given: GivenCheck) -> Method:
    shown = repr(given if isinstance(given, str) else given.get("name") or given.get("kind"))[:80]
    try:
        document = check_document(given) if isinstance(given, str) else given
        check: Method = TypeAdapter(Method).validate_python(document)
    except ValidationError as failure:
        raise SetupError(f"The check {shown}: {explain(failure.errors()[0], Method)}") from None
    if not check.uses_model:
        raise SetupError(f"The check {shown} is a rule, so there is no judge to measure.")
    return check


def check_document(text: str) -> object:
    """A kind's name, or a check in YAML or JSON, as plain data for the server to judge. Raises SetupError."""
    limits = Limits()
    conversion = Conversion({})
    try:
        root = build_tree(yaml_events(text, limits), limits)
        document = root and conversion.convert(root)
        if conversion.errors:
            raise UnreadableFile(None, str(next(iter(conversion.errors.values()))))
    except UnreadableFile as error:
        raise SetupError(f"The check {repr(text)[:80]}: {error}") from None
    return {"kind": document} if isinstance(document, str) else document
