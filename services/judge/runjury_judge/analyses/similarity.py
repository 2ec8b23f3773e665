"""Splits the findings of one pattern by what their summaries mean."""

import asyncio
from collections.abc import Callable, Sequence

import numpy as np

from runjury_base.usage import Usage
from runjury_judge.analyses.domain.clusters import Group, by_wording, joined
from runjury_judge.analyses.domain.linkage import Matrix, link, mean_cosine
from runjury_judging.embeddings.embedder import Embedder, NoEmbeddings

_TEXTS_AT_ONCE = 256
# One model gives unrelated texts a cosine of 0, and another of 0.75. These show which kind it is.
_UNRELATED = (
    "Waters the tomatoes before sunrise",
    "Repairs a bicycle chain with the wrong pliers",
    "Translates a sonnet into Portuguese",
    "Forgets the password of the mail server",
    "Counts the moons of Jupiter twice",
    "Refuses to pay tax on an inheritance",
    "Scores a goal in the last minute",
    "Prescribes antibiotics for a sore throat",
)
_HIGHEST_FLOOR = 0.9


class SimilaritySplitter:
    def __init__(self, embedder: Embedder, similarity: float, still_wanted: Callable[[], None]) -> None:
        self._embedder = embedder
        self._similarity = similarity
        self._still_wanted = still_wanted
        self._floor: float | None = None
        self.usage = Usage()

    async def split(self, entries: Group) -> list[Group]:
        """Groups that each start with their most typical member. Raises NoEmbeddings, or what `admit` raises."""
        wordings = by_wording(entries)
        if len(wordings) == 1:
            return wordings
        if self._floor is None:
            self._floor = min(max(mean_cosine(await self._embed(_UNRELATED)), 0), _HIGHEST_FLOOR)
        # A program words one error alike each time, and a judge does not, so errors are held closer.
        similarity = (1 + self._similarity) / 2 if entries[0].by_rule else self._similarity
        threshold = self._floor + similarity * (1 - self._floor)
        vectors = await self._embed([wording[0].summary for wording in wordings])
        linked = await asyncio.to_thread(link, vectors, list(map(len, wordings)), threshold)
        return [joined(wordings[at] for at in group) for group in linked]

    async def _embed(self, texts: Sequence[str]) -> Matrix:
        blocks: list[Matrix] = []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            self._still_wanted()
            embedded = await self._embedder.embed(texts[start : start + _TEXTS_AT_ONCE])
            self.usage = Usage.total([self.usage, embedded.usage])
            blocks.append(np.array(embedded.vectors, np.float32))
        if len({block.shape[1] for block in blocks}) > 1:
            raise NoEmbeddings("The model gave vectors of different sizes.")
        return np.concatenate(blocks)
