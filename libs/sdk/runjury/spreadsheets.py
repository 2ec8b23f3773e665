"""Test sets and results to and from files. The server parses and writes them."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from runjury.suite.errors import UnreadableFile
from runjury.suite.file import read_bounded
from runjury_base.documents import Value
from runjury_base.problems import invalid_field
from runjury_base.text import clean_text, text_or_empty
from runjury_client.api import Api
from runjury_contracts.evaluations.spreadsheets import ExportFormat, Imported, ImportMode, Preview, TableFormat
from runjury_kit.settings import load_settings
from runjury_kit.transport import Document

File = str | os.PathLike[str] | bytes


class Spreadsheets:
    """`client.spreadsheets`. A file is a path or its bytes, in CSV, TSV, xlsx, JSON or JSON Lines."""

    def __init__(self, api: Api) -> None:
        self._api = api

    async def import_test_set(
        self,
        evaluation: str,
        file: File,
        *,
        mode: ImportMode = "append",
        sheet: str | None = None,
        columns: Mapping[str, str | None] | None = None,
        methods: Sequence[str] = (),
        more_methods: Sequence[str] = (),
        values: Mapping[str, Value] | None = None,
        based_on: int | None = None,
        idempotency_key: str | None = None,
    ) -> Imported:
        """All or nothing. `columns` gives a field's header.

        `methods` replaces the shared methods, and `more_methods` adds to them. `values` are shared prompt values.
        """
        api = self._api.at("evaluations", evaluation, "test-set", "import").idempotent(idempotency_key)
        terms = _terms(methods, more_methods, values)
        return await _upload(api, Imported, file, columns, mode=mode, sheet=sheet, based_on=based_on, **terms)

    async def preview_import(
        self,
        evaluation: str,
        file: File,
        *,
        mode: ImportMode = "append",
        sheet: str | None = None,
        columns: Mapping[str, str | None] | None = None,
        methods: Sequence[str] = (),
        more_methods: Sequence[str] = (),
        values: Mapping[str, Value] | None = None,
        limit: int | None = None,
    ) -> Preview:
        """Stores nothing. What an import would refuse is in the result's `errors`."""
        api = self._api.at("evaluations", evaluation, "test-set", "preview")
        terms = _terms(methods, more_methods, values)
        return await _upload(api, Preview, file, columns, mode=mode, sheet=sheet, limit=limit, **terms)

    async def export_test_set(
        self, evaluation: str, format: ExportFormat = "csv", *, version: int | None = None
    ) -> bytes:
        """A file whose import gives the same cases."""
        api = self._api.at("evaluations", evaluation, "test-set", "export")
        return (await api.send("GET", format=format, version=version)).body

    async def export_results(self, run_id: str, format: TableFormat = "csv") -> bytes:
        """A file with a row for each step of the run."""
        return (await self._api.at("runs", run_id, "export").send("GET", format=format)).body


def _terms(
    methods: Sequence[str], more_methods: Sequence[str], values: Mapping[str, Value] | None
) -> dict[str, Sequence[str]]:
    pairs = [f"{name}={text_or_empty(value)}" for name, value in (values or {}).items()]
    return {"methods": methods, "more_methods": more_methods, "values": pairs}


async def _upload(
    api: Api, shape: type[Document], file: File, columns: Mapping[str, str | None] | None, **query: object
) -> Document:
    name = None if isinstance(file, bytes) else clean_text(os.fspath(file))
    try:
        data = file if isinstance(file, bytes) else read_bounded(Path(file), load_settings().limits)
    except UnreadableFile as error:
        raise invalid_field("file", f"{name}: {error}") from None
    pairs = [f"{field}={header or ''}" for field, header in (columns or {}).items()]
    return await api.call("POST", shape, data, **query, file=name, columns=pairs)
