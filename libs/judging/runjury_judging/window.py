"""Telling from its token count that a server has cut a prompt to fit its window, as Ollama does without an error."""

import re

from runjury_models.chat.completion import Completion

SMALLEST_WINDOW = 250
"""No judge has a smaller one. A count below it is a placeholder, or leaves out a cache."""
SURELY_CUT = 0.5
PERHAPS_CUT = 0.75
"""Both in tokens a word."""

# Tokenizers do not join words. In scripts without spaces, no common token has twelve characters.
_WORD = re.compile(r"[A-Za-z][A-Za-z'\u00c0-\u024f\u1e00-\u1eff]{0,31}|[^\x00-\x7f\s]{1,12}|[0-9]+")
_REPEATS = re.compile(r"(.)\1{2,}+")
_USUAL_BYTES_A_TOKEN = 5
_CACHED_APART = ("cache_read_input_tokens", "cache_creation_input_tokens")


def tokens_read(completion: Completion) -> int:
    """With those that came from a cache, which some servers count apart. 0 if the server does not say."""
    counted = completion.usage.input_tokens
    if counted is None:
        return 0
    usage = completion.wire.usage or {}
    details = usage.get("prompt_tokens_details")
    cached = _count(details.get("cached_tokens")) if isinstance(details, dict) else 0
    apart = sum(_count(usage.get(name)) for name in _CACHED_APART)
    return counted + max(apart, cached if cached > counted else 0)


def is_doubtful(tokens: int, prompt: str) -> bool:
    """Whether these are fewer tokens than such a prompt usually has."""
    return tokens >= SMALLEST_WINDOW and len(prompt.encode()) > _USUAL_BYTES_A_TOKEN * tokens


def tokens_a_word(tokens: int, prompt: str) -> float:
    """For a prompt that was read whole, this is about 1 or more."""
    _, words = _WORD.subn("", _REPEATS.sub(r"\1", prompt))
    return tokens / max(words, 1)


def fills_a_window(tokens: int) -> bool:
    """Whether it is a count that a cut would leave: a power of two, give or take the tokens that a server keeps."""
    window = 1 << ((tokens + 1).bit_length() - 1)
    return window >= 512 and tokens <= window + 3


def _count(tokens: object) -> int:
    return tokens if isinstance(tokens, int) and tokens > 0 else 0
