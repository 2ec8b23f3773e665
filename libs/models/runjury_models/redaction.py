"""Blotting the headers that we sent out of what the other side says."""

import json
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

_BLOT = "[redacted]"
_SHORTEST_UNMISTAKABLE_SECRET = 6


def redact_start(text: str, secrets: Iterable[str], characters: int) -> str:
    """The first `characters` of the result are those that redacting the whole text would give."""
    spellings = _spellings(secrets)
    # A header such as `X-Version: 1` must not blot out a digit of every number.
    patterns = [
        re.escape(one) if len(one) >= _SHORTEST_UNMISTAKABLE_SECRET else rf"(?<!\w){re.escape(one)}(?!\w)"
        for one in spellings
    ]
    start = text[: characters * (1 + max(map(len, spellings), default=1))]
    return re.sub("|".join(patterns), _BLOT, start) if patterns else start


def redact_data(value: Any, secrets: Iterable[str]) -> Any:
    """For JSON that is acted on, where a short header's value is far likelier to be data than an echo."""
    spellings = [spelling for spelling in _spellings(secrets) if len(spelling) >= _SHORTEST_UNMISTAKABLE_SECRET]
    pattern = re.compile("|".join(map(re.escape, spellings)))

    def visit(item: Any) -> Any:
        if isinstance(item, list):
            return [visit(member) for member in item]
        if isinstance(item, dict):
            return {visit(key): visit(member) for key, member in item.items()}
        if isinstance(item, str):
            return pattern.sub(_BLOT, item)
        return _BLOT if str(item) in spellings else item

    return visit(value) if spellings else value


def _spellings(header_values: Iterable[str]) -> list[str]:
    """Each value, and the token after a scheme such as `Bearer`, also as JSON or a URL echoes them. Longest first."""
    found: set[str] = set()
    for value in header_values:
        for secret in filter(None, (value, value.partition(" ")[2].strip())):
            escaped = json.dumps(secret)[1:-1]
            found |= {secret, escaped, escaped.replace("/", r"\/"), quote(secret, safe="", errors="replace")}
            found.add(json.dumps(secret, ensure_ascii=False)[1:-1])
    return sorted(found, key=len, reverse=True)
