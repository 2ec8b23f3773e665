"""A run's snapshot: its cast, its terms and its scripts. Only erasure and retention change it."""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Connection, Text, bindparam, insert, select

from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_kit.database.statements import chunks
from runjury_orchestrator.domain.scripts import Script
from runjury_orchestrator.domain.snapshots import Snapshot, Terms
from runjury_orchestrator.tables import casts, scenarios

ROWS_AT_ONCE = 500
_OF_RUN = select(scenarios.c.content).where(scenarios.c.run_id == bindparam("run"))
_AT = _OF_RUN.where(scenarios.c.position == bindparam("at"))


def add(
    connection: Connection, owner: Mapping[str, str], cast: ResolvedAgent, terms: Terms, snapshot: Snapshot
) -> None:
    connection.execute(insert(casts).values(**owner, content=cast, terms=terms))
    as_written = insert(scenarios).values(content=bindparam("document", type_=Text))
    for some in chunks(enumerate(snapshot.documents), ROWS_AT_ONCE):
        rows = [{**owner, "position": at, "document": text, "brief": snapshot.briefs[at]} for at, text in some]
        connection.execute(as_written, rows)


def cast_of(connection: Connection, run_id: str) -> ResolvedAgent:
    cast: ResolvedAgent = connection.execute(select(casts.c.content).where(casts.c.run_id == run_id)).scalar_one()
    return cast


def terms_of(connection: Connection, run_id: str) -> Terms:
    """Runs that an earlier release started have none stored."""
    return connection.scalar(select(casts.c.terms).where(casts.c.run_id == run_id)) or Terms()


def scripts_of(connection: Connection, run_id: str) -> Iterable[Script]:
    """In order. Each is parsed only when it is reached."""
    return connection.scalars(_OF_RUN.order_by(scenarios.c.position), {"run": run_id})


def scripts_at(connection: Connection, run_id: str, positions: Sequence[int]) -> Iterable[Script]:
    query = _OF_RUN.where(scenarios.c.position.in_(positions)).order_by(scenarios.c.position)
    return connection.scalars(query, {"run": run_id})


def script_at(connection: Connection, run_id: str, position: int) -> Script:
    script: Script = connection.execute(_AT, {"run": run_id, "at": position}).scalar_one()
    return script
