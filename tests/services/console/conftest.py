"""One server, on which each test that changes anything has an organization of its own."""

import pytest
from anyio.from_thread import start_blocking_portal

from runjury_cli.sample.workspace.seed import seed_workspace
from runjury_cli.sample.workspace.services import serve_shop
from tests.services.console.browsing import Browsing
from tests.support.browser import chromium
from tests.support.deployments import Embedded
from tests.support.people import ADMIN, PASSWORD, new_organization


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Embedded(tmp_path_factory.mktemp("console")) as deployment:
        yield deployment


@pytest.fixture(scope="package")
def portal():
    with start_blocking_portal() as started:
        yield started


@pytest.fixture(scope="package")
def shop(portal):
    """The demo's scripted models and tools."""
    with portal.wrap_async_context_manager(serve_shop(pace=0)) as served:
        yield served


@pytest.fixture
def team(server):
    return new_organization(server.api)


@pytest.fixture(scope="package")
def furnished(server, shop, portal):
    """An organization with the demo's workspace, which tests only read."""
    made = new_organization(server.api)
    made.workspace = portal.call(
        lambda: seed_workspace(server.url, ADMIN, PASSWORD, shop, organization=made.identifier, threads_a_day=3)
    )
    return made


@pytest.fixture(scope="package")
async def browser():
    async with chromium() as launched:
        yield launched


@pytest.fixture
async def user(browser, server):
    """Fails the test if the browser logs an error, or asks another origin for anything."""
    context = await browser.new_context(base_url=server.url)
    browsing = Browsing(await context.new_page(), server.url)
    yield browsing
    await context.close()
    assert browsing.complaints == []
