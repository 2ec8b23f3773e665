"""The whole of each report, as the API gives it."""

from collections.abc import Sequence

from pydantic_core import to_json as serialize

from runjury_contracts.runs import Report


def to_json(reports: Sequence[Report]) -> str:
    return serialize({"runs": list(reports)}, indent=2).decode() + "\n"
