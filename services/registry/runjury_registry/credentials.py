"""Secrets at rest: sealing them, the secret headers of tools and `http` checks, and finding stored addresses.

Headers are kept apart from the versions, which travel in events. Their `owner` is a permanent id. A draft holds the
headers that it changes by itself, and releases them when it is published.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, SecretStr
from sqlalchemy import Column, ColumnElement, Text, select, type_coerce

from runjury_base.ids import digest
from runjury_base.problems import FieldError, Location, Refused, invalid, invalid_field
from runjury_checks.check import BaseCheck
from runjury_checks.kinds.http import Http
from runjury_contracts.agents.models import Connection
from runjury_contracts.agents.tools import Tool
from runjury_kit.keyring import Keyring
from runjury_registry.agents.tables import agent_versions
from runjury_registry.drafts.domain import DraftMerge, HeldHeaders, Pending
from runjury_registry.evaluations.tables import cases, evaluation_versions
from runjury_registry.models.tables import models
from runjury_registry.tables import credentials
from runjury_registry.tenant import Tenant

LocatedParts = Iterable[tuple[Location, BaseCheck | Tool]]
_FIELD = re.compile(r'"(?:url|mcp|base_url)":("http(?:[^"\\]|\\.)*")', re.IGNORECASE)
_COLUMNS = (
    models.c.content,
    agent_versions.c.content,
    evaluation_versions.c.scenarios,
    evaluation_versions.c.test_set,
    cases.c.content,
)


def keep(tenant: Tenant, owner: str, parts: LocatedParts, evaluation_id: str | None = None) -> bool:
    """Store the headers that the parts give, and say whether any changed."""
    changes = hold(tenant, owner, parts, {})
    for url, held in changes.items():
        _write(tenant, owner, url, held.sealed, evaluation_id)
    return bool(changes)


def hold(tenant: Tenant, owner: str, parts: LocatedParts, earlier: Mapping[str, HeldHeaders]) -> dict[str, HeldHeaders]:
    """By address, the headers that differ from the stored ones. `earlier` serves where the parts give none."""
    given: dict[str, Http | Tool] = {}
    for location, part in parts:
        if not (isinstance(part, Http | Tool) and "headers" in part.model_fields_set):
            continue
        url = address_of(part)
        if part.headers and not url:
            raise invalid(FieldError.at([*location, "headers"], "are only for a tool with a url or mcp"))
        if url and (given.setdefault(url, part).headers or {}) != (part.headers or {}):
            raise invalid(FieldError.at([*location, "headers"], "differ from those given earlier for the same address"))
    changes = {url: held for url, held in earlier.items() if url not in given}
    for url, part in given.items():
        stored = stored_headers(tenant, owner, url)
        if (sealed := seal(tenant.keyring, part, "headers", stored, None)) != stored:
            changes[url] = HeldHeaders(sealed=sealed, replaces=stored)
    return changes


def release(
    tenant: Tenant,
    merge: DraftMerge,
    owner: str,
    changes: Mapping[str, HeldHeaders],
    parts: LocatedParts,
    evaluation_id: str | None = None,
) -> None:
    """Store what a draft held for the addresses that the parts still call."""
    called = {url: location for location, part in parts if (url := address_of(part))}
    for url, held in changes.items():
        if url in called:
            if overtaken(tenant, held, stored_headers(tenant, owner, url)):
                merge.clash([*called[url], "headers"], "them")
            _write(tenant, owner, url, held.sealed, evaluation_id)


def overtaken(tenant: Tenant, held: HeldHeaders, stored: str | None) -> bool:
    """Whether somebody has entered other headers since the draft got its own."""
    if stored == held.replaces:
        return False
    return bool(reveal(tenant.keyring, stored) != reveal(tenant.keyring, held.sealed))


def connection(tenant: Tenant, owner: str, url: str, draft: Pending | None) -> Connection:
    url = tenant.addresses.to_call(url)
    held = draft.headers.get(url) if draft else None
    headers = reveal(tenant.keyring, held.sealed if held else stored_headers(tenant, owner, url)) or {}
    return Connection(id=digest(tenant.organization, owner, url), url=url, headers=headers)


def remove(tenant: Tenant, owner: str) -> None:
    tenant.delete(credentials, credentials.c.owner == owner)


def _write(tenant: Tenant, owner: str, url: str, sealed: str | None, evaluation_id: str | None) -> None:
    tenant.delete(credentials, _row(owner, url))
    if sealed:
        row = {"owner": owner, "url_digest": digest(url), "evaluation_id": evaluation_id}
        tenant.insert(credentials, sealed_headers=sealed, **row)


def address_of(part: BaseCheck | Tool) -> str | None:
    if isinstance(part, Tool):
        return part.address
    return part.url if isinstance(part, Http) else None


def stored_headers(tenant: Tenant, owner: str, url: str) -> str | None:
    """What the owner's published versions send to that address, sealed."""
    return tenant.scalar(credentials.c.sealed_headers, _row(owner, url))


def all_stored(tenant: Tenant, owner: str) -> dict[str, str]:
    """As `stored_headers`, by the digest of each address."""
    query = select(credentials).where(tenant.owns(credentials), credentials.c.owner == owner)
    return {row.url_digest: row.sealed_headers for row in tenant.connection.execute(query)}


def _row(owner: str, url: str) -> ColumnElement[bool]:
    return (credentials.c.owner == owner) & (credentials.c.url_digest == digest(url))


def seal(keyring: Keyring, spec: BaseModel, field: str, stored: str | None, moved: str | None) -> str | None:
    """The sealed secret after a save, which is `stored` itself when nothing changed.

    `moved` names the address field if that changed. A stored secret never follows its address, since whoever may
    edit the address could then read the secret from their own server.
    """
    if field not in spec.model_fields_set:
        if stored and moved:
            raise invalid_field(field, f"must be entered again, or removed, when the `{moved}` changes")
        return stored
    given: SecretStr | Mapping[str, SecretStr] | None = getattr(spec, field)
    if not given:
        return None
    plain = json.dumps(given, default=SecretStr.get_secret_value, sort_keys=True)
    try:
        return stored if stored and keyring.unseal(stored) == plain else keyring.seal(plain)
    except Refused:
        # It was sealed under an earlier secret key, and entering it again is the cure.
        return keyring.seal(plain)


def reveal(keyring: Keyring, sealed: str | None) -> Any:
    return json.loads(keyring.unseal(sealed)) if sealed else None


def by_shown_form(tenant: Tenant) -> dict[str, str]:
    """Each address that the organization has stored, by the forms in which a reply or a pulled file has it."""
    found = {tenant.addresses.unseal(url) for column in _COLUMNS for url in _urls(tenant, column)}
    forms = tenant.addresses.under_each_key()
    return {show(url): url for url in found for one in forms for show in (one.without_query, one.without_secrets)}


def _urls(tenant: Tenant, column: Column[Any]) -> Iterator[str]:
    """Read from the text, as parsing every version of a large evaluation would take minutes."""
    text = type_coerce(column, Text)
    query = select(text).where(tenant.owns(column.table), text.contains("://"))
    for document in tenant.connection.scalars(query):
        yield from (url for url in map(json.loads, _FIELD.findall(document)) if _is_address(url))


def _is_address(url: str) -> bool:
    """A tool's canned result may have a field of the same name, with anything in it."""
    try:
        return bool(urlsplit(url).hostname)
    except ValueError:
        return False
