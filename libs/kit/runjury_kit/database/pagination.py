"""Lists that page by cursor, as a rule newest first."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from types import GenericAlias
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Column, Connection, Row, Select, literal, tuple_

from runjury_base.documents import Item, Page
from runjury_base.problems import invalid_field
from runjury_base.text import clean_text


@dataclass(frozen=True)
class Paging:
    cursor: str | None = None
    limit: int = 50
    oldest_first: bool = False

    def fetch(
        self, connection: Connection, query: Select[Any], order: list[Column[Any]], view: Callable[[Row[Any]], Item]
    ) -> Page[Item]:
        """One page of the query. `order` must be unique among the rows, and the query must select its columns."""
        position = _positions(tuple(order))
        if self.cursor:
            last = zip(_decode(self.cursor, position), order, strict=True)
            place = tuple_(*order)
            reached = tuple_(*(literal(value, column.type) for value, column in last))
            query = query.where(place > reached if self.oldest_first else place < reached)
        directed = (column.asc() if self.oldest_first else column.desc() for column in order)
        rows = connection.execute(query.order_by(*directed).limit(self.limit + 1)).all()
        following = None
        if len(rows) > self.limit:
            values = tuple(rows[-2]._mapping[column] for column in order)
            following = base64.urlsafe_b64encode(position.dump_json(values)).decode().rstrip("=")
        return Page(items=[view(row) for row in rows[: self.limit]], next=following)


@cache
def _positions(order: tuple[Column[Any], ...]) -> TypeAdapter[Any]:
    shape: Any = GenericAlias(tuple, tuple(column.type.python_type for column in order))
    return TypeAdapter(shape)


def _decode(cursor: str, position: TypeAdapter[Any]) -> list[Any]:
    try:
        values = position.validate_json(base64.urlsafe_b64decode(cursor + "=="))
        if any(isinstance(value, int) and abs(value) >= 2**31 for value in values):
            raise ValueError
        values = [value.astimezone(UTC) if isinstance(value, datetime) else value for value in values]
    except (ValueError, OverflowError):
        raise invalid_field("cursor", "is not a `next` value of this list") from None
    return [clean_text(value) if isinstance(value, str) else value for value in values]
