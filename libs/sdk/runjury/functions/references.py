"""Finds the functions that a request names, and loads them. A request that names none loads none of that code."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from runjury.suite.file import SuiteFile
from runjury_base.functions import NO_FUNCTIONS, FunctionRole, Functions, GivenFunction, given_functions, is_reference
from runjury_base.problems import FieldError, Location, Refused, refuse_any

_HOLDING_CHECKS = ("evaluations", "scenarios", "steps", "test_set", "cases", "checks", "methods", "method")


class NamedFunction(NamedTuple):
    role: FunctionRole
    reference: str
    location: Location


def named_in_suite(document: Mapping[str, Any], *place: str) -> list[NamedFunction]:
    """Whatever is malformed is passed over, for the server to explain."""
    agents = document.get("agents")
    named = [
        NamedFunction("agent", agent["function"], (*place, "agents", position, "function"))
        for position, agent in enumerate(agents if isinstance(agents, list | tuple) else ())
        if _names_a_function(agent)
    ]
    return [*named, *named_in_checks(document.get("evaluations"), *place, "evaluations")]


def named_in_checks(part: object, *place: str | int) -> Iterator[NamedFunction]:
    if isinstance(part, list | tuple):
        for position, member in enumerate(part):
            yield from named_in_checks(member, *place, position)
    elif isinstance(part, dict):
        if "kind" not in part:
            for field in _HOLDING_CHECKS:
                if field in part:
                    yield from named_in_checks(part[field], *place, field)
        elif part["kind"] == "python" and _names_a_function(part):
            yield NamedFunction("check", part["function"], (*place, "function"))


def _names_a_function(fields: object) -> bool:
    return isinstance(fields, dict) and isinstance(name := fields.get("function"), str) and is_reference(name)


def load_now(named: Sequence[NamedFunction], folder: Path) -> Functions:
    """Blocks. Raises Refused, with an error at the first mention of each function that cannot be used."""
    if not named:
        return NO_FUNCTIONS
    from runjury.functions.function import UserFunction
    from runjury.functions.imports import import_function

    first_mentions = {(one.role, one.reference): one.location for one in reversed(named)}
    functions: dict[tuple[FunctionRole, str], GivenFunction] = {}
    errors = []
    for (role, reference), location in reversed(first_mentions.items()):
        try:
            functions[role, reference] = UserFunction(import_function(reference, folder), role)
        except ValueError as error:
            errors.append(FieldError.at(location, str(error)))
    refuse_any(errors)
    return functions


def load_from(suite: SuiteFile) -> Functions:
    """Imports on the caller's own thread, which some modules need to be the main one. Raises SuiteError."""
    try:
        return load_now(named_in_suite(suite.document), suite.folder)
    except Refused as refusal:
        raise suite.refusal(refusal.problem) from None


async def load(named: Sequence[NamedFunction], folder: Path) -> Functions:
    """As `load_now`, on a thread. Those that the caller is giving already are not imported."""
    missing = [one for one in named if (one.role, one.reference) not in given_functions()]
    if not missing:
        return NO_FUNCTIONS
    from runjury.functions.threads import daemon_pool

    return await asyncio.wrap_future(daemon_pool().submit(load_now, missing, folder))
