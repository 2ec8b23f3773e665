"""Placeholders in prompts and in an endpoint's URL and body. What is inserted is never read again."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote, urlsplit

from runjury_base.problems import Location
from runjury_contracts.agents.agents import VARIABLE_NAME

PLACEHOLDER = re.compile(r"\{\{\s*(" + VARIABLE_NAME + r")\s*\}\}")
ENDPOINT_PLACEHOLDERS = ("message", "messages", "thread", "user", "values")


class CannotFill(Exception):
    """A value does not fit its place. The message names it."""


def as_text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def fill_text(template: str, values: Mapping[str, object]) -> str:
    return PLACEHOLDER.sub(lambda found: as_text(values.get(found[1], found[0])), template)


def fill_body(template: Any, values: Mapping[str, object]) -> Any:
    """A string that is just a placeholder becomes that JSON value; anywhere else the value is inserted as text."""
    if isinstance(template, list):
        return [fill_body(member, values) for member in template]
    if isinstance(template, dict):
        return {fill_text(key, values): fill_body(member, values) for key, member in template.items()}
    if not isinstance(template, str):
        return template
    whole = PLACEHOLDER.fullmatch(template)
    return values.get(whole[1], template) if whole else fill_text(template, values)


def fill_url(template: str, values: Mapping[str, object]) -> str:
    """No value can change the host, or add or remove a step of the path or a parameter. Raises CannotFill."""
    names = PLACEHOLDER.findall(template)
    if not names:
        return template
    if fills_host(template):
        raise CannotFill("A placeholder may not stand in the host of the endpoint's URL")
    url = fill_text(template, {name: quote(as_text(values[name]), safe="") for name in names if name in values})
    # Escaping does not help here: clients and servers read %2E as a dot too.
    for written, filled in zip(urlsplit(template).path.split("/"), urlsplit(url).path.split("/"), strict=True):
        if filled in (".", "..") and filled != written:
            raise CannotFill(f"{written} is {filled!r}, which cannot stand in the path of the endpoint's URL")
    return url


def fills_host(url_template: str) -> bool:
    return "{{" in urlsplit(url_template).netloc


def strings_in(template: Any, location: Location = ()) -> Iterator[tuple[Location, str]]:
    """Every string and key of a JSON template, with its place."""
    if isinstance(template, str):
        yield location, template
    elif isinstance(template, list):
        for position, member in enumerate(template):
            yield from strings_in(member, (*location, position))
    elif isinstance(template, dict):
        for key, member in template.items():
            yield (*location, key), key
            yield from strings_in(member, (*location, key))
