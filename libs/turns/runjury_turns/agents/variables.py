"""An agent's variables, and the placeholders that they fill. What is inserted is never read again."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from runjury_base.documents import Value
from runjury_base.problems import Location
from runjury_base.text import text_or_empty
from runjury_contracts.agents.agents import VARIABLE_NAME, AgentContent, Variable

PLACEHOLDER = re.compile(r"\{\{\s*(" + VARIABLE_NAME + r")\s*\}\}")
ENDPOINT_PLACEHOLDERS = ("message", "messages", "thread", "user", "values")


class CannotFill(Exception):
    """A value does not fit its place. The message names it."""


def fill_text(template: str, values: Mapping[str, object]) -> str:
    return PLACEHOLDER.sub(lambda found: text_or_empty(values.get(found[1], found[0])), template)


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
    url = fill_text(template, {name: quote(text_or_empty(values[name]), safe="") for name in names if name in values})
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


_NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]{1,3})?")
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}
_MOST_CHOICES_SHOWN = 30
_EMPTY = (None, "")


class FilledVariables(NamedTuple):
    written: dict[str, str]
    """Every declared variable as it was typed, for a prompt: `1.50` stays `1.50`."""
    typed: dict[str, Value]
    """The values that are not empty, each of its declared type."""


def asks_for(agent: AgentContent, name: str) -> bool:
    return any(variable.name == name for variable in agent.variables) or _takes_all(agent)


def missing_values(agent: AgentContent, values: Mapping[str, Value | None]) -> list[str]:
    """The names of the required variables that have no value."""
    return [one.name for one in agent.variables if one.required and values.get(one.name) in _EMPTY]


def fill_variables(
    agent: AgentContent, values: Mapping[str, Value | None], user: str | None, now: datetime
) -> FilledVariables:
    """Raises CannotFill, naming the variable, for a value that is missing or that the agent does not allow."""
    if not (values or agent.variables):
        return FilledVariables({}, {})
    given = {name: value for name, value in values.items() if value not in _EMPTY}
    if given and _takes_all(agent):
        return FilledVariables({}, given)
    if missing := missing_values(agent, given):
        raise CannotFill(f"The variable {missing[0]!r} is required and has no value")
    filled = FilledVariables({}, {})
    for variable in agent.variables:
        value = given[variable.name] if variable.name in given else _default(variable, user, now)
        text = filled.written[variable.name] = text_or_empty(value)
        if text:
            try:
                filled.typed[variable.name] = read_value(variable, text)
            except ValueError as error:
                raise CannotFill(f"The variable {variable.name!r} {error}") from None
    return filled


def read_value(variable: Variable, text: str) -> Value:
    """The text as a value of the variable's type. Raises ValueError, which says what the value must be."""
    match variable.type:
        case "boolean":
            if (flag := _FLAGS.get(text.strip().lower())) is None:
                raise ValueError("must be true, false, yes or no")
            return flag
        case "number" | "integer":
            return _read_number(text.strip(), whole=variable.type == "integer")
        case "choice" if text not in variable.choices:
            shown = ", ".join(repr(choice[:100]) for choice in variable.choices[:_MOST_CHOICES_SHOWN])
            raise ValueError(f"must be one of {shown}{', …' if len(variable.choices) > _MOST_CHOICES_SHOWN else ''}")
    return text


def typed_value(variables: Iterable[Variable], text: str) -> Value:
    """The text as a number or a flag, if a variable takes it as one and it reads the same: `1.50` stays text."""
    for variable in variables:
        with suppress(ValueError):
            value = read_value(variable, text)
            if not isinstance(value, str) and text_or_empty(value) == text:
                return value
    return text


def _read_number(text: str, *, whole: bool) -> int | float:
    if not _NUMBER.fullmatch(text) or not math.isfinite(float(text)):
        raise ValueError("must be a whole number" if whole else "must be a number")
    if not whole and not text.lstrip("+-").isdigit():
        return float(text)
    number = Decimal(text)
    if number != number.to_integral_value():
        raise ValueError("must be a whole number")
    return int(number)


def _default(variable: Variable, user: str | None, now: datetime) -> Value | None:
    match variable.auto:
        case "today":
            return now.astimezone(UTC).date().isoformat()
        case "now":
            return now.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        case "user":
            return user
    return variable.default


def _takes_all(agent: AgentContent) -> bool:
    if agent.variables:
        return False
    if not agent.endpoint:
        return agent.function is not None
    return any(
        "values" in PLACEHOLDER.findall(text) for _, text in strings_in([agent.endpoint.url, agent.endpoint.body])
    )
