"""How many fields a protobuf message holds, found before it is parsed: an empty span is two bytes, and becomes 150."""

from contextlib import suppress
from functools import cache
from typing import Any

_VARINT, _DELIMITED = 0, 2
_FIXED_BYTES = {1: 8, 5: 4}


def holds_more(body: bytes, descriptor: Any, most: int) -> bool:
    """Counts at every level. What is malformed is left for the parser to refuse."""
    if len(body) <= 2 * most:
        return False
    at, end, inner = 0, len(body), _messages_in(descriptor)
    around: list[tuple[int, dict[int, Any]]] = []
    with suppress(IndexError):
        for _ in range(most + 1):
            while at >= end:
                end, inner = around.pop()
            tag, at = _varint(body, at)
            if tag & 7 == _DELIMITED:
                length, at = _varint(body, at)
                if length and tag >> 3 in inner:
                    around.append((end, inner))
                    end, inner = at + length, _messages_in(inner[tag >> 3])
                else:
                    at += length
            elif tag & 7 == _VARINT:
                _, at = _varint(body, at)
            else:
                at += _FIXED_BYTES.get(tag & 7, 0)
        return True
    return False


@cache
def _messages_in(descriptor: Any) -> dict[int, Any]:
    return {field.number: field.message_type for field in descriptor.fields if field.message_type}


def _varint(body: bytes, at: int) -> tuple[int, int]:
    if (value := body[at]) < 0x80:
        return value, at + 1
    value = 0
    for place in range(10):
        value |= (body[at + place] & 0x7F) << 7 * place
        if body[at + place] < 0x80:
            return value, at + place + 1
    raise IndexError
