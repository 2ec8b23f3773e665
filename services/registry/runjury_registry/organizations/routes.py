"""Only people may use the routes of organizations, since an organization comes with an admin."""

from runjury_base.documents import Page
from runjury_contracts.access.callers import Organization, OrganizationSettings
from runjury_contracts.access.organizations import Ceiling, ChildOrganization, OrganizationSpec
from runjury_contracts.access.people import Me
from runjury_kit.web.dependencies import AnAdmin, AnyCaller, Idempotent, MayManageAll, MayRead, Paged
from runjury_kit.web.router import InternalRouter, Router
from runjury_registry.dependencies import TheRegistry
from runjury_registry.organizations import service, store

router = Router("Organizations", capabilities=[])
access = Router("Access", capabilities=[])
internal = InternalRouter()


@access.get("/me")
async def get_me(caller: AnyCaller) -> Me:
    """What the key or the person may do. It needs no scope."""
    return service.describe_caller(caller)


@access.get("/settings")
async def get_settings(caller: MayRead, registry: TheRegistry) -> OrganizationSettings:
    """The organization's `default_judge`, `publish_outcomes` and `retention_days`."""
    return await registry.read(caller.organization, store.settings)


@access.put("/settings")
async def replace_settings(
    caller: MayManageAll, registry: TheRegistry, new: OrganizationSettings
) -> OrganizationSettings:
    """A setting that is left out goes back to its default, except `retention_days`, which stays."""
    return await service.replace_settings(registry, caller, new)


@router.post("/organizations", status_code=201)
async def create_organization(
    caller: AnAdmin, registry: TheRegistry, attempt: Idempotent, spec: OrganizationSpec
) -> ChildOrganization:
    """Makes an organization below the caller's, with its first admin and its Kafka topics."""
    return await service.create_child(registry, caller, attempt, spec)


@router.get("/organizations")
async def list_organizations(caller: AnAdmin, registry: TheRegistry, paging: Paged) -> Page[ChildOrganization]:
    """Those directly below the caller's."""
    return await registry.read(caller.organization, store.page_of_children, paging)


@router.get("/organizations/{organization}")
async def get_organization(caller: AnAdmin, registry: TheRegistry, organization: str) -> ChildOrganization:
    """With its ceiling."""
    return await registry.read(caller.organization, store.get_child, caller.organization, organization)


@router.put("/organizations/{organization}/capabilities")
async def set_capabilities(
    caller: AnAdmin, registry: TheRegistry, organization: str, ceiling: Ceiling
) -> ChildOrganization:
    """Narrowing reaches all below it within seconds."""
    return await service.set_capabilities(registry, caller, organization, ceiling)


@internal.get("/organization")
async def own_organization(caller: AnyCaller, registry: TheRegistry) -> Organization:
    return await registry.read(caller.organization, store.get)
