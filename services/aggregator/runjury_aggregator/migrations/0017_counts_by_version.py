"""The counts behind a window go by version too, and say how many turns erred.

The hours and days of checks are those of the trends. A minute goes to the highest version that its check had in that
hour, and turns to their agent's highest version. No sum changes.
"""

from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa
from alembic import op

from runjury_kit.database.columns import Moment
from runjury_kit.database.migrations.operations import MOMENT, NAME, create_table, required

revision = "0017"
down_revision = "0016"

_KEPT = timedelta(days=31)
_FIGURES = "passed, failed, undecided, scored, score_sum"


def upgrade() -> None:
    _remake_check_counts()
    _remake_turn_counts()
    _count_errors(op.get_bind())


def _set_aside(table: str) -> None:
    op.execute(f"CREATE TABLE aggregator_old_counts AS SELECT * FROM {table}")
    op.drop_table(table)


def _bucket() -> list[sa.Column[Any]]:
    start = required("start", MOMENT, index=True)
    return [required("agent", NAME), required("width", sa.Integer), start, required("agent_version", sa.Integer)]


def _remake_check_counts() -> None:
    _set_aside("aggregator_check_counts")
    create_table(
        "aggregator_check_counts",
        *_bucket(),
        required("name", NAME),
        *(required(name, sa.BigInteger) for name in ("passed", "failed", "undecided", "scored")),
        required("score_sum", sa.Float),
        sa.PrimaryKeyConstraint("organization", "agent", "width", "start", "name", "agent_version"),
    )
    keys = "organization, agent, width, start, name"
    into = f"INSERT INTO aggregator_check_counts ({keys}, agent_version, {_FIGURES})"
    sums = ", ".join(f"sum({name})" for name in _FIGURES.split(", "))
    op.execute(
        f"{into} SELECT {keys}, agent_version, {sums} FROM aggregator_trends"
        f" WHERE start >= (SELECT min(start) FROM aggregator_old_counts) GROUP BY {keys}, agent_version"
    )
    version = (
        "SELECT agent_version FROM aggregator_trends AS hours WHERE hours.organization = minutes.organization"
        " AND hours.agent = minutes.agent AND hours.width = 60 AND hours.start <= minutes.start"
        " AND hours.name = minutes.name ORDER BY hours.start DESC, agent_version DESC LIMIT 1"
    )
    op.execute(
        f"{into} SELECT {keys}, coalesce(({version}), 1), {_FIGURES} FROM aggregator_old_counts AS minutes"
        " WHERE width = 1"
    )
    op.drop_table("aggregator_old_counts")


def _remake_turn_counts() -> None:
    _set_aside("aggregator_turn_counts")
    create_table(
        "aggregator_turn_counts",
        *_bucket(),
        required("turns", sa.BigInteger),
        required("erred", sa.BigInteger),
        sa.PrimaryKeyConstraint("organization", "width", "start", "agent", "agent_version"),
    )
    highest = "SELECT organization, agent, max(agent_version) AS version FROM aggregator_stored_turns"
    op.execute(
        "INSERT INTO aggregator_turn_counts (organization, agent, width, start, agent_version, turns, erred)"
        " SELECT organization, agent, width, start, coalesce(version, 1), turns, 0 FROM aggregator_old_counts"
        f" LEFT JOIN ({highest} WHERE NOT draft GROUP BY organization, agent) AS highest USING (organization, agent)"
    )
    op.drop_table("aggregator_old_counts")


def _count_errors(connection: sa.Connection) -> None:
    erred = sa.text(
        "SELECT organization, agent, time FROM aggregator_stored_turns WHERE ending = 'erred' AND time >= :since"
        " AND origin IN ('live', 'published') AND NOT draft AND NOT pending"
    )
    since = sa.bindparam("since", datetime.now(UTC) - _KEPT, type_=Moment)
    counts: Counter[tuple[str, str, int, datetime]] = Counter()
    for organization, agent, time in connection.execute(erred.bindparams(since).columns(time=Moment)):
        minute = time.replace(second=0, microsecond=0)
        for width, start in ((1, minute), (60, minute.replace(minute=0)), (1440, minute.replace(hour=0, minute=0))):
            counts[organization, agent, width, start] += 1
    change = sa.text(
        "UPDATE aggregator_turn_counts SET erred = :erred"
        " WHERE organization = :organization AND agent = :agent AND width = :width AND start = :start"
    )
    names = "organization", "agent", "width", "start"
    if rows := [{**dict(zip(names, key, strict=True)), "erred": count} for key, count in counts.items()]:
        connection.execute(change.bindparams(sa.bindparam("start", type_=Moment)), rows)
