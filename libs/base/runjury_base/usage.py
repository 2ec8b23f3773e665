"""The tokens that calls to a model took, and their price."""

from collections.abc import Iterable
from typing import Self

from runjury_base.documents import Record


class Usage(Record):
    """A figure that the provider did not report, or that has no price, is null rather than zero."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None

    @classmethod
    def total(cls, usages: Iterable[Self]) -> Self:
        sums: dict[str, float] = {}
        for usage in usages:
            for name, figure in vars(usage).items():
                if figure is not None:
                    sums[name] = sums.get(name, 0) + figure
        return cls.model_validate(sums)
