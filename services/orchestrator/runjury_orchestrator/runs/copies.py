"""What private runs need and must not publish: their suites' models, addresses and secrets.

A run's copy is sealed. It stays until the run ends, however long a crash holds that up, and for a set time afterwards.
"""

from datetime import timedelta

from sqlalchemy import ColumnElement, Connection, delete, insert, or_, select, update

from runjury_base.ids import is_private
from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.private import PrivateCopy
from runjury_kit.database.columns import now
from runjury_kit.keyring import Keyring
from runjury_kit.service import Context
from runjury_orchestrator.tables import copies


def add(connection: Connection, context: Context, owner: dict[str, str], caller: Caller, copy: PrivateCopy) -> None:
    # A data folder may never be open for long enough to be swept.
    connection.execute(delete(copies).where(copies.c.expires_at < now()))
    sealed = context.keyring.seal(copy.model_dump_json())
    row = {"started_by": caller.actor, "sealed": sealed, "kept_seconds": context.settings.private_copy_seconds}
    connection.execute(insert(copies).values(**owner, **row))


def start_expiry(connection: Connection, run_id: str) -> None:
    """Starts the copy's time anew: when the run ends, and again whenever the copy is used after that."""
    if (seconds := connection.scalar(select(copies.c.kept_seconds).where(_alive(run_id)))) is not None:
        expiry = now() + timedelta(seconds=seconds)
        connection.execute(update(copies).where(copies.c.run_id == run_id).values(expires_at=expiry))


def _find(connection: Connection, keyring: Keyring, caller: Caller, run_id: str) -> PrivateCopy | None:
    query = select(copies.c.sealed).where(copies.c.organization == caller.organization, _alive(run_id))
    if caller.actor:
        query = query.where(copies.c.started_by == caller.actor)
    sealed = connection.scalar(query)
    return PrivateCopy.model_validate_json(keyring.unseal(sealed)) if sealed else None


async def borrow(context: Context, caller: Caller, run_id: str) -> PrivateCopy | None:
    """The copy, for further work on a run. None once it has expired, and for any caller but the one who started it."""
    if not is_private(run_id):
        return None

    def renew(connection: Connection) -> PrivateCopy | None:
        copy = _find(connection, context.keyring, caller, run_id)
        if copy and connection.scalar(select(copies.c.expires_at).where(copies.c.run_id == run_id)):
            start_expiry(connection, run_id)
        return copy

    return await context.db.write(renew)


async def for_playing(context: Context, organization: str, run_id: str) -> PrivateCopy:
    service = Caller(organization=organization, key="", scopes=[])
    if copy := await context.db.read(lambda connection: _find(connection, context.keyring, service, run_id)):
        return copy
    raise Refused(409, "The private run's models and secrets are no longer kept.")


def _alive(run_id: str) -> ColumnElement[bool]:
    return (copies.c.run_id == run_id) & or_(copies.c.expires_at.is_(None), copies.c.expires_at > now())
