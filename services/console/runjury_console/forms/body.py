"""The fields and files of a form that a browser sent."""

import re
from asyncio import to_thread
from urllib.parse import unquote_to_bytes

from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Message

from runjury_base.problems import Refused

MOST_FIELDS = 100_000

_PIECE = re.compile(rb".{1,65536}[^%]*", re.DOTALL)


async def read_fields(request: Request, body: bytes) -> FormData:
    """`body` is the request's, which has been read already so as to bound its size."""
    if not request.headers.get("content-type", "").startswith("multipart/"):
        return await to_thread(_url_encoded, body)

    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    try:
        return await Request(request.scope, receive).form(max_fields=MOST_FIELDS, max_part_size=len(body))
    except HTTPException as error:
        raise Refused(400, f"The form cannot be read. {error.detail}") from None


def _url_encoded(body: bytes) -> FormData:
    if body.count(b"&") >= MOST_FIELDS:
        raise Refused(400, f"The form is past the limit of {MOST_FIELDS:,} fields.")
    pairs = (field.partition(b"=") for field in body.split(b"&") if field)
    return FormData([(_unquoted(name), _unquoted(value)) for name, _, value in pairs])


def _unquoted(text: bytes) -> str:
    """In pieces, because the library holds two objects for every escape: over a gigabyte for a body of them."""
    pieces = _PIECE.finditer(text.replace(b"+", b" "))
    return b"".join(unquote_to_bytes(piece[0]) for piece in pieces).decode(errors="replace")
