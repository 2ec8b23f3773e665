"""Puts an entry into words, with the names that its ids have now where the entry itself gives none."""

from sqlalchemy import select, update

from runjury_contracts.access.audit import Action
from runjury_registry.agents.tables import agents
from runjury_registry.audit import wording
from runjury_registry.audit.tables import audit_entries
from runjury_registry.evaluations.tables import evaluations
from runjury_registry.keys.tables import keys
from runjury_registry.models.tables import models
from runjury_registry.people.tables import people
from runjury_registry.tenant import Tenant

BATCH = 500
_NAMED_BY = {
    "AGT": agents.c.identifier,
    "EVL": evaluations.c.identifier,
    "KEY": keys.c.name,
    "MOD": models.c.identifier,
    "PER": people.c.email,
}


def describe(tenant: Tenant, action: Action) -> dict[str, str]:
    """The columns `summary` and `words`."""
    mentioned = [*action.target.values(), *(result.id for result in action.results if not result.identifier)]
    mentioned += [value for change in action.changes for value in (change.before, change.after) if value]
    ids = [one for one in dict.fromkeys(mentioned) if wording.PERMANENT_ID.fullmatch(one)]
    names = {one: name for one in ids if (name := action.names.get(one) or _name_of(tenant, one))}
    summary = wording.summary(action, names)
    # The summary names only the first few of many results.
    results = [name for result in action.results for name in (result.id, result.identifier) if name]
    further = dict.fromkeys([action.actor, action.action, *ids, *action.names, *results])
    words = " ".join([action.actor_name, summary, *further])
    return {"summary": summary, "words": words.casefold()}


def describe_older(tenant: Tenant) -> None:
    """Fills in a batch of the entries that have no words yet."""
    entry = audit_entries.c
    query = select(entry.id, entry.content).where(tenant.owns(audit_entries), entry.words.is_(None)).limit(BATCH)
    for row in tenant.connection.execute(query).all():
        tenant.connection.execute(update(audit_entries).filter_by(id=row.id).values(describe(tenant, row.content)))


def has_older(tenant: Tenant) -> bool:
    return tenant.scalar(audit_entries.c.id, audit_entries.c.words.is_(None)) is not None


def _name_of(tenant: Tenant, permanent_id: str) -> str | None:
    if (column := _NAMED_BY.get(permanent_id[:3])) is None:
        return None
    [key] = column.table.primary_key
    name: str | None = tenant.scalar(column, key == permanent_id)
    return name
