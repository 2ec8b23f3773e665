"""Calling every operation with the names of things that the caller must not know of."""

import re

from tests.support.access.stored import ID, marks_in

_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")
_SUGGESTION = re.compile(r'; (did you mean|the choice is)[^"]*')
"""It follows from how a name is spelled. One that gave a hidden name away would hold a mark."""
_NO_NUMBER = 987654
_NAME_ANEW = ("apply_suite", "create_agent_draft")
"""They make an agent of any name that is free, after which that name no longer stands for somebody else's."""


def missing(name):
    """A name of the same form, which nothing has."""
    return _NO_NUMBER if isinstance(name, int) else name[:-6] + name[-6:].translate(_SHIFT)


_SHIFT = str.maketrans("0123456789abcdef", "123456789abcdef0")


def call_pairs(operation, own, hidden, *, singly=True):
    """Each call that names hidden things, one at a time and all together, with the same call of missing things."""
    alone = [{kind.partition("/")[0]: name} for kind, name in hidden.items() if singly]
    found = {}
    for swap in [*alone, {kind: name for kind, name in hidden.items() if "/" not in kind}]:
        absent = {kind: missing(name) for kind, name in swap.items()}
        for call, twin in zip(operation.calls(own | swap), operation.calls(own | absent), strict=True):
            if call != twin:
                found[call] = twin, swap
    return [(call, *rest) for call, rest in found.items()]


def leaks(api, operations, own, hidden, marks, *, singly=True):
    """Every reply that holds one of the `marks` unasked, or that tells a hidden thing from a missing one."""
    for operation in sorted(operations, key=lambda one: (not one.reads, one.id in _NAME_ANEW)):
        for call in operation.calls(own) if operation.reads else ():
            yield from shown(call, call.send(api), marks)
        for call, twin, swap in call_pairs(operation, own, hidden, singly=singly):
            real, other = call.send(api), twin.send(api)
            yield from shown(call, real, marks)
            yield from shown(twin, other, marks)
            changed = real.is_success and not operation.reads
            if real.status_code != other.status_code or not (changed or _plain(real, swap) == _plain(other, swap)):
                yield f"{call}: {real.status_code} {real.text}, but if missing {other.status_code} {other.text}"


def unexpected(api, calls, *statuses):
    assert calls
    for call in calls:
        if (reply := call.send(api)).status_code not in statuses:
            yield f"{call}: {reply.status_code} {reply.text[:300]}"


def assert_none(faults):
    found = list(faults)
    assert not found, "\n".join(found)


def shown(call, reply, marks):
    if reply.status_code >= 500 or marks_in(reply.text) & marks - marks_in(str(call)):
        yield f"{call}: {reply.status_code} shows {marks_in(reply.text) & marks}: {reply.text[:500]}"


def _plain(reply, swap):
    text = _SUGGESTION.sub("", reply.text)
    for name in (form for real in swap.values() for form in (real, missing(real))):
        text = re.sub(rf"\b{name}\b", "*", text)
    return _TIME.sub("*", ID.sub("*", text))
