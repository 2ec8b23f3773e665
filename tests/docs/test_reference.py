"""The manual's tables, held to the code that they describe."""

import re

import pytest

from runjury_contracts.access.callers import ALL_SCOPES
from runjury_contracts.events.topics import CATALOGUE
from runjury_contracts.runs.runs import RunRequest
from runjury_kit.settings import Settings
from tests.docs.pages import PAGES, ROOT, rows
from tests.support.access.operations import operations_of

CLIENT_SETTINGS = {"RUNJURY_URL": "", "RUNJURY_API_KEY": ""}
DEFAULTS = CLIENT_SETTINGS | {
    f"RUNJURY_{name.upper()}": "" if field.default in (None, []) else str(field.default)
    for name, field in Settings.model_fields.items()
}
SUITE_PAGES = ["suite-file", "checks", "live-checks", "reference/tools"]
ROUTES = {route: scope for route, scope, _ in rows("docs/api.md", r"[A-Z]+ /v1/.*")}


def test_the_settings_page_has_every_setting_with_its_default():
    assert {name: default for name, default, _ in rows("docs/settings.md", r"RUNJURY_\w+")} == DEFAULTS


@pytest.mark.parametrize("page", PAGES)
def test_no_page_names_a_setting_that_does_not_exist(page):
    named = re.findall(r"RUNJURY_(?!TEST_)[A-Z_]+", (ROOT / page).read_text(encoding="utf-8"))
    assert set(named) <= set(DEFAULTS)


def scope_cell(operation):
    needs = operation["x-needs"]
    if operation.get("security") == []:
        return "none"
    if needs["person"]:
        return "admin" if needs["admin"] or "manage" in needs["scopes"] else "person"
    return ", ".join(needs["scopes"]) or "any"


def test_the_api_page_has_every_route_with_what_it_needs_and_no_other(openapi):
    operations = operations_of(openapi)
    assert {str(one): scope_cell(one.described) for one in operations} == ROUTES


@pytest.mark.parametrize("scope", ALL_SCOPES)
def test_a_scope_opens_exactly_the_routes_that_the_api_page_gives_it(server, scope):
    call = server.api.with_new_key(scope).http.request
    opened = {route for route in ROUTES if call(*re.sub(r"\{\w+\}", "1", route).split(), json={}).status_code != 403}
    held = {scope, "evaluate"} if scope == "manage" else {scope}
    own_runs = {route for route, _, does in rows("docs/api.md", r"[A-Z]+ /v1/.*") if does.endswith("†")}
    by_scope = {route for route, needed in ROUTES.items() if needed in (*held, "any", "none")}
    by_scope |= {route for route, _, does in rows("docs/api.md", r"[A-Z]+ /v1/.*") if f"{scope} does as well" in does}
    assert opened == by_scope | (own_runs if "evaluate" in held else set())


def test_the_events_page_has_every_event_with_its_topic_and_services():
    assert rows("docs/events.md", r"runjury\..*") == [
        [one.event_type, f"runjury.{one.event.topic}", ", ".join(one.producers), ", ".join(one.consumers)]
        for one in CATALOGUE
    ]


def test_the_runs_page_has_every_option_of_a_run():
    assert set(RunRequest.model_fields) <= {row[0] for row in rows("docs/reference/runs.md", r"\w+")}


def test_the_checks_page_has_every_kind_of_check(openapi):
    schemas = openapi["components"]["schemas"].values()
    checks = [schema["properties"] for schema in schemas if {"kind", "required"} <= set(schema.get("properties", ()))]
    kinds = {check["kind"]["const"] for check in checks if "const" in check["kind"]}
    listed = {kind for row in rows("docs/checks.md", r"[a-z_, ]+") for kind in row[0].split(", ")}
    assert "contains" in kinds
    assert kinds <= listed


def test_the_suite_page_names_every_field_of_a_suite_but_those_of_checks(server):
    parts = server.api.get("/suite.schema.json")["$defs"].values()
    fields = {
        field for part in parts if "kind" not in part.get("properties", ()) for field in part.get("properties", ())
    }
    pages = "".join((ROOT / f"docs/{page}.md").read_text(encoding="utf-8") for page in SUITE_PAGES)
    assert fields - set(re.findall(r"`(\w+)", pages)) == set()
