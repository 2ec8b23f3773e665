"""The whole of each report and comparison, as the API gives it."""

from collections.abc import Iterator, Sequence

from pydantic_core import to_json as serialize

from runjury_base.documents import Record
from runjury_contracts.runs.runs import Report
from runjury_contracts.runs.statistics import Comparison


def to_json(reports: Sequence[Report], comparisons: Sequence[Comparison] = ()) -> str:
    return b"".join(json_pieces(reports, comparisons)).decode()


def json_pieces(
    reports: Sequence[Report], comparisons: Sequence[Comparison], analyses: Sequence[Record] = ()
) -> Iterator[bytes]:
    """A scenario or a change at a time, so that writing a large report takes no memory to speak of."""
    beside = {name: list(some) for name, some in (("comparisons", comparisons), ("analyses", analyses)) if some}
    yield from _pieces({"runs": list(reports), **beside}, b"\n")
    yield b"\n"


def _pieces(value: object, newline: bytes) -> Iterator[bytes]:
    if isinstance(value, Report | Comparison):
        value = dict(value)
    if not value or not isinstance(value, dict | list):
        yield serialize(value, indent=2).replace(b"\n", newline)
        return
    opening, closing = (b"{", b"}") if isinstance(value, dict) else (b"[", b"]")
    for at, member in enumerate(value):
        yield (b"," if at else opening) + newline + b"  "
        if isinstance(value, dict):
            yield serialize(member) + b": "
        yield from _pieces(value[member] if isinstance(value, dict) else member, newline + b"  ")
    yield newline + closing
