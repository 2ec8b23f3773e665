"""Who is calling, and their organization's settings."""

from runjury_contracts.access.callers import ALL_CAPABILITIES, OrganizationSettings
from runjury_contracts.access.people import CapabilityState, Me
from runjury_kit.web.routing import AnyCaller, MayManageAll, MayRead, TheContext, public_router
from runjury_registry.retention import order_expiries
from runjury_registry.store import organizations
from runjury_registry.tenant import TheRegistry

router = public_router("Access")


@router.get("/me")
async def get_me(caller: AnyCaller) -> Me:
    """What the key or the person may do. It needs no scope."""
    return Me(
        organization=caller.organization,
        name=caller.name,
        key=caller.key or None,
        person=caller.person,
        role=None if caller.key else "admin" if "manage" in caller.scopes else "viewer",
        scopes=caller.scopes,
        agents=caller.agents,
        capabilities={
            name: CapabilityState(on=name not in caller.off, switched_on_by=caller.off.get(name))
            for name in ALL_CAPABILITIES
        },
    )


@router.get("/settings")
async def get_settings(caller: MayRead, registry: TheRegistry) -> OrganizationSettings:
    return await registry.read(caller.organization, organizations.settings)


@router.put("/settings")
async def replace_settings(
    caller: MayManageAll, context: TheContext, registry: TheRegistry, new: OrganizationSettings
) -> OrganizationSettings:
    """A setting that is left out goes back to its default, except `retention_days`, which stays."""
    before = await registry.read(caller.organization, organizations.settings)
    saved = await registry.change(caller.organization, lambda tenant: organizations.save_settings(tenant, new))
    if saved.retention_days > before.retention_days:
        # Until the services hear of it, they would drop the older turns that ingest now accepts.
        await order_expiries(context)
    return saved
