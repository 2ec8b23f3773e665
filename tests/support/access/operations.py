"""The operations of the OpenAPI document, and a valid call of each."""

import json
import re
from collections import UserDict
from dataclasses import dataclass, field
from urllib.parse import urlencode

from tests.support.access.bodies import BODIES
from tests.support.access.needs import NEEDS

_PLAIN_PARAMETERS = {
    *("cursor", "limit", "since", "until", "window", "interval", "by", "format", "status", "origin", "action"),
    *("check", "case", "based_on", "mode", "file", "sheet", "columns", "methods", "more_methods"),
    *("restores", "overrule", "trend"),
    *("order", "latest", "result", "position", "repeat", "force", "dry_run", "private", "replays", "wait"),
    *("feedback", "offset", "values", "trace_id", "q"),
    *("stable", "candidate", "unit", "margin"),
}
"""Query parameters that name nothing which could be another's."""


@dataclass(frozen=True)
class Call:
    operation: "Operation"
    target: str
    body: str | None
    names: frozenset = field(compare=False)
    """The kinds of thing that it names."""

    def __str__(self):
        return f"{self.operation.method} {self.target} {self.body or ''}"

    def send(self, api):
        headers = {"content-type": "application/json"}
        return api.http.request(self.operation.method, self.target, content=self.body, headers=headers)


class _Watched(UserDict):
    def __init__(self, names):
        super().__init__(names)
        self.read = set()

    def __getitem__(self, kind):
        assert kind in self.data, f"A route names a {kind!r}. Make one in tests/support/access/samples.py."
        self.read.add(kind)
        return self.data[kind]


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    described: dict = field(compare=False, repr=False)

    def __str__(self):
        return f"{self.method} {self.path}"

    @property
    def id(self):
        return self.described["operationId"]

    @property
    def reads(self):
        return self.method == "GET"

    @property
    def needs(self):
        assert str(self) in NEEDS, f"tests/support/access/needs.py lacks {self}."
        return NEEDS[str(self)]

    @property
    def signs_in(self):
        return self.method == "POST" and self.path.startswith("/v1/sessions")

    def calls(self, names):
        """The plain call, and one with each optional parameter that names something."""
        optional = [name for name in self._query(required=False) if name not in _PLAIN_PARAMETERS]
        return [self.call(names), *(self.call(names, name) for name in optional)]

    def call(self, names, *optional):
        watched = _Watched(names)
        path = re.sub(r"\{(\w+)\}", lambda found: str(watched[self.kind_of(found[1])]), self.path)
        query = urlencode({name: watched[self.kind_of(name)] for name in (*self._query(required=True), *optional)})
        if self.id == "apply_suite":
            # Other calls edit the same agent.
            query = "force=true"
        body = self.body(watched)
        text = body if body is None or isinstance(body, str) else json.dumps(body)
        return Call(self, f"{path}?{query}".removesuffix("?"), text, frozenset(watched.read))

    def body(self, names):
        if "requestBody" not in self.described:
            return None
        content = self.described["requestBody"]["content"]
        [shape] = re.findall(r"#/components/schemas/([A-Za-z]+)", json.dumps(content))[:1] or [self.id]
        assert shape in BODIES, f"{self} takes a {shape}. Add one to tests/support/access/bodies.py."
        return BODIES[shape](names, self)

    def kind_of(self, parameter):
        if parameter == "user_like":
            return "user"
        versioned = "agent" if self.path.startswith("/v1/agents/") else "evaluation"
        if parameter == "draft" or (parameter == "version" and "/drafts/" in self.path):
            return f"{versioned}_draft"
        return f"{versioned}_version" if parameter == "version" else parameter

    def _query(self, *, required):
        parameters = self.described.get("parameters", [])
        return [one["name"] for one in parameters if one["in"] == "query" and one.get("required", False) == required]


def operations_of(document):
    return [
        Operation(method.upper(), path, described)
        for path, methods in document["paths"].items()
        for method, described in methods.items()
    ]
