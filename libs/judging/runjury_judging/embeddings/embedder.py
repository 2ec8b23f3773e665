"""What every source of embeddings offers, and the arithmetic on its vectors."""

import math
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import mul
from typing import Protocol

from runjury_base.usage import Usage

Vector = Sequence[float]


class NoEmbeddings(Exception):
    """The message says why, and is safe to show to users."""

    def __init__(self, reason: str, *, outage: bool = False) -> None:
        super().__init__(reason)
        self.outage = outage


@dataclass(frozen=True)
class Embeddings:
    vectors: list[Vector]
    """One for each text, in order, of length 1."""
    usage: Usage = field(default_factory=Usage)


class Embedder(Protocol):
    name: str
    """Vectors can be compared only if they come from the same model."""

    async def embed(self, texts: Sequence[str]) -> Embeddings:
        """Any number of texts that are not blank, each read whole however long it is. Raises NoEmbeddings."""


def cosine(one: Vector, other: Vector) -> float:
    return math.fsum(map(mul, one, other)) / (math.hypot(*one) * math.hypot(*other))


def pooled(pieces: Iterable[tuple[Vector, int]]) -> Vector:
    """A text's vector, from the vector and the size of each of its pieces."""
    scaled = (_scaled(vector, size) for vector, size in pieces)
    return _scaled([sum(column) for column in zip(*scaled, strict=True)], 1)


def _scaled(vector: Vector, length: float) -> Vector:
    norm = math.hypot(*vector)
    if not 0 < norm < math.inf:
        raise NoEmbeddings("The model gave a vector that is zero or not finite.")
    return array("f", (number / norm * length for number in vector))
