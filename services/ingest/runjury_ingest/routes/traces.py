"""OTLP/HTTP."""

from fastapi import Request, Response

from runjury_base.problems import Refused
from runjury_ingest.routes.state import TheIntake
from runjury_kit.web import audit
from runjury_kit.web.routing import MayPublish, TheContext, public_router

router = public_router("Publishing")

JSON, PROTOBUF = "application/json", "application/x-protobuf"
_CONTENT = {JSON: {"schema": {"type": "object"}}, PROTOBUF: {"schema": {"type": "string", "format": "binary"}}}


@router.post(
    "/traces",
    response_class=Response,
    responses={200: {"description": "An ExportTraceServiceResponse, encoded as the request was.", "content": _CONTENT}},
    openapi_extra={"requestBody": {"required": True, "content": _CONTENT}},
)
@audit.unaudited
async def export_traces(caller: MayPublish, context: TheContext, intake: TheIntake, request: Request) -> Response:
    """An OpenTelemetry ExportTraceServiceRequest. The reply comes once the spans are durable."""
    from runjury_ingest.otlp.receiving import receive

    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type not in (JSON, PROTOBUF, "application/protobuf"):
        raise Refused(415, f"The Content-Type of traces is {PROTOBUF} or {JSON}.")
    await intake.backlog.ensure_room()
    await intake.directory.admit(caller.organization, caller.key)
    reply = await receive(context, intake, caller, await request.body(), media_type == JSON)
    return Response(reply, media_type=media_type)
