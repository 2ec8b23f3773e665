"""Sending schemathesis's cases to a furnished organization, and holding each reply to the OpenAPI document."""

import json
import re
from collections import defaultdict
from contextlib import nullcontext, suppress
from urllib.parse import quote

import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.core import NOT_SET
from schemathesis.core.failures import FailureGroup

from tests.support.access.addresses import confined
from tests.support.access.edges import edges

schemathesis.checks.load_all_checks()
CHECKS = schemathesis.checks.CHECKS.get_by_names(
    ["not_a_server_error", "status_code_conformance", "content_type_conformance", "response_schema_conformance"]
)
_JSON = "application/json"


class Fuzzer:
    """A request is a dict of `path_parameters`, `query`, `headers`, `body` and `media_type`."""

    def __init__(self, document, server, mock):
        self._schemas, self._server, self._mock = document["components"]["schemas"], server, mock
        self._schema = schemathesis.openapi.from_dict(document)
        self._schema.config.generation.update(with_security_parameters=False)
        self._session = requests.Session()
        self._session.trust_env, self._session.max_redirects = False, 0
        self.faults, self.statuses = {}, defaultdict(list)

    @staticmethod
    def valid(operation, names):
        required = [one for one in operation.described.get("parameters", []) if one.get("required")]
        path, query = (
            {one["name"]: names[operation.kind_of(one["name"])] for one in required if one["in"] == place}
            for place in ("path", "query")
        )
        body = operation.body(names)
        media_type = None if body is None else next(iter(operation.described["requestBody"]["content"]))
        body = NOT_SET if body is None else json.loads(json.dumps(body))
        return {"path_parameters": path, "query": query, "headers": {}, "body": body, "media_type": media_type}

    def at_the_edges(self, operation, names):
        """The valid request, with one parameter or member at a time at an edge of what its schema allows."""
        valid = self.valid(operation, names)
        for parameter in operation.described.get("parameters", []):
            name, part = parameter["name"], {"path": "path_parameters", "query": "query"}.get(parameter["in"])
            for edge in edges(parameter["schema"], self._schemas) if part else ():
                yield valid | {part: valid[part] | {name: edge if part == "query" else quote(str(edge))}}
        if isinstance(valid["body"], dict):
            for edge in edges(operation.described["requestBody"]["content"][_JSON]["schema"], self._schemas):
                yield valid | {"body": valid["body"] | edge}

    def generated(self, operation, names, examples):
        """Each case as it is, then with real ids, and then within the valid request, so that it gets far."""
        valid, found = self.valid(operation, names), {}
        for case in self._cases(operation, examples) if examples else ():
            request = {part: getattr(case, part) for part in valid} | {"headers": dict(case.headers)}
            variants = [request, request | {"path_parameters": valid["path_parameters"]}]
            for part in ("query", "body"):
                if isinstance(request[part], dict) and isinstance(valid[part], dict):
                    variants += [valid | {part: valid[part] | {name: value}} for name, value in request[part].items()]
            found |= {repr(variant): variant for variant in variants}
        return found.values()

    def send(self, operation, request, api):
        """The only way out, so that nothing is sent before its addresses are replaced."""
        parts = {part: confined(value, self._mock) for part, value in request.items()}
        case = self._schema[operation.path][operation.method].Case(**parts)
        reply = case.call(self._server, self._session, headers={"Authorization": f"Bearer {api.key}"}, timeout=60)
        self.statuses[str(operation)].append(reply.status_code)
        try:
            case.validate_response(reply, checks=CHECKS)
        except FailureGroup as group:
            for failure in group.exceptions:
                said = f"{ascii(parts)[:1500]}\n{reply.status_code} {reply.text[:300]}\n{failure.message[:500]}"
                self.faults.setdefault(f"{operation}: {failure.title}", said)

    def _cases(self, operation, examples):
        cases, described = [], operation.described
        schemas = [parameter["schema"] for parameter in described.get("parameters", [])]
        # Where any text will do, nothing is invalid, and Hypothesis would take long to find that out.
        refusable = "requestBody" in described or re.search("integer|enum|date", str(schemas))
        for mode in GenerationMode if refusable else [GenerationMode.POSITIVE]:

            @settings(max_examples=examples, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
            @given(self._schema[operation.path][operation.method].as_strategy(generation_mode=mode))
            def collect(case):
                cases.append(case)

            with suppress(Unsatisfiable) if mode.is_negative else nullcontext():
                collect()
        return cases
