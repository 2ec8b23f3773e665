"""Puts an entry into words, with the names that its ids have now where the entry itself gives none."""

from collections.abc import Callable
from functools import cache, partial

from sqlalchemy import bindparam, select, update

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
    return _described(action, partial(_name_of, tenant))


def _described(action: Action, name_of: Callable[[str], str | None]) -> dict[str, str]:
    mentioned = [*action.target.values(), *(result.id for result in action.results if not result.identifier)]
    mentioned += [value for change in action.changes for value in (change.before, change.after) if value]
    ids = [one for one in dict.fromkeys(mentioned) if wording.PERMANENT_ID.fullmatch(one)]
    names = {one: name for one in ids if (name := action.names.get(one) or name_of(one))}
    summary = wording.summary(action, names)
    # The summary names only the first few of many results.
    results = [name for result in action.results for name in (result.id, result.identifier) if name]
    further = dict.fromkeys([action.actor, action.action, *ids, *action.names, *results])
    words = " ".join([action.actor_name, summary, *further])
    return {"summary": summary, "words": words.casefold()}


def describe_older(tenant: Tenant, after: str) -> str | None:
    """Fills in a batch of the entries that have no words yet, past that id. Returns its last id if more may follow."""
    entry = audit_entries.c
    query = select(entry.id, entry.content).where(tenant.owns(audit_entries), entry.words.is_(None), entry.id > after)
    rows = tenant.connection.execute(query.order_by(entry.id).limit(BATCH)).all()
    name_of = cache(partial(_name_of, tenant))
    if rows:
        filling = update(audit_entries).where(entry.id == bindparam("entry"))
        tenant.connection.execute(filling, [{"entry": row.id, **_described(row.content, name_of)} for row in rows])
    return rows[-1].id if len(rows) == BATCH else None


def has_older(tenant: Tenant) -> bool:
    return tenant.scalar(audit_entries.c.id, audit_entries.c.words.is_(None)) is not None


def _name_of(tenant: Tenant, permanent_id: str) -> str | None:
    if (column := _NAMED_BY.get(permanent_id[:3])) is None:
        return None
    [key] = column.table.primary_key
    name: str | None = tenant.scalar(column, key == permanent_id)
    return name
