"""Work on a text, kept from stalling the event loop when the text is long."""

from asyncio import to_thread
from collections.abc import Callable, Iterable
from typing import TypeVar

Result = TypeVar("Result")

_DONE_IN_THE_LOOP = 20_000
"""Characters. A hop to a thread costs more than rules do on a text shorter than this."""
_PASSES_OVER_ESCAPES = 20


def weight_of(texts: Iterable[str | None]) -> int:
    """The characters that rules may read. A text with escapes is read again for each level of JSON nested in it."""
    return sum(len(text) * (_PASSES_OVER_ESCAPES if "\\" in text else 1) for text in texts if text)


async def offload_if_long(characters: int, work: Callable[[], Result]) -> Result:
    return await to_thread(work) if characters > _DONE_IN_THE_LOOP else work()
