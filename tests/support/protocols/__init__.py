"""Callers and providers of the three protocols. Tests write and read the chat form, and none of Runjury's codecs."""

from base64 import b64decode, b64encode
from itertools import product

PROTOCOLS = ("chat", "responses", "anthropic")
NEW_PAIRS = [pair for pair in product(PROTOCOLS, repeat=2) if pair != ("chat", "chat")]
"""A caller's protocol and its model's, but for the pair that all other tests use."""


def sealed(reasoning):
    """What a stand-in gives as a signature, or as encrypted reasoning."""
    return b64encode(reasoning.encode()[::-1]).decode()


def opened(signature):
    return b64decode(signature)[::-1].decode()
