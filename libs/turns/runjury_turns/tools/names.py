"""Names that every provider accepts, for tools whose own names some do not."""

import re
from collections.abc import Collection, Iterable
from itertools import count

from runjury_base.ids import digest

_LONGEST = 64
_FORBIDDEN = re.compile(r"[^A-Za-z0-9_-]")


def acceptable(name: str) -> str:
    """The name itself, if no provider refuses it."""
    plain = _FORBIDDEN.sub("_", name)
    return (plain if plain[:1].isalpha() or plain[:1] == "_" else f"_{plain}")[:_LONGEST]


def unused(name: str, taken: Collection[str]) -> str:
    alias, tries = acceptable(name), count()
    while alias in taken:
        alias = f"{acceptable(name)[: _LONGEST - 7]}_{digest(name, next(tries))[:6]}"
    return alias


def aliases(names: Iterable[str], reserved: Collection[str] = ()) -> dict[str, str]:
    """What the model calls each tool. No alias is reserved, is another's, or is another tool's own name."""
    found = {name: name if name not in reserved and acceptable(name) == name else "" for name in names}
    taken = {*reserved, *found}
    for name in [name for name, alias in found.items() if not alias]:
        found[name] = unused(name, taken)
        taken.add(found[name])
    return found
