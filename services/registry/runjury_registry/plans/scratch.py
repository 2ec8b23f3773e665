"""A copy in memory of what a suite is saved over. A private run is planned there, and holds up nobody's writes."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy
from sqlalchemy import Column, ColumnElement, Connection, NullPool, Table, Text, false, select, true, type_coerce
from sqlalchemy.types import TypeEngine

from runjury_kit.database.columns import Document
from runjury_registry.agents.tables import agent_versions, agents
from runjury_registry.drafts.tables import saved_scenarios
from runjury_registry.evaluations.tables import cases, evaluation_versions, evaluations
from runjury_registry.keys.tables import keys
from runjury_registry.models.tables import models
from runjury_registry.organizations.tables import organizations
from runjury_registry.rollouts.tables import rollouts
from runjury_registry.tables import credentials, schema

Rows = dict[Table, list[dict[str, Any]]]
_ENGINE = sqlalchemy.create_engine("sqlite://", poolclass=NullPool)
"""Each of its connections is a new, empty database."""


def rows_for(
    connection: Connection, organization: str, agent_names: Collection[str], evaluation_names: Collection[str]
) -> Rows:
    """Every version of those agents and the newest of the others, and the newest of those evaluations alone."""
    agent = agents.c
    agent_version = agent_versions.c
    evaluation = evaluations.c
    evaluation_version = evaluation_versions.c
    agent_is_named = agent.identifier.in_(agent_names) | agent.id.in_(agent_names)
    evaluation_is_named = (evaluation.organization == organization) & evaluation.identifier.in_(evaluation_names)
    wanted: dict[Table, ColumnElement[bool]] = {
        organizations: true(),
        keys: true(),
        models: true(),
        credentials: true(),
        saved_scenarios: true(),
        agents: true(),
        # A private run publishes nothing, so no rollout stands in its way.
        rollouts: false(),
        agent_versions: (
            (agent_version.agent_id == agent.id) & ((agent_version.version == agent.version) | agent_is_named)
        ),
        evaluations: evaluation_is_named,
        evaluation_versions: (
            evaluation_is_named
            & (evaluation_version.evaluation_id == evaluation.evaluation_id)
            & (evaluation_version.version == evaluation.version)
        ),
        cases: evaluation_is_named & (cases.c.evaluation_id == evaluation.evaluation_id),
    }
    rows = {}
    for table, condition in wanted.items():
        columns = [type_coerce(column, _unparsed(column)).label(column.name) for column in table.c]
        query = select(*columns).where(table.c.organization == organization, condition)
        rows[table] = [dict(row) for row in connection.execute(query).mappings()]
    return rows


@contextmanager
def holding(rows: Rows) -> Iterator[Connection]:
    """A connection to a new database with these rows, which is gone afterwards. It blocks."""
    with _ENGINE.connect() as connection:
        schema.metadata.create_all(connection, tables=list(rows), checkfirst=False)
        for table, own in rows.items():
            if own:
                columns = [sqlalchemy.column(column.name, _unparsed(column)) for column in table.c]
                connection.execute(sqlalchemy.table(table.name, *columns).insert(), own)
        yield connection


def _unparsed(column: Column[Any]) -> TypeEngine[Any]:
    return Text() if isinstance(column.type, Document) else column.type
