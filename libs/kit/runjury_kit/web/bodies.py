"""Request bodies, bounded and cleaned."""

import gzip
import io
import zlib
from typing import Any

from starlette.requests import ClientDisconnect, Request

from runjury_contracts.limits import Limits
from runjury_contracts.problems import Refused
from runjury_contracts.text import read_json


async def read_body(request: Request, limits: Limits) -> bytes:
    """Read and decompress, and stop as soon as the limit is passed."""
    most = limits.max_body_bytes
    too_large = Refused(413, f"The request body is past {limits.describe('max_body_bytes', 'bytes')}.")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > most:
                raise too_large
    except ClientDisconnect:
        raise Refused(400, "The caller hung up before sending the whole body.") from None
    match request.headers.get("content-encoding", "identity").lower():
        case "identity":
            return bytes(body)
        case "gzip":
            plain = _gunzip(body, most + 1)
            if len(plain) > most:
                raise too_large
            return plain
        case _:
            raise Refused(415, "The only Content-Encoding that Runjury reads is gzip.")


def _gunzip(body: bytearray, most: int) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(body)).read(most)
    except (OSError, EOFError, zlib.error):
        raise Refused(400, "The request body is not valid gzip.") from None


def parse_body(body: bytes, limits: Limits) -> Any:
    try:
        return read_json(body, limits.max_depth, as_typed=True)
    except ValueError as error:
        raise Refused(422, f"The request body is not JSON that Runjury can read: {error}.") from None
