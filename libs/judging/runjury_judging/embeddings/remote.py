"""Embeddings from an OpenAI-compatible `/embeddings` route."""

import math
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError

from runjury_base.usage import Usage
from runjury_contracts.agents.models import Connection, PinnedModel
from runjury_judging.embeddings.embedder import Embeddings, NoEmbeddings, Vector, pooled
from runjury_models.addressing import route_of
from runjury_models.chat.memory import model_key
from runjury_models.failures import BrokenReply
from runjury_models.http.reply import HttpReply
from runjury_models.outbound import Admit, CallFailed, Outbound

BATCH = 32
"""The most inputs that Text Embeddings Inference takes by default. Hosted providers take more."""

_THROUGH_LAST_SPACE = re.compile(r".*\s", re.DOTALL)
_BYTES_THAT_ALWAYS_FIT = 256
_OTHER_ENDING = " zebra 47 quartz"
_NO_VECTORS = "the reply has no `data` whose items each have a list of numbers as `embedding`"


class _Item(BaseModel):
    model_config = ConfigDict(strict=True)
    embedding: list[float]
    index: int | None = None


class _EmbeddingUsage(BaseModel):
    prompt_tokens: NonNegativeInt | None = None


class _Body(BaseModel):
    data: list[_Item]
    usage: _EmbeddingUsage | None = None


@dataclass
class RemoteEmbedder:
    outbound: Outbound
    model: PinnedModel
    connection: Connection
    admit: Admit
    piece_characters: int

    def __post_init__(self) -> None:
        self.name = self.model.name

    async def embed(self, texts: Sequence[str]) -> Embeddings:
        """Also raises whatever `admit` raises."""
        cut, usages = await self._cut_to_fit(texts)
        distinct = list(dict.fromkeys(piece for text in cut for piece in text))
        vectors: dict[str, Vector] = {}
        for start in range(0, len(distinct), BATCH):
            batch = distinct[start : start + BATCH]
            embedded = await self._ask(batch)
            vectors.update(zip(batch, embedded.vectors, strict=True))
            usages.append(embedded.usage)
        if len({len(vector) for vector in vectors.values()}) > 1:
            raise NoEmbeddings("The model gave vectors of different sizes.")
        whole = [pooled((vectors[piece], len(piece)) for piece in text) for text in cut]
        return Embeddings(whole, Usage.total(usages))

    async def _cut_to_fit(self, texts: Sequence[str]) -> tuple[list[list[str]], list[Usage]]:
        """Each text's pieces, halved until the model reads the longest to its end, and what it cost to find out.

        Some servers drop what is past their window without a word. Then another ending gives the same vector.
        """
        key = model_key(self.connection, self.model.name, "the longest piece that it was seen to read to its end")
        most = self.piece_characters
        usages: list[Usage] = []
        while True:
            cut = [list(pieces(text, most)) for text in texts]
            longest = max((piece for text in cut for piece in text), key=_size, default="")
            if _size(longest) <= self.outbound.memory.get(key, _BYTES_THAT_ALWAYS_FIT):
                return cut, usages
            probed = await self._ask([longest, longest[: -len(_OTHER_ENDING)] + _OTHER_ENDING])
            usages.append(probed.usage)
            if not _are_the_same(*probed.vectors):
                self.outbound.memory.keep(key, _size(longest))
                return cut, usages
            most = (len(longest) + 1) // 2

    async def _ask(self, batch: list[str]) -> Embeddings:
        url = route_of(self.connection, "embeddings")
        body = {**self.model.parameters, "model": self.model.name, "input": batch}
        try:
            embedded, _ = await self.outbound.post(
                self.connection, url, body, partial(self._read, len(batch)), admit=self.admit, repeatable=True
            )
        except CallFailed as failure:
            raise NoEmbeddings(str(failure), outage=failure.outage) from None
        return embedded

    async def _read(self, count: int, reply: HttpReply) -> Embeddings:
        try:
            body = _Body.model_validate_json(await reply.text())
        except ValidationError:
            raise BrokenReply(_NO_VECTORS) from None
        # Some servers leave out the index, or the index when it is 0.
        placed = {at if item.index is None else item.index: item.embedding for at, item in enumerate(body.data)}
        if len(body.data) != count or placed.keys() != set(range(count)):
            raise BrokenReply("the reply does not have one embedding for each input")
        tokens = body.usage.prompt_tokens if body.usage else None
        price = self.connection.input_price
        cost = None if tokens is None or price is None else tokens * price / 1_000_000
        return Embeddings([array("f", placed[at]) for at in range(count)], Usage(input_tokens=tokens, cost=cost))


def _size(piece: str) -> int:
    """Across scripts, bytes follow tokens more closely than characters do."""
    return len(piece.encode())


def _are_the_same(one: Vector, other: Vector) -> bool:
    """But for the rounding that differs from one input of a batch to the next."""
    return len(one) == len(other) and math.dist(one, other) <= 0.002 * math.hypot(*one)


def pieces(text: str, most: int) -> Iterator[str]:
    """Of about equal length and at most `most` characters, cut at white space where there is any. None is blank."""
    start = 0
    while start < len(text):
        left = len(text) - start
        end = start + math.ceil(left / math.ceil(left / most))
        if end < len(text) and (words := _THROUGH_LAST_SPACE.match(text, (start + end) // 2, end)):
            end = words.end()
        if not text[start:end].isspace():
            yield text[start:end]
        start = end
