"""The organizations directly below the caller's. Only people may, since an organization comes with an admin."""

from runjury_base.pages import Page
from runjury_contracts.access.organizations import Ceiling, ChildOrganization, OrganizationSpec
from runjury_kit.web import audit
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.routing import AnAdmin, Paged, public_router
from runjury_registry.accounts import passwords, tokens, topics, tree
from runjury_registry.tenant import Tenant, TheRegistry

router = public_router("Organizations")


@router.post("/organizations", status_code=201)
async def create_organization(
    caller: AnAdmin, registry: TheRegistry, attempt: Idempotent, spec: OrganizationSpec
) -> ChildOrganization:
    """Makes an organization below the caller's, with its first admin and its Kafka topics."""
    password_hash = await passwords.hashed(spec.admin.password)

    def create(tenant: Tenant) -> ChildOrganization:
        tokens.confirm(tenant, caller)
        made = tree.create(tenant, caller.organization, spec, password_hash)
        audit.note(organization=made.identifier)
        return made

    child = await registry.create(attempt, ChildOrganization, create)
    await topics.make_now(registry.context, child.identifier)
    return child


@router.get("/organizations")
async def list_organizations(caller: AnAdmin, registry: TheRegistry, paging: Paged) -> Page[ChildOrganization]:
    return await registry.read(caller.organization, lambda tenant: tree.page(tenant, caller.organization, paging))


@router.get("/organizations/{organization}")
async def get_organization(caller: AnAdmin, registry: TheRegistry, organization: str) -> ChildOrganization:
    return await registry.read(caller.organization, lambda tenant: tree.get(tenant, caller.organization, organization))


@router.put("/organizations/{organization}/capabilities")
async def set_capabilities(
    caller: AnAdmin, registry: TheRegistry, organization: str, ceiling: Ceiling
) -> ChildOrganization:
    """Narrowing reaches all below it within seconds."""

    def save(tenant: Tenant) -> ChildOrganization:
        child = tree.set_ceiling(tenant, caller.organization, organization, ceiling.capabilities)
        audit.note(organization=child.identifier, capabilities=" ".join(child.capabilities))
        return child

    return await registry.change(caller.organization, save)
