"""Labels and alert histories say which version they are of, so that a new agent does not take over a deleted one's.

A label has the version of its turn, or else of its run. One whose turns are gone has its agent's lowest known one
if it has expired itself, and otherwise the highest.
"""

import sqlalchemy as sa
from alembic import op

from runjury_base.ids import digest

revision = "0018"
down_revision = "0017"

_SEEN = (
    "SELECT DISTINCT organization, agent, agent_version FROM aggregator_stored_turns"
    " UNION SELECT DISTINCT organization, agent, agent_version FROM aggregator_trends"
)
_OF_RUNS = "SELECT organization, run_id, agent_version FROM aggregator_stored_turns WHERE run_id IS NOT NULL"


def upgrade() -> None:
    for table, guess in (("aggregator_judgements", "max"), ("aggregator_past_labels", "min")):
        _add_number(table, "agent_version", 1)
        _set_version(table, guess, _SEEN, "agent")
        _set_version(table, "max", _OF_RUNS, "run_id")
    op.execute(
        "UPDATE aggregator_judgements SET agent_version = turns.agent_version FROM aggregator_stored_turns AS turns"
        " WHERE turns.id = turn_id AND turns.agent_version != aggregator_judgements.agent_version"
    )
    _add_number("aggregator_histories", "first_version", 1)
    _add_number("aggregator_histories", "highest_version", 0)
    _set_versions_of_histories(op.get_bind())


def _add_number(table: str, name: str, default: int) -> None:
    op.add_column(table, sa.Column(name, sa.Integer(), nullable=False, server_default=str(default)))


def _set_version(table: str, pick: str, source: str, key: str) -> None:
    known = f"SELECT organization, {key}, {pick}(agent_version) AS version FROM ({source}) AS seen GROUP BY 1, 2"
    op.execute(
        f"UPDATE {table} SET agent_version = known.version FROM ({known}) AS known"
        f" WHERE known.organization = {table}.organization AND known.{key} = {table}.{key}"
        " AND known.version != agent_version"
    )


def _set_versions_of_histories(connection: sa.Connection) -> None:
    highest = "SELECT organization, agent, name, max(agent_version) FROM aggregator_trends GROUP BY 1, 2, 3"
    if rows := [{"id": digest(*check), "version": version} for *check, version in connection.execute(sa.text(highest))]:
        connection.execute(sa.text("UPDATE aggregator_histories SET highest_version = :version WHERE id = :id"), rows)
