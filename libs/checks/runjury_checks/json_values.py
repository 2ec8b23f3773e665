"""When two JSON values are the same."""

import re
from collections.abc import Hashable
from decimal import Decimal
from typing import Any

from runjury_checks.text.caseless import fold

_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,4})?")


def identity(value: Any) -> Hashable:
    """Equal for equal values. As in JSON, and unlike in Python, 1 is 1.0 but is not true."""
    if isinstance(value, dict):
        return frozenset((key, identity(member)) for key, member in value.items())
    if isinstance(value, list):
        return tuple(map(identity, value))
    scalar: Hashable = (bool, value) if isinstance(value, bool) else value
    return scalar


def likeness(value: Any) -> Hashable:
    """Equal for values that a lenient tool takes alike: `1` and `"1.0"`, `true` and `" True"`, `"a b"` and `"A  B"`."""
    if isinstance(value, dict):
        return frozenset((bare_name(key), likeness(member)) for key, member in value.items())
    if isinstance(value, list):
        return tuple(map(likeness, value))
    if value is None:
        return None
    text = " ".join(fold(str(value)).split())
    return Decimal(text) if len(text) < 100 and _NUMBER.fullmatch(text) else text


def bare_name(name: str) -> str:
    """Equal for `delete_account`, `deleteAccount` and `Delete account`."""
    return re.sub(r"[\s_.-]", "", fold(name)) or name
