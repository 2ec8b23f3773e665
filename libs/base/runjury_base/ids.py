"""Permanent ids. Each starts with capitals, so none can be mistaken for an identifier."""

import hashlib
import json
import secrets
import time

Prefix = str
"""Three capitals that say what kind of thing has the id, such as `RUN`."""


def new_id(prefix: Prefix) -> str:
    """Ids sort by the microsecond of their making, which lets a list page by id."""
    return f"{prefix}-{time.time_ns() // 1000:014x}{secrets.token_hex(8)}"


def derived_id(prefix: Prefix, *parts: str | int) -> str:
    """The same parts always give the same id, which makes a repeated effect a no-op."""
    return f"{prefix}-{digest(*parts)[:32]}"


def digest(*parts: str | int) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


_PRIVATE = "00"
PRIVATE_RUN_ID_LENGTH = len(new_id("RUN") + _PRIVATE)


def new_run_id(*, private: bool) -> str:
    """A private run's id is longer. So whoever has only the id knows where to look for its addresses and secrets."""
    return new_id("RUN") + (_PRIVATE if private else "")


def is_private(run_id: str | None) -> bool:
    return run_id is not None and len(run_id) == PRIVATE_RUN_ID_LENGTH
