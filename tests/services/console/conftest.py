"""One server, on which each test that changes anything has an organization of its own."""

import pytest
from anyio.from_thread import start_blocking_portal

from runjury_cli.sample.workspace.seed import seed_workspace
from runjury_cli.sample.workspace.services import serve_shop
from tests.services.console.browsing import Browsing
from tests.support.browser import chromium
from tests.support.deployments import SHORT_TIMERS, WAYS, Embedded, WithConsole
from tests.support.people import ADMIN, PASSWORD, new_organization
from tests.support.servers import fresh_database


def pytest_generate_tests(metafunc):
    """A test in the browser runs both ways, unless it only looks at the pages of the demo's workspace."""
    if "user" in metafunc.fixturenames and "furnished" not in metafunc.fixturenames:
        metafunc.parametrize("server", WAYS, indirect=True)


@pytest.fixture(scope="package")
def embedded(tmp_path_factory):
    with Embedded(tmp_path_factory.mktemp("console")) as deployment:
        yield deployment


@pytest.fixture(scope="package")
def distributed(tmp_path_factory, postgres_url, kafka_bootstrap):
    folder = tmp_path_factory.mktemp("console-services")
    with (
        fresh_database(postgres_url) as database,
        WithConsole(folder, database, kafka_bootstrap, **SHORT_TIMERS) as deployment,
    ):
        deployment.url = deployment.url_of("console")
        yield deployment


@pytest.fixture(scope="package")
def server(request):
    """Its `url` is that of the pages."""
    return request.getfixturevalue(getattr(request, "param", "embedded"))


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
def furnished(embedded, shop, portal):
    """An organization with the demo's workspace, which tests only read."""
    made = new_organization(embedded.api)
    made.workspace = portal.call(
        lambda: seed_workspace(embedded.url, ADMIN, PASSWORD, shop, organization=made.identifier, threads_a_day=3)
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
