"""The addresses of models, endpoints, tools and `http` checks, which may hold a secret in their path or query.

A field of the type `Address` is rewritten as its document is written or read, wherever in the document it stands. That
is how it is sealed for a table or an event, and hidden in a reply.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated
from urllib.parse import unquote, unquote_plus, urlsplit

from pydantic import PlainSerializer, ValidatorFunctionWrapHandler, WithJsonSchema, WrapValidator

from runjury_base.documents import Url

Rewrite = Callable[[str], str]
SEALED = "/#sealed-"
"""Follows the host of a sealed address."""
HIDDEN = re.compile(r"[/?]hidden-[0-9a-f]{16}")
"""Stands for the part of a stored address that is not shown."""

_SEALED_ADDRESS = re.compile(rf"https?://[^/\s]{{1,300}}{SEALED}[^#]{{1,20000}}")
_COMMON_SEGMENT = re.compile(r"|v\d{1,2}((alpha|beta)\d?)?|api|openai|inference|chat|mcp|sse|tools?|checks?|agents?")
_SECRET_NAME = re.compile(r"key|token|secret|sig|code|auth|pass", re.IGNORECASE)
_TOKEN = re.compile(r"(?=.*\d)(?=.*[A-Za-z]).{8,}|.{24,}")

writing: ContextVar[Rewrite | None] = ContextVar("writing addresses", default=None)
reading: ContextVar[Rewrite | None] = ContextVar("reading addresses", default=None)


@contextmanager
def rewritten(direction: ContextVar[Rewrite | None], rewrite: Rewrite | None) -> Iterator[None]:
    """Within the block, every address that is written, or read, passes through `rewrite`."""
    token = direction.set(rewrite)
    try:
        yield
    finally:
        direction.reset(token)


def host_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def is_sealed(url: str) -> bool:
    return SEALED in url and _SEALED_ADDRESS.fullmatch(url) is not None


def has_common_path(url: str) -> bool:
    """Whether the path is one such as `/api/v1`. Nothing tells a token from any other word, so the rest are secret."""
    return all(map(_COMMON_SEGMENT.fullmatch, urlsplit(url).path.split("/")))


def may_hold_secret(url: str) -> bool:
    return "?" in url or "#" in url or not has_common_path(url)


def tokens_in(url: str) -> list[str]:
    """The pieces that are blotted out of data, because nothing but an echo would hold them."""
    parts = urlsplit(url)
    pairs = [pair.partition("=") for pair in parts.query.split("&")]
    found = [value for name, _, value in pairs if _SECRET_NAME.search(name) or _TOKEN.fullmatch(value)]
    found += filter(_TOKEN.fullmatch, parts.path.split("/"))
    return _as_echoed([parts.query, *found])


def secrets_in(url: str) -> list[str]:
    """The pieces that are blotted out of an error, which often quotes the address that was called."""
    parts = urlsplit(url)
    values = [pair.rpartition("=")[2] for pair in parts.query.split("&")]
    return [*tokens_in(url), *_as_echoed(values if has_common_path(url) else [*values, parts.path])]


def _as_echoed(pieces: list[str]) -> list[str]:
    return [spelling for piece in pieces if piece for spelling in (piece, unquote(piece), unquote_plus(piece))]


def _read(value: object, check: ValidatorFunctionWrapHandler) -> object:
    if not isinstance(value, str):
        return check(value)
    rewrite = reading.get()
    url = rewrite(value) if rewrite else value
    # Sealing makes an address longer than one that is typed may be.
    check(url.partition(SEALED)[0] if is_sealed(url) else url)
    return url


def _write(url: str) -> str:
    rewrite = writing.get()
    return rewrite(url) if rewrite else url


Address = Annotated[
    Url, WrapValidator(_read), PlainSerializer(_write), WithJsonSchema({"type": "string", "maxLength": 2000})
]
