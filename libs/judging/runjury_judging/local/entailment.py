"""Entailment decided in this process."""

from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial
from typing import TYPE_CHECKING

from runjury_base.ids import digest
from runjury_judging.local.runner import ModelRunner
from runjury_kit.service import Context

if TYPE_CHECKING:
    from runjury_judging.local.networks import EntailmentModel

_MOST_REMEMBERED = 10_000


class LocalEntailment:
    def __init__(self, model: str) -> None:
        self.name = model
        self._runner = ModelRunner(model, "RUNJURY_ENTAILMENT_MODEL", _load)
        self._recent: dict[str, float] = {}
        """By a hash of the pair, so that no text is kept. An agent often says the same of the same passage."""

    async def probability(self, premise: str, hypothesis: str) -> float:
        """That the premise entails the hypothesis. Raises NoLocalModel."""
        model = await self._runner.network()
        return await self._runner.in_turn(partial(self._remembered, model, premise, hypothesis))

    def _remembered(self, model: "EntailmentModel", premise: str, hypothesis: str) -> float:
        pair = digest(premise, hypothesis)
        if (probability := self._recent.get(pair)) is None:
            if len(self._recent) >= _MOST_REMEMBERED:
                self._recent.clear()
            probability = self._recent[pair] = model.probability(premise, hypothesis)
        return probability


def _load(model: str) -> "EntailmentModel":
    from runjury_judging.local.networks import EntailmentModel

    return EntailmentModel(model)


async def local_entailment_of(context: Context) -> LocalEntailment:
    """The process's one copy of the model."""
    return await context.shared.get(_open, context)


def _open(context: Context) -> AbstractAsyncContextManager[LocalEntailment]:
    return nullcontext(LocalEntailment(context.settings.entailment_model))
