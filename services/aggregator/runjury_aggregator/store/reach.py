"""Which rows exist for a caller."""

from collections.abc import Iterator

from sqlalchemy import ColumnElement, Table

from runjury_contracts.access.callers import Caller


def reached(table: Table, caller: Caller) -> Iterator[ColumnElement[bool]]:
    yield table.c.organization == caller.organization
    if caller.agents is not None:
        yield table.c.agent.in_(caller.agents)
    if not caller.sees_drafts:
        yield ~table.c.draft
