"""Reading the audit log."""

from datetime import UTC, datetime
from functools import partial
from typing import Annotated

from fastapi import Query
from pydantic import AwareDatetime

from runjury_base.pages import Page
from runjury_contracts.access.audit import AuditEntry
from runjury_kit.web.routing import MayManageAll, Paged, TheContext, public_router
from runjury_registry.store.audit import Selection

router = public_router("Audit")
_Time = Annotated[AwareDatetime | None, Query(ge=datetime(1970, 1, 1, tzinfo=UTC), le=datetime(9999, 1, 1, tzinfo=UTC))]


@router.get("/audit")
async def list_audit_entries(
    caller: MayManageAll,
    context: TheContext,
    paging: Paged,
    actor: Annotated[str | None, Query(description="The id of a key or a person.")] = None,
    action: Annotated[str | None, Query(description="An operation's id, such as `create_key`.")] = None,
    since: _Time = None,
    until: _Time = None,
) -> Page[AuditEntry]:
    """Newest first, from `since` up to, but not including, `until`. An entry appears moments after its change."""
    return await context.db.read(partial(Selection(caller, actor, action, since, until).page, paging=paging))
