"""Every kind of check, each a class in the module of its name. It is listed nowhere else.

The API, the suite file's schema, the events and the console's forms follow from these classes. Every program that reads
a check imports them all, so a kind reaches what is slow to load, such as RE2 or jsonschema, through `lazy`.
"""

from collections.abc import Iterable
from functools import reduce
from importlib import import_module
from operator import or_
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from runjury_checks.check import BaseCheck


def _kind_in(name: str) -> type[BaseCheck]:
    for member in vars(import_module(f"{__name__}.{name}")).values():
        if isinstance(member, type) and issubclass(member, BaseCheck) and member.model_fields["kind"].default == name:
            return member
    raise TypeError(f"{__name__}.{name} must define a check whose kind is {name!r}")


def any_of(kinds: Iterable[type[BaseCheck]]) -> Any:
    """The type of a field that holds a check of one of these kinds."""
    return Annotated[reduce(or_, kinds), Field(discriminator="kind")]


_FOUND = {module.name: _kind_in(module.name) for module in iter_modules(__path__)}
KINDS = dict(sorted(_FOUND.items(), key=lambda found: (found[1].rank, found[0])))

if TYPE_CHECKING:
    Check = BaseCheck
else:
    Check = any_of(KINDS.values())
