"""Throttles guesses at a password. The count is in the database, so it holds across replicas and restarts."""

import math
from datetime import datetime, timedelta

from runjury_base.problems import Refused
from runjury_kit.database.statements import lock
from runjury_registry.people.tables import guesses
from runjury_registry.tenant import Tenant

MOST_TRIES = 10
WINDOW = timedelta(minutes=15)


def count(tenant: Tenant, email: str, now: datetime) -> None:
    """Count a guess. Call it before the password is checked, so that simultaneous guesses count too.

    An address that nobody has is counted like any other. Raises Refused, with a 429.
    """
    account = _account(tenant, email)
    lock(tenant.connection, "guesses", account)
    row = tenant.row(guesses, guesses.c.account == account, guesses.c.since > now - WINDOW)
    tries = row.tries if row else 0
    since = row.since if row else now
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
    tenant.delete(guesses, guesses.c.account == account)


def _account(tenant: Tenant, email: str) -> str:
    # Hashed, because people type their password into the address field.
    return tenant.keyring.mac("guesses", f"{tenant.organization} {email}".encode()).hex()
