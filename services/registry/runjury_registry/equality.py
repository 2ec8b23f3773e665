"""Comparing documents, to tell whether a save changes anything."""

import json

from pydantic_core import to_jsonable_python


def canonical(document: object) -> str:
    """The document as text in which the order of keys makes no difference. `1` for `true` does, unlike in Python."""
    return json.dumps(to_jsonable_python(document), sort_keys=True)


def same(old: object, new: object) -> bool:
    return canonical(old) == canonical(new)
