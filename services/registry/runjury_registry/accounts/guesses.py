"""Throttles guesses at a password. The count is in the database, so it holds across replicas and restarts."""

import math
from datetime import datetime, timedelta

from sqlalchemy import delete, select

from runjury_base.problems import Refused
from runjury_kit.database.statements import lock
from runjury_registry.tables.accounts import guesses
from runjury_registry.tenant import Tenant

MOST_TRIES = 10
WINDOW = timedelta(minutes=15)


def count(tenant: Tenant, email: str, now: datetime) -> None:
    """Call it before the password is looked at, so that guesses sent all at once are counted too.

    An address that nobody has is counted like any other. Raises Refused, with a 429.
    """
    account = _account(tenant, email)
    lock(tenant.connection, "guesses", account)
    current = select(guesses).where(guesses.c.account == account, guesses.c.since > now - WINDOW)
    row = tenant.connection.execute(current).first()
    tries, since = (row.tries, row.since) if row else (0, now)
    if tries >= MOST_TRIES:
        seconds = math.ceil((since + WINDOW - now).total_seconds())
        raise Refused(
            429, f"Too many wrong passwords. Try again in {math.ceil(seconds / 60)} min.", retry_after=seconds
        )
    forget(tenant, email)
    tenant.insert(guesses, account=account, tries=tries + 1, since=since)


def forget(tenant: Tenant, email: str) -> None:
    account = _account(tenant, email)
    lock(tenant.connection, "guesses", account)
    tenant.connection.execute(delete(guesses).where(guesses.c.account == account))


def _account(tenant: Tenant, email: str) -> str:
    # People type their password into the address field.
    return tenant.keyring.mac("guesses", f"{tenant.organization} {email}".encode()).hex()
