"""What a change made, read from the document that its transaction returns."""

from collections.abc import Iterator

from pydantic import BaseModel

from runjury_contracts.access.audit import ActionResult

# Ids of any other kind stay out of the audit log. A thread's must, since it can be erased.
_KINDS = {
    "AGT": "agent",
    "ANL": "analysis",
    "BKT": "backtest",
    "ERA": "erasure",
    "EVL": "evaluation",
    "KEY": "key",
    "MOD": "model",
    "PER": "person",
    "RUN": "run",
    "SCH": "schedule",
    "TOK": "token",
}


def results_in(document: object) -> list[ActionResult]:
    return [
        ActionResult(
            kind=kind, id=fields["id"], identifier=fields.get("identifier"), version=_number(fields.get("version"))
        )
        for fields in map(vars, _things(document))
        if (kind := _KINDS.get(str(fields.get("id"))[:3])) and fields.get("change") != "unchanged"
    ]


def holds_draft(document: object) -> bool:
    return any(getattr(thing, "draft", None) is True for thing in _things(document))


def _things(document: object) -> Iterator[BaseModel]:
    """The document, and unless it has an id of its own, those that it holds."""
    if isinstance(document, list | tuple):
        for item in document:
            yield from _things(item)
    elif isinstance(document, BaseModel):
        yield document
        if not hasattr(document, "id"):
            yield from _things(list(vars(document).values()))


def _number(version: object) -> int | None:
    return version if isinstance(version, int) else None
