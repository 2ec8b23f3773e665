import pytest

from tests.docs.reader import NO_DOWNLOADS
from tests.support.deployments import Embedded


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with Embedded(folder, HF_HOME=folder, **NO_DOWNLOADS) as running:
        yield running


@pytest.fixture(scope="package")
def openapi(server):
    return server.api.get("/openapi.json")
