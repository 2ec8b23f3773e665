"""The settings, from their fields and the docstrings below those."""

import ast
import inspect
from itertools import pairwise

from runjury_base.limits import Limits
from runjury_kit.service import SERVICES
from runjury_kit.settings import Settings
from tests.docs.generate.markdown import paragraphs, table

OF_A_DEPLOYMENT = ("database_", "kafka_", "topic_", "stall_", "allowed_", *(f"{name}_url" for name in SERVICES))
OWN = [name for name in Settings.model_fields if name not in Limits.model_fields]


def general():
    return _table(sorted(name for name in OWN if not name.startswith(OF_A_DEPLOYMENT)))


def of_a_deployment():
    return _table([name for name in OWN if name.startswith(OF_A_DEPLOYMENT)])


def limits():
    return _table(Limits.model_fields)


def _table(names):
    docstrings = _docstrings(Settings) | _docstrings(Limits)
    rows = []
    for name in names:
        field = Settings.model_fields[name]
        default = "" if field.default in (None, []) else f"`{field.default}`"
        bounds = [f"At most {bound.le:,}." for bound in field.metadata if hasattr(bound, "le")]
        rows.append([f"`RUNJURY_{name.upper()}`", default, paragraphs(field.description or docstrings[name], *bounds)])
    return table(["Variable", "Default", "Meaning"], rows)


def _docstrings(model):
    """Pydantic reads them only if it is told to before the model is defined, which would slow every start."""
    [definition] = ast.parse(inspect.getsource(model)).body
    return {
        field.target.id: below.value.value
        for field, below in pairwise(definition.body)
        if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr)
    }
