"""An exported file as the reply of a route."""

from typing import Any

from starlette.responses import Response

from runjury_contracts.evaluations.spreadsheets import ExportFormat

MEDIA_TYPES: dict[ExportFormat, str] = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}


def download(content: bytes, name: str, format: ExportFormat) -> Response:
    """The file as an attachment. `name` is an identifier or an id, so it needs no quoting."""
    disposition = f'attachment; filename="{name}.{format}"'
    return Response(content, media_type=MEDIA_TYPES[format], headers={"content-disposition": disposition})


def described_as(*formats: ExportFormat) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that answers with a file."""
    return {200: {"description": "The file.", "content": {MEDIA_TYPES[format]: {} for format in formats}}}
