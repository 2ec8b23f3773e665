"""Why one attempt at a call failed, whose fault that was, and how to say so without giving a secret away."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, NamedTuple

from runjury_base.text import clean_text
from runjury_models.redaction import redact_start

Repeat = Literal["always", "if_repeatable", "never"]

_MOST_QUOTED_CHARACTERS = 600
_LONGEST_PARSED_CAUSE = 20_000
_CODE = re.compile(r"[\w.\[\]-]{1,100}", re.ASCII)


class ErrorCodes(NamedTuple):
    """The parts of an error in OpenAI's form that programs branch on. Each is one short word, and never prose."""

    code: str | None = None
    type: str | None = None
    param: str | None = None

    def without(self, secrets: Iterable[str]) -> "ErrorCodes":
        secrets = list(secrets)
        return ErrorCodes(*(word if word and quotable(word, secrets) == word else None for word in self))


NO_CODES = ErrorCodes()


@dataclass(eq=False, repr=False)
class AttemptFailed(Exception):
    """`reason` is in our words. `quoted` is in the other side's, and may hold anything, our secrets included."""

    reason: str
    quoted: str = ""
    _: KW_ONLY
    repeat: Repeat = "never"
    status: int | None = None
    retry_after: float | None = None
    codes: ErrorCodes = NO_CODES

    def __post_init__(self) -> None:
        # Only the reason is printed.
        super().__init__(self.reason)

    def describe(self, secrets: Iterable[str]) -> str:
        quoted = quotable(self.quoted, secrets)
        return clean_text(f"{self.reason}: {quoted}" if quoted else self.reason)


class NotSent(AttemptFailed):
    """The request never reached the other side."""


class TimedOut(AttemptFailed):
    """The deadline passed. The other side may have done its work, or may still be at it."""


class BrokenReply(AttemptFailed):
    """What came with a 2xx is not in the protocol at all, as a proxy's maintenance page is not."""


class ReplyTooLarge(AttemptFailed):
    """The other side did its work, and the reply is more than we read."""


def quotable(text: str, secrets: Iterable[str]) -> str:
    """The other side's words, short, on one line and without our secrets."""
    # Redacted before it is cut, or the first half of a secret could stay.
    quoted = redact_start(text.strip(), secrets, _MOST_QUOTED_CHARACTERS)
    if len(quoted) > _MOST_QUOTED_CHARACTERS:
        quoted = f"{quoted[:_MOST_QUOTED_CHARACTERS]}…"
    return clean_text(" ".join(quoted.split()))


def is_passing(status: int) -> bool:
    return status == 429 or status >= 500


def error_words(document: object) -> str:
    """The message in a JSON error, wherever providers and web frameworks put it."""
    error = _error_in(document)
    words = _message_in(error)
    if cause := _cause_of(error):
        return f"{words}: {_message_in(cause)}"
    return words


def error_codes(document: object) -> ErrorCodes:
    error = _error_in(document)
    sources = [source for source in (error, _cause_of(error)) if isinstance(source, dict)]

    def word(name: str) -> str | None:
        found = (source.get(name) for source in sources)
        return next((one for one in found if isinstance(one, str) and _CODE.fullmatch(one)), None)

    return ErrorCodes(*map(word, ErrorCodes._fields))


def _error_in(document: object) -> object:
    if isinstance(document, list) and len(document) == 1:
        document = document[0]
    return document.get("error") or document if isinstance(document, dict) else document


def _message_in(error: object) -> str:
    for name in ("message", "detail"):
        if isinstance(error, dict) and error.get(name):
            error = error[name]
    return error if isinstance(error, str) else json.dumps(error, ensure_ascii=False)


def _cause_of(error: object) -> object:
    """OpenRouter says only that a provider failed. Its own error is beside that, often as JSON in a string."""
    metadata = error.get("metadata") if isinstance(error, dict) else None
    raw: Any = metadata.get("raw") if isinstance(metadata, dict) else None
    if isinstance(raw, str) and len(raw) <= _LONGEST_PARSED_CAUSE:
        with suppress(ValueError, RecursionError):
            raw = json.loads(raw)
    return _error_in(raw)


ProviderFault = Literal["rate_limit", "unavailable", "timeout", "error", "account"]
"""`error` is a 500 or a broken reply, which one request may cause. `account` is a refused key or a spent quota."""

_UNAVAILABLE = {502, 503, 504, 529}
_ACCOUNT = {401, 402, 403}
# Gemini answers a wrong key with 400, as Anthropic does an empty account.
_ACCOUNT_WORDS = re.compile(r"API key not valid|API key expired|credit balance is too low", re.IGNORECASE)
# OpenRouter answers text that its moderation flags with 403. OpenAI answers with 429 a request that is larger
# than a whole minute's allowance of tokens.
_REQUEST_WORDS = re.compile(r"requires moderation|request too large", re.IGNORECASE)


def provider_fault(failure: AttemptFailed) -> ProviderFault | None:
    """What was wrong at the other side. None if the request brought the failure on itself."""
    status = failure.status
    if isinstance(failure, TimedOut) or status == 408:
        return "timeout"
    if status is None:
        if isinstance(failure, NotSent):
            return "unavailable"
        return "error" if isinstance(failure, BrokenReply) or failure.repeat != "never" else None
    if status in (403, 429) and _REQUEST_WORDS.search(failure.quoted):
        return None
    if status in _ACCOUNT or "insufficient_quota" in failure.codes:
        return "account"
    if status == 400 and _ACCOUNT_WORDS.search(failure.quoted):
        return "account"
    if status == 429 or (status in _UNAVAILABLE and failure.retry_after):
        return "rate_limit"
    if status in _UNAVAILABLE:
        return "unavailable"
    return "error" if status >= 500 else None
