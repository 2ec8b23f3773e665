"""The addresses in an organization's models, agents and evaluations, whichever version holds them."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Column, Text, select, type_coerce

from runjury_registry.agents.tables import agent_versions
from runjury_registry.evaluations.tables import evaluation_versions
from runjury_registry.models.tables import models
from runjury_registry.tenant import Tenant
from runjury_registry.test_sets.tables import cases

_FIELD = re.compile(r'"(?:url|mcp|base_url)":("http(?:[^"\\]|\\.)*")', re.IGNORECASE)
_COLUMNS = (
    models.c.content,
    agent_versions.c.content,
    evaluation_versions.c.scenarios,
    evaluation_versions.c.test_set,
    cases.c.content,
)


def by_shown_form(tenant: Tenant) -> dict[str, str]:
    """Each address, under the forms in which a reply or a pulled file has it."""
    addresses = tenant.addresses
    found = {addresses.unseal(url) for column in _COLUMNS for url in _urls(tenant, column)}
    return {show(url): url for url in found for show in (addresses.without_query, addresses.without_secrets)}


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
