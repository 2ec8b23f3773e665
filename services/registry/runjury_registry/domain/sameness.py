"""Whether a save changes anything."""

import json

from pydantic_core import to_jsonable_python


def same(old: object, new: object) -> bool:
    """The order of keys is no change. `1` for `true` is one, although Python holds them equal."""
    return json.dumps(to_jsonable_python(old), sort_keys=True) == json.dumps(to_jsonable_python(new), sort_keys=True)
