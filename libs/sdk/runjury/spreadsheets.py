"""Test sets and results to and from files. The server parses and writes them."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import ValidationError

from runjury.connection import NOT_RUNJURY, Connection, idempotent, path_of, with_query
from runjury.suite.attachments import read_bounded
from runjury.suite.errors import Unreadable
from runjury_base.problems import Unavailable, invalid_field
from runjury_base.text import clean_text
from runjury_contracts.evaluations.spreadsheets import ExportFormat, Imported, ImportMode, Preview, TableFormat
from runjury_kit.settings import load_settings
from runjury_kit.transport import Document, Reply

File = str | os.PathLike[str] | bytes


class Spreadsheets:
    """`client.spreadsheets`. A file is a path or its bytes, in CSV, TSV, xlsx, JSON or JSON Lines."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def import_test_set(
        self,
        evaluation: str,
        file: File,
        *,
        mode: ImportMode = "append",
        sheet: str | None = None,
        columns: Mapping[str, str | None] | None = None,
        methods: Sequence[str] = (),
        based_on: int | None = None,
        idempotency_key: str | None = None,
    ) -> Imported:
        """All or nothing. `columns` gives a field's header, and `methods` replaces the shared methods."""
        query = {"mode": mode, "sheet": sheet, "methods": methods, "based_on": based_on}
        headers = idempotent(idempotency_key)
        return await self._upload(f"{_path(evaluation)}/import", Imported, file, columns, query, headers)

    async def preview_import(
        self,
        evaluation: str,
        file: File,
        *,
        mode: ImportMode = "append",
        sheet: str | None = None,
        columns: Mapping[str, str | None] | None = None,
        methods: Sequence[str] = (),
        limit: int | None = None,
    ) -> Preview:
        """Stores nothing. What an import would refuse is in the result's `errors`."""
        query = {"mode": mode, "sheet": sheet, "methods": methods, "limit": limit}
        return await self._upload(f"{_path(evaluation)}/preview", Preview, file, columns, query, {})

    async def export_test_set(
        self, evaluation: str, format: ExportFormat = "csv", *, version: int | None = None
    ) -> bytes:
        """A file whose import gives the same cases."""
        return (await self._send("GET", f"{_path(evaluation)}/export", {"format": format, "version": version})).body

    async def export_results(self, run_id: str, format: TableFormat = "csv") -> bytes:
        """A file with a row for each step of the run."""
        return (await self._send("GET", path_of("runs", run_id, "export"), {"format": format})).body

    async def _upload(
        self,
        path: str,
        expected: type[Document],
        file: File,
        columns: Mapping[str, str | None] | None,
        query: Mapping[str, object],
        headers: Mapping[str, str],
    ) -> Document:
        name = None if isinstance(file, bytes) else clean_text(os.fspath(file))
        try:
            data = file if isinstance(file, bytes) else read_bounded(Path(file), load_settings().limits)
        except Unreadable as error:
            raise invalid_field("file", f"{name}: {error}") from None
        pairs = [f"{field}={header or ''}" for field, header in (columns or {}).items()]
        reply = await self._send("POST", path, {**query, "file": name, "columns": pairs}, headers, data)
        try:
            return reply.read(expected)
        except ValidationError:
            raise Unavailable(NOT_RUNJURY) from None

    async def _send(
        self,
        method: str,
        path: str,
        query: Mapping[str, object],
        headers: Mapping[str, str] | None = None,
        data: bytes = b"",
    ) -> Reply:
        sent = {"content-type": "application/octet-stream", **(headers or {})}
        reply = await self._connection.send(method, with_query(path, query), data, sent)
        reply.check()
        return reply


def _path(evaluation: str) -> str:
    return path_of("evaluations", evaluation, "test-set")
