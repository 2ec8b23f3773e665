"""The fields and files of a form that a browser sent."""

import re
from asyncio import to_thread
from collections.abc import AsyncIterator
from urllib.parse import unquote_to_bytes

from starlette.datastructures import FormData, Headers
from starlette.formparsers import MultiPartException, MultiPartParser

from runjury_base.problems import Refused

MOST_FIELDS = 100_000

_PIECE = re.compile(rb".{1,65536}[^%]*", re.DOTALL)


async def read_fields(headers: Headers, body: bytes) -> FormData:
    if not headers.get("content-type", "").startswith("multipart/"):
        return await to_thread(_url_encoded, body)

    async def stream() -> AsyncIterator[bytes]:
        yield body
        yield b""

    try:
        return await MultiPartParser(headers, stream(), max_fields=MOST_FIELDS, max_part_size=len(body)).parse()  # type: ignore[arg-type]
    except MultiPartException as error:
        raise Refused(400, f"The form cannot be read. {error.message}") from None


def _url_encoded(body: bytes) -> FormData:
    if body.count(b"&") >= MOST_FIELDS:
        raise Refused(400, f"The form is past the limit of {MOST_FIELDS:,} fields.")
    pairs = (field.partition(b"=") for field in body.split(b"&") if field)
    return FormData([(_unquoted(name), _unquoted(value)) for name, _, value in pairs])


def _unquoted(text: bytes) -> str:
    """In pieces, because the library holds two objects for every escape: over a gigabyte for a body of them."""
    pieces = _PIECE.finditer(text.replace(b"+", b" "))
    return b"".join(unquote_to_bytes(piece[0]) for piece in pieces).decode(errors="replace")
