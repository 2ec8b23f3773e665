"""A turn as a row. Its `content` is compressed JSON, less the fields that columns hold or that are at their default."""

from hashlib import blake2b
from typing import Any

from pydantic_core import from_json
from sqlalchemy import Row

from runjury_contracts.events.recorded import TurnRecorded
from runjury_contracts.turns.turns import Turn
from runjury_kit.database.compression import compress, decompress
from runjury_kit.database.schema import indexable, thread_hash

_AS_COLUMNS = ("id", "time", "origin", "agent", "agent_version", "key", "thread", "draft", "pending", "blocked_at")
_LEFT_OUT = {*_AS_COLUMNS, "user"}


def ending_of(turn: Turn) -> str | None:
    if turn.blocked_at:
        return "blocked"
    return "erred" if turn.error else None


def row_of(event: TurnRecorded) -> dict[str, Any]:
    """All but the columns of its bill and of the rules that it passed."""
    turn = event.data.turn
    place = event.data.place
    user = turn.user and indexable(turn.user)
    left_out = _LEFT_OUT
    # The columns have only the digest of a long user's id, and no time zone.
    if user != turn.user or turn.time.utcoffset():
        left_out = left_out - {"user", "time"}
    content = Turn.__pydantic_serializer__.to_json(turn, exclude=left_out, exclude_defaults=True)
    trace = trace_of(turn)
    return {
        **{name: getattr(turn, name) for name in _AS_COLUMNS},
        "organization": event.organization,
        "happened_at": event.happened,
        "run_id": place and place.run,
        "evaluation_id": place and place.evaluation,
        "thread_hash": thread_hash(turn.thread),
        "user_id": user,
        "release": turn.release,
        "rollout": turn.rollout,
        "ending": ending_of(turn),
        "size": len(content),
        "content": compress(content),
        "trace_hash": trace and trace_hash(trace),
    }


def trace_of(turn: Turn) -> str | None:
    """The id of the publisher's trace."""
    return turn.span and turn.span.split("-")[1]


def trace_hash(trace_id: str) -> int:
    """Stands for a trace's id in an index, in eight bytes."""
    return int.from_bytes(blake2b(trace_id.encode(), digest_size=8).digest(), signed=True)


def content_of(row: Row[Any]) -> dict[str, Any]:
    fields: dict[str, Any] = from_json(decompress(row.content))
    return fields


def turn_of(row: Row[Any]) -> Turn:
    """`row` has all the columns of `turns`."""
    columns = {name: getattr(row, name) for name in _AS_COLUMNS}
    return Turn.model_validate({**columns, "user": row.user_id, **content_of(row)}, extra="ignore")
