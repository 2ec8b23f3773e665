"""A field's description is the string below it.

Pydantic can read those too, but does so as each class is made, which took a third of the start-up time.
"""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise
from typing import Any


def describe_fields(schema: dict[str, Any], model: type) -> None:
    for name, description in descriptions(model).items():
        if name in schema.get("properties", {}):
            schema["properties"][name]["description"] = description


def descriptions(model: type) -> dict[str, str]:
    ours = [kind for kind in reversed(model.__mro__) if kind.__module__.startswith("runjury")]
    return {name: text for kind in ours for name, text in _in_module(kind.__module__).get(kind.__name__, {}).items()}


@cache
def _in_module(module: str) -> dict[str, dict[str, str]]:
    classes = [
        node for node in ast.parse(inspect.getsource(sys.modules[module])).body if isinstance(node, ast.ClassDef)
    ]
    return {node.name: dict(filter(None, map(_described, pairwise(node.body)))) for node in classes}


def _described(statements: tuple[ast.stmt, ast.stmt]) -> tuple[str, str] | None:
    match statements:
        case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
            return name, inspect.cleandoc(text)
    return None
