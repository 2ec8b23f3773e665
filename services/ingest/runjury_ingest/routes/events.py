"""Publishing turns over HTTP."""

from asyncio import to_thread
from urllib.parse import unquote_to_bytes

from fastapi import Request

from runjury_contracts.turns.published import Receipt, RejectedIndex
from runjury_ingest.domain.events import binary_attributes
from runjury_ingest.domain.submissions import HTTP, Rejection, Submission, in_order
from runjury_ingest.routes.batches import read_batch
from runjury_ingest.routes.state import TheIntake
from runjury_kit.database.columns import now
from runjury_kit.web import audit
from runjury_kit.web.routing import MayPublish, TheContext, public_router

router = public_router("Publishing")

# The body is read by hand, so that one bad event does not refuse the others.
_EVENT = {"type": "object", "description": "A `runjury.turn.completed.v1` CloudEvent. /asyncapi.json has its schema."}
_BODY = {"content": {"application/json": {"schema": {"oneOf": [_EVENT, {"type": "array", "items": _EVENT}]}}}}


@router.post("/events/turns", status_code=202, openapi_extra={"requestBody": {"required": True, **_BODY}})
@audit.unaudited
async def publish_turns(caller: MayPublish, context: TheContext, intake: TheIntake, request: Request) -> Receipt:
    """One event, structured or binary, or an array of them. The reply comes once they are durable."""
    await intake.backlog.ensure_room()
    await intake.directory.admit(caller.organization, caller.key)
    document = await to_thread(read_batch, await request.body(), context.settings.limits)
    headers = [(name.decode("latin-1"), unquote_to_bytes(value)) for name, value in request.headers.raw]
    contents, attributes = (document, None) if isinstance(document, list) else ([document], binary_attributes(headers))
    at = now()
    results = await intake.take(
        [
            Submission(caller.organization, caller.key, HTTP, in_order(at, place), content, attributes)
            for place, content in enumerate(contents)
        ]
    )
    return Receipt(
        turn_ids=[result.data.turn.id for result in results if not isinstance(result, Rejection)],
        rejected=[RejectedIndex(index=i, reason=r.reason) for i, r in enumerate(results) if isinstance(r, Rejection)],
    )
