"""The key that an evaluation's runs are charged to when a person starts them."""

from runjury_base.problems import Refused, invalid_field
from runjury_contracts.access.callers import Caller
from runjury_kit.database.columns import now
from runjury_registry.store import grants, keys
from runjury_registry.tenant import Tenant


def check(tenant: Tenant, caller: Caller, key_id: str) -> None:
    try:
        key = keys.get(tenant, key_id)
    except Refused:
        raise invalid_field("run_as", "is not the id of a key of this organization") from None
    if caller.key and not grants.oversees(keys.get(tenant, caller.key), key):
        raise invalid_field("run_as", "must be this key, or one that has no more than it and shares any limits it has")
    if refusal := key.refusal(now()):
        raise invalid_field("run_as", f"names a key that cannot be used. {refusal}")
