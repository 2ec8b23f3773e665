"""Embeddings computed in this process."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial
from typing import TYPE_CHECKING

from runjury_judging.embeddings.embedder import Embeddings, NoEmbeddings, Vector, pooled
from runjury_judging.local.runner import ModelRunner, NoLocalModel
from runjury_kit.service import Context

if TYPE_CHECKING:
    from runjury_judging.local.networks import SentenceModel, Window

TEXTS_AT_ONCE = 64
WINDOWS_AT_ONCE = 16


class LocalEmbedder:
    def __init__(self, model: str) -> None:
        self.name = model
        self._runner = ModelRunner(model, "RUNJURY_EMBEDDING_MODEL", _load)

    async def embed(self, texts: Sequence[str]) -> Embeddings:
        try:
            model = await self._runner.network()
        except NoLocalModel as failure:
            advice = "Or name a model that has an /embeddings route."
            raise NoEmbeddings(f"{failure} {advice}", outage=failure.outage) from None
        vectors: list[Vector] = []
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            vectors += await self._embed_some(model, texts[start : start + TEXTS_AT_ONCE])
        return Embeddings(vectors)

    async def _embed_some(self, model: "SentenceModel", texts: Sequence[str]) -> list[Vector]:
        in_turn = self._runner.in_turn
        cut = await in_turn(lambda: model.windows(texts))
        waiting = sorted(dict.fromkeys(window for text in cut for window in text), key=len)
        vectors: dict[Window, Vector] = {}
        for start in range(0, len(waiting), WINDOWS_AT_ONCE):
            batch = waiting[start : start + WINDOWS_AT_ONCE]
            vectors.update(zip(batch, await in_turn(partial(model.vectors, batch)), strict=True))
        return await in_turn(lambda: [pooled((vectors[window], len(window)) for window in text) for text in cut])


def _load(model: str) -> "SentenceModel":
    from runjury_judging.local.networks import SentenceModel

    return SentenceModel(model)


async def local_embedder_of(context: Context) -> LocalEmbedder:
    """The process's one copy of the model."""
    return await context.shared.get(_open, context)


def _open(context: Context) -> AbstractAsyncContextManager[LocalEmbedder]:
    return nullcontext(LocalEmbedder(context.settings.embedding_model))
