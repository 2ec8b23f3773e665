"""Which column of a dataset holds which field of an example."""

import re
from collections.abc import Mapping, Sequence

from runjury.datasets import further_headers, squeezed
from runjury_base.field_errors import suggest

_OTHER_NAMES = {
    "label": ("should pass",),
    "id": (),
    "question": ("message", "input", "prompt", "query"),
    "answer": ("response", "output"),
    "context": ("contexts",),
    "expected": ("expected answer", "expected response", "reference"),
    "instructions": (),
    "messages": (),
    "tools": (),
}
_NEVER_JUDGED = ("label", "id")


def match_columns(headers: Sequence[str], given: Mapping[str, str | None]) -> dict[str, str]:
    """By field, the header of its column. Raises ValueError. In `given`, nothing for a header reads from none."""
    found = {_field(field): _header(header, headers) for field, header in given.items() if header}
    left_out = {_field(field) for field, header in given.items() if not header}
    free = [header for header in headers if header not in found.values()]
    for field in _OTHER_NAMES.keys() - found.keys() - left_out:
        if header := _by_name(field, free):
            found[field] = header
    for hidden in _NEVER_JUDGED:
        if shown := [field for field in found if field not in _NEVER_JUDGED and found[field] == found.get(hidden)]:
            raise ValueError(f"{found[hidden]!r} cannot be the {shown[0]}: a judge must not see the {hidden}")
    for field in ("label", "answer"):
        if field not in found and (field == "label" or "messages" not in found):
            choice = ", ".join(map(repr, headers[:30]))
            raise ValueError(f"no column holds the {field}; name one as --columns {field}=HEADER, out of {choice}")
    return found


def _field(field: str) -> str:
    if _plain(field) not in _OTHER_NAMES:
        raise ValueError(f"--columns takes FIELD=HEADER, and {field!r} is no field{suggest(field, _OTHER_NAMES)}")
    return _plain(field)


def _header(typed: str, headers: Sequence[str]) -> str:
    alike = [typed] if typed in headers else [header for header in headers if _plain(header) == _plain(typed)]
    if len(alike) != 1:
        raise ValueError(f"there is no column {typed!r}{suggest(typed, headers)}")
    return alike[0]


def _by_name(field: str, headers: Sequence[str]) -> str | None:
    named = [header for header in headers if squeezed(header) == field]
    named = named or [header for header in headers if _plain(header) in _OTHER_NAMES[field]]
    named = named or further_headers(field, headers)
    if len(named) > 1:
        raise ValueError(f"{named[0]!r} or {named[1]!r} could be the {field}; choose with --columns {field}=HEADER")
    return named[0] if named else None


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name).strip().casefold()
