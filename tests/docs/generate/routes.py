"""The routes, from the OpenAPI document."""

import json
from collections import defaultdict

from runjury_kit.web.catalogue import SCHEMAS
from tests.docs.generate.markdown import listed, paragraphs, table

PAGING = {"cursor", "limit"}


def every_route():
    document = json.loads((SCHEMAS / "openapi.json").read_text(encoding="utf-8"))
    by_subject = defaultdict(list)
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            by_subject[operation["tags"][0]].append([f"`{method.upper()} {path}`", _needs(operation), _does(operation)])
    sections = (
        paragraphs(f"## {subject}", table(["Route", "Needs", "Does"], rows))
        for subject, rows in sorted(by_subject.items())
    )
    return paragraphs(*sections)


def who_may_call(operation):
    needs = operation["x-needs"]
    if operation.get("security") == []:
        return "none"
    if needs["person"]:
        return "admin" if needs["admin"] or "manage" in needs["scopes"] else "person"
    return ", ".join(needs["scopes"]) or "any"


def _needs(operation):
    needs = operation["x-needs"]
    cell = f"`{who_may_call(operation)}`"
    if needs.get("or_scope"):
        cell += f" or `{needs['or_scope']}`"
    return f"{cell} †" if needs.get("or_own_run") else cell


def _does(operation):
    summary = operation["summary"]
    if summary.istitle():
        summary = summary.capitalize()
    parameters = operation.get("parameters", [])
    query = [one["name"] for one in parameters if one["in"] == "query" and one["name"] not in PAGING]
    return paragraphs(f"{summary}.", operation.get("description"), query and f"Query: {listed(query)}.")
