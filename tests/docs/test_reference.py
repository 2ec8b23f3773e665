"""The manual's tables, held to the code that they describe."""

import re

import pytest

from runjury_contracts.access.callers import ALL_SCOPES
from runjury_contracts.runs.runs import RunRequest
from runjury_kit.settings import Settings
from tests.docs.generate import PART, PARTS, renewed
from tests.docs.generate.routes import who_may_call
from tests.docs.pages import PAGES, ROOT, rows
from tests.support.access.needs import NEEDS, OR_SCOPE, OWN_RUNS
from tests.support.access.operations import operations_of

SETTINGS = {"RUNJURY_URL", "RUNJURY_API_KEY", *(f"RUNJURY_{name.upper()}" for name in Settings.model_fields)}
TEXTS = {page: (ROOT / page).read_text(encoding="utf-8") for page in PAGES}


@pytest.mark.parametrize("page", [page for page in PAGES if PART.search(TEXTS[page])])
def test_a_generated_page_is_current(page):
    assert renewed(TEXTS[page]) == TEXTS[page], "Run `make docs`."


def test_every_generated_part_is_on_one_page():
    assert sorted(part[2] for text in TEXTS.values() for part in PART.finditer(text)) == sorted(PARTS)


def test_the_settings_page_has_every_setting():
    assert {row[0] for row in rows("docs/reference/settings.md", r"RUNJURY_\w+")} == SETTINGS


@pytest.mark.parametrize("page", PAGES)
def test_no_page_names_a_setting_that_does_not_exist(page):
    assert set(re.findall(r"RUNJURY_(?!TEST_)[A-Z_]+", TEXTS[page])) <= SETTINGS


def test_every_route_says_that_it_needs_what_the_access_tests_expect(openapi):
    assert {str(one): who_may_call(one.described) for one in operations_of(openapi)} == NEEDS


@pytest.mark.parametrize("scope", ALL_SCOPES)
def test_a_scope_opens_exactly_the_routes_that_need_it(server, scope):
    call = server.api.with_new_key(scope).http.request
    opened = {route for route in NEEDS if call(*re.sub(r"\{\w+\}", "1", route).split(), json={}).status_code != 403}
    held = {scope, "evaluate"} if scope == "manage" else {scope}
    by_scope = {route for route, needed in NEEDS.items() if needed in (*held, "any", "none")}
    by_scope |= {route for route, other in OR_SCOPE.items() if other == scope}
    assert opened == by_scope | (OWN_RUNS if "evaluate" in held else set())


def test_the_runs_page_has_every_option_of_a_run():
    assert set(RunRequest.model_fields) <= {row[0] for row in rows("docs/reference/runs.md", r"\w+")}
