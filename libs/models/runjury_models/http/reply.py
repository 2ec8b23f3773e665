"""An HTTP reply, bounded in size."""

import json
import time
from codecs import BOM_UTF8
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime

import aiohttp

from runjury_base.json_size import TooManyValues, check_values
from runjury_base.limits import Limits
from runjury_models.failures import NO_CODES, AttemptFailed, ReplyTooLarge, error_codes, error_words, is_passing


class HttpReply:
    def __init__(self, response: aiohttp.ClientResponse, limits: Limits) -> None:
        self._response = response
        self._limits = limits
        self._size = 0

    @property
    def is_event_stream(self) -> bool:
        return self._response.content_type == "text/event-stream"

    @property
    def has_framing(self) -> bool:
        """Whether HTTP marks where the body ends, so that reading one that breaks off raises."""
        headers = self._response.headers
        return "Content-Length" in headers or "chunked" in headers.get("Transfer-Encoding", "").lower()

    def header(self, name: str) -> str | None:
        return self._response.headers.get(name)

    async def chunks(self) -> AsyncIterator[bytes]:
        """The decompressed body as it arrives. Raises AttemptFailed once it is past the limit."""
        while chunk := self._counted(await self._response.content.readany()):
            yield chunk

    async def text(self) -> str:
        """Raises AttemptFailed also for one that, as JSON, would be too much to parse."""
        content = self._response.content
        chunks = []
        while chunk := self._counted(await content.readany()):
            chunks.append(chunk)
        text = b"".join(chunks).removeprefix(BOM_UTF8).decode(errors="replace")
        return within_values(text, self._limits)

    async def raise_for_status(self) -> None:
        status = self._response.status
        if 200 <= status < 300:
            return
        if 300 <= status < 400:
            reason = f"HTTP {status}, a redirect, which is not followed"
            raise AttemptFailed(reason, self._response.headers.get("Location", ""), status=status)
        words = ""
        codes = NO_CODES
        # The status is the failure, even if its explanation is too long, broken off or not JSON.
        with suppress(AttemptFailed, aiohttp.ClientError, ValueError, RecursionError):
            words = await self.text()
            document = json.loads(words)
            words = error_words(document)
            codes = error_codes(document)
        raise AttemptFailed(
            f"HTTP {status}",
            words,
            status=status,
            repeat="always" if is_passing(status) else "never",
            retry_after=_seconds_to_wait(self._response.headers.get("Retry-After", "")),
            codes=codes,
        )

    def _counted(self, chunk: bytes) -> bytes:
        self._size += len(chunk)
        if self._size > self._limits.max_body_bytes:
            raise ReplyTooLarge(f"the reply is past {self._limits.describe('max_body_bytes', 'bytes')}")
        return chunk


def _seconds_to_wait(retry_after: str) -> float | None:
    with suppress(ValueError):
        seconds = float(retry_after)
        return seconds if seconds >= 0 else None
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(retry_after)
        return max(0, date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time())
    return None


def within_values(text: str, limits: Limits) -> str:
    """Holds a reply's JSON to the limits before it is parsed."""
    try:
        check_values(text, limits.most_values)
    except TooManyValues:
        raise ReplyTooLarge(f"the reply has {limits.describe_values()}") from None
    except RecursionError:
        raise nested_too_deeply(limits) from None
    return text


def nested_too_deeply(limits: Limits) -> AttemptFailed:
    return AttemptFailed(f"the reply is nested too deeply, past {limits.describe('max_depth', 'levels')}")
