"""Lists that page by cursor, as a rule newest first."""

import base64
from collections.abc import Callable, Sequence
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

OrderedQuery = tuple[Select[Any], list[Column[Any]]]
"""A query, and the columns that order its rows."""


@dataclass(frozen=True)
class Paging:
    cursor: str | None = None
    limit: int = 50
    oldest_first: bool = False

    def fetch(
        self, connection: Connection, query: Select[Any], order: list[Column[Any]], view: Callable[[Row[Any]], Item]
    ) -> Page[Item]:
        """One page of the query. `order` must be unique among the rows, and the query must select its columns."""
        return self.fetch_merged(connection, [(query, order)], view)

    def fetch_merged(
        self, connection: Connection, queries: Sequence[OrderedQuery], view: Callable[[Row[Any]], Item]
    ) -> Page[Item]:
        """One page of several queries that share no row. Their orders have the same types, and text sorts by bytes."""
        found = [(row, order) for query, order in queries for row in self._rows(connection, query, order)]
        if len(queries) > 1:
            found.sort(key=lambda one: _place(*one), reverse=not self.oldest_first)
        following = None
        if len(found) > self.limit:
            last, order = found[self.limit - 1]
            position = _positions(tuple(order)).dump_json(_place(last, order))
            following = base64.urlsafe_b64encode(position).decode().rstrip("=")
        return Page(items=[view(row) for row, _ in found[: self.limit]], next=following)

    def _rows(self, connection: Connection, query: Select[Any], order: list[Column[Any]]) -> Sequence[Row[Any]]:
        """Those of the page, and one more if there is one."""
        if self.cursor:
            last = zip(_decode(self.cursor, _positions(tuple(order))), order, strict=True)
            place = tuple_(*order)
            reached = tuple_(*(literal(value, column.type) for value, column in last))
            query = query.where(place > reached if self.oldest_first else place < reached)
        directed = (column.asc() if self.oldest_first else column.desc() for column in order)
        return connection.execute(query.order_by(*directed).limit(self.limit + 1)).all()


def _place(row: Row[Any], order: list[Column[Any]]) -> tuple[Any, ...]:
    return tuple(row._mapping[column] for column in order)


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
        raise invalid_field("cursor", "is mistyped, or is of another list. Start at the first page") from None
    return [clean_text(value) if isinstance(value, str) else value for value in values]
