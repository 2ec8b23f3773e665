from datetime import UTC, datetime
from typing import Annotated

from pydantic import AwareDatetime, Field

from runjury_base.documents import Page
from runjury_contracts.access.audit import AuditEntry
from runjury_kit.web.dependencies import MayManageAll, Paged
from runjury_kit.web.router import Router
from runjury_registry.audit import service
from runjury_registry.dependencies import TheRegistry

router = Router("Audit", capabilities=[])
_Time = Annotated[AwareDatetime | None, Field(ge=datetime(1970, 1, 1, tzinfo=UTC), le=datetime(9999, 1, 1, tzinfo=UTC))]


@router.get("/audit")
async def list_audit_entries(
    caller: MayManageAll,
    registry: TheRegistry,
    paging: Paged,
    actor: Annotated[str | None, Field(description="The id of a key or a person.")] = None,
    action: Annotated[str | None, Field(description="An operation's id, such as `create_key`.")] = None,
    since: _Time = None,
    until: _Time = None,
    q: Annotated[
        str | None,
        Field(max_length=200, description="Words that must all be in the `summary`, the actor's name or an id."),
    ] = None,
) -> Page[AuditEntry]:
    """Newest first, from `since` up to, but not including, `until`. An entry appears moments after its change."""
    return await service.list_entries(registry, caller, paging, actor, action, since, until, q)
