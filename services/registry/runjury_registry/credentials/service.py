"""Handing another service the address and secret headers of a tool or an `http` check."""

from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.models import AddressOf, Connection
from runjury_registry.agents import store as agents
from runjury_registry.agents.tables import agent_versions
from runjury_registry.credentials import store
from runjury_registry.drafts import store as drafts
from runjury_registry.evaluations.tables import evaluation_versions
from runjury_registry.tenant import Registry, Tenant


async def connection_to(registry: Registry, caller: Caller, address: AddressOf) -> Connection:
    def look_up(tenant: Tenant) -> Connection:
        owner = address.evaluation or agents.permanent_id(tenant, address.agent or "")
        column = evaluation_versions.c.evaluation_id if address.evaluation else agent_versions.c.agent_id
        draft = drafts.pending(tenant, column, owner, address.draft) if address.draft else None
        return store.connection(tenant, owner, address.url, draft)

    return await registry.read(caller.organization, look_up)
