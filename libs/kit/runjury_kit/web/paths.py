"""Finds the route for a request's method and path."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Generic, Protocol, TypeVar

from starlette.routing import compile_path


class HasPath(Protocol):
    @property
    def method(self) -> str: ...

    @property
    def path(self) -> str: ...


Entry = TypeVar("Entry", bound=HasPath)


class PathTable(Generic[Entry]):
    """A fixed segment wins over a parameter, so the order in which routes are declared does not matter."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._by_resource: dict[str, list[Entry]] = defaultdict(list)
        for entry in sorted(entries, key=_fixed_segments_first):
            self._by_resource[_resource(entry.path)].append(entry)

    def _beside(self, path: str) -> list[Entry]:
        """The entries whose paths begin with the same resource as `path`, such as `/v1/agents`."""
        return self._by_resource.get(_resource(path), [])

    def find(self, method: str, path: str) -> Entry | None:
        for entry in self._beside(path):
            if entry.method == method and _matches(entry.path, path):
                return entry
        return None

    def at(self, path: str) -> list[Entry]:
        """The entries that match `path`, whatever their method."""
        return [entry for entry in self._beside(path) if _matches(entry.path, path)]

    def nearest(self, path: str) -> Entry | None:
        """Of the entries that match the most leading segments of `path`, the shortest. None for an unknown resource."""
        segments = path.split("/")

        def closeness(entry: Entry) -> tuple[int, int]:
            template = entry.path.split("/")
            fits = [
                expected == given or expected.startswith("{")
                for expected, given in zip(template, segments, strict=False)
            ]
            return [*fits, False].index(False), -len(template)

        return max(self._beside(path), key=closeness, default=None)


def _resource(path: str) -> str:
    return "/".join(path.split("/", 3)[:3])


def _fixed_segments_first(entry: HasPath) -> list[bool]:
    return [segment.startswith("{") for segment in entry.path.split("/")]


def _matches(template: str, path: str) -> bool:
    # Most templates are ruled out by their ending, which saves compiling them.
    return path.endswith(template.rpartition("}")[2]) and _pattern(template).match(path) is not None


@cache
def _pattern(template: str) -> re.Pattern[str]:
    return compile_path(template)[0]
