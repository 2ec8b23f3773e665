"""The JSON report: the whole of each run and comparison as the API gives it, written and read back."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import to_json as serialize

from runjury_base.documents import Record
from runjury_base.field_errors import explain
from runjury_contracts.runs.runs import Report
from runjury_contracts.runs.statistics import Comparison
from runjury_kit.settings import SetupError
from runjury_statistics.leaderboard import leaderboards


def to_json(reports: Sequence[Report], comparisons: Sequence[Comparison] = ()) -> str:
    return b"".join(json_pieces(reports, comparisons)).decode()


def json_pieces(
    reports: Sequence[Report], comparisons: Sequence[Comparison], analyses: Sequence[Record] = ()
) -> Iterator[bytes]:
    """A scenario or a change at a time, so that writing a large report takes no memory to speak of."""
    beside = {name: list(some) for name, some in (("comparisons", comparisons), ("analyses", analyses)) if some}
    opening = {"leaderboards": boards} if (boards := leaderboards(reports)) else {}
    yield from _pieces({**opening, "runs": list(reports), **beside}, b"\n")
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


class _ReportFile(Record):
    runs: list[Report]


def read_reports(path: str | os.PathLike[str]) -> list[Report]:
    """The runs of a JSON report, or the one of a saved reply of `GET /v1/runs/{id}/report`. Raises SetupError."""
    name = os.fspath(path)
    try:
        reports = _parse(Path(name).read_bytes())
    except OSError as error:
        raise SetupError(f"{name} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        raise SetupError(f"{name} is not {error.encoding.upper()} text. Save it as UTF-8.") from None
    except ValidationError as error:
        raise SetupError(f"{name} is not a report as --json writes it: {_cause(error)}.") from None
    if not reports:
        raise SetupError(f"{name} holds no run.")
    return reports


def _parse(data: bytes) -> list[Report]:
    if (encoding := json.detect_encoding(data)) != "utf-8":
        data = data.decode(encoding).encode()
    try:
        return _ReportFile.model_validate_json(data).runs
    except ValidationError as error:
        if _cause(error) != "runs: is required" or b'"scenarios"' not in data:
            raise
    return [Report.model_validate_json(data)]


def _cause(error: ValidationError) -> str:
    return str(explain(error.errors(include_input=False)[0], _ReportFile))
