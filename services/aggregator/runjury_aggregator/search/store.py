"""Finds a page of the turns that have some words, whether those are rare or common.

An inverted index gives its turns in no order, so all of them must be read to find the newest. That is quick for a rare
word and slow for a common one. But a common word soon fills a page from the newest turns, so those are tried first.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from sqlalchemy import Connection, Row, and_, select

from runjury_aggregator.search.index import by_index, has_keys
from runjury_aggregator.search.passages import passage_of
from runjury_aggregator.turns.rows import content_of
from runjury_aggregator.turns.selection import TurnSelection
from runjury_aggregator.turns.tables import turns
from runjury_contracts.turns.threads import FoundPassage
from runjury_kit.database.pagination import OrderedQuery, Paging
from runjury_kit.database.planner import plan_for_values

NEAREST_TURNS = 4000
"""How many turns are read in order of time before the index is asked."""
Listing = Callable[[TurnSelection], Sequence[OrderedQuery]]


def narrowed(connection: Connection, selection: TurnSelection, paging: Paging, listing: Listing) -> TurnSelection:
    """The selection with the ids of its page and of one turn more. Each row of the `listing` has a turn's `id`."""
    if not selection.terms:
        return selection
    plan_for_values(connection)
    wider = replace(paging, limit=paging.limit + 1)
    found: list[str] = []
    for ids, more in _candidates(connection, selection, wider):
        found = wider.fetch_merged(connection, listing(replace(selection, ids=ids)), lambda row: row.id).items
        if len(found) == wider.limit or not more:
            break
    return replace(selection, ids=found)


def _candidates(connection: Connection, selection: TurnSelection, paging: Paging) -> Iterator[tuple[list[str], bool]]:
    """Ever longer beginnings of the list of the turns that have the keys, each with whether there may be more."""
    hit = and_(*has_keys(turns, selection.keys)).label("hit")
    in_order = [(query.add_columns(hit), order) for query, order in replace(selection, terms=()).queries(connection)]
    for limit in (4 * paging.limit, NEAREST_TURNS):
        nearest = replace(paging, limit=limit).fetch_merged(connection, in_order, lambda row: row)
        ids = [row.id for row in nearest.items if row.hit]
        for most in (4 * paging.limit, 20 * paging.limit):
            if most < len(ids):
                yield ids[:most], True
        if len(ids) >= paging.limit or nearest.next is None:
            yield ids, nearest.next is not None
    order = [turns.c.time, turns.c.id]
    indexed = select(*order).where(by_index(connection, selection.keys.indexed), *selection.conditions(turns, "id"))
    for power in count(1):
        first = replace(paging, limit=8**power * paging.limit).fetch(connection, indexed, order, lambda row: row.id)
        yield first.items, first.next is not None


def passage_in(row: Row[Any], terms: Sequence[str]) -> FoundPassage | None:
    """`row` has a turn's `content`."""
    content = content_of(row)
    return passage_of(terms, content.get("message"), content.get("answer"))
