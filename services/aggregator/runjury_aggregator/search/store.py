"""Finds a page of the turns that have some words, whether those are rare or common.

An inverted index gives its turns in no order, so all of them must be read to find the newest. That is quick for a rare
word and slow for a common one. But a common word soon fills a page from the newest turns, so those are tried first.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from typing import Any

from sqlalchemy import Column, Connection, Row, and_, literal, select

from runjury_aggregator.search.index import by_index, has_keys, has_unknown_keys
from runjury_aggregator.search.passages import passage_of
from runjury_aggregator.turns.rows import content_of
from runjury_aggregator.turns.selection import TurnSelection
from runjury_aggregator.turns.tables import turns
from runjury_contracts.turns.threads import FoundPassage
from runjury_kit.database.columns import Moment
from runjury_kit.database.pagination import OrderedQuery, Paging
from runjury_kit.database.planner import plan_for_values

NEAREST_TURNS = 4000
"""How many turns are read in order of time before the index is asked."""
SAMPLED_PERCENT = 0.2
MANY_IN_A_SAMPLE = 250
"""They stand for 125,000 turns. Fewer are read sooner than the index of time is."""
_ORDER: list[Column[Any]] = [turns.c.time, turns.c.id]
_EARLIEST = datetime(1, 1, 2, tzinfo=UTC)
_LATEST = datetime(9999, 12, 31, tzinfo=UTC)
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
    indexed = select(*_ORDER).where(by_index(connection, selection.keys.indexed), *selection.conditions(turns, "id"))
    if connection.dialect.name == "postgresql" and selection.keys.indexed:
        yield from _up_to_a_sampled_turn(connection, selection, paging)
    for power in count(1):
        first = replace(paging, limit=8**power * paging.limit).fetch(connection, indexed, _ORDER, lambda row: row.id)
        yield first.items, first.next is not None


def _up_to_a_sampled_turn(
    connection: Connection, selection: TurnSelection, paging: Paging
) -> Iterator[tuple[list[str], bool]]:
    """For words that very many turns have, all far down the list. Nothing, if a sample shows that few have them.

    The sample gives a time by which a page is likely full. The indexes of words and of time find the turns up to it.
    """
    sample = turns.tablesample(SAMPLED_PERCENT)
    order: list[Any] = [sample.c.time, sample.c.id]
    among = select(*order).where(*selection.conditions(sample, "id"))
    sampled = replace(paging, limit=MANY_IN_A_SAMPLE).fetch(connection, among, order, lambda row: row.time)
    if sampled.next is None:
        return
    reached = sampled.items[MANY_IN_A_SAMPLE // 50]
    ends = (_EARLIEST, reached) if paging.oldest_first else (reached, _LATEST)
    # Not knowing the values, the planner takes both conditions for narrow, and so joins the indexes' bitmaps.
    first, last = (select(literal(end, Moment)).scalar_subquery() for end in ends)
    within = select(*_ORDER).where(
        has_unknown_keys(selection.keys.indexed),
        turns.c.organization == selection.organization,
        turns.c.time.between(first, last),
    )
    both = within.cte().prefix_with("MATERIALIZED")
    query = select(*_ORDER).where(turns.c.id.in_(select(both.c.id)), *selection.conditions(turns, "id"))
    yield replace(paging, limit=8 * paging.limit).fetch(connection, query, _ORDER, lambda row: row.id).items, True


def passage_in(row: Row[Any], terms: Sequence[str]) -> FoundPassage | None:
    """`row` has a turn's `content`."""
    content = content_of(row)
    return passage_of(terms, content.get("message"), content.get("answer"))
