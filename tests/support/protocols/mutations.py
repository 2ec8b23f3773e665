"""A valid document with one value in it replaced or removed."""

from copy import deepcopy

_REMOVED = object()
_ODD_VALUES = [_REMOVED, None, True, 0, -1, 1.5, "", "x", "text", [], [None], ["x"], [{}], [[]], {}, {"type": "text"}]


def _places_in(value):
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, member in members:
        yield (key,)
        yield from ((key, *place) for place in _places_in(member))


def _mutated(document, place, odd):
    holder = changed = deepcopy(document)
    for key in place[:-1]:
        holder = holder[key]
    if odd is _REMOVED:
        del holder[place[-1]]
    else:
        holder[place[-1]] = deepcopy(odd)
    return changed


def every_mutation_of(document):
    return (_mutated(document, place, odd) for place in _places_in(document) for odd in _ODD_VALUES)
