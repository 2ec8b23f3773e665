from datetime import timedelta
from types import SimpleNamespace

import pytest

from runjury_base.problems import Refused
from runjury_contracts.access.openid import OpenIdFinish, Provider
from runjury_kit.settings import Settings
from runjury_registry.openid import flow as openid
from runjury_registry.openid.client import open_client
from tests.support.mock_server import MockServer


async def test_a_deployment_calls_no_provider_outside_its_allowed_networks():
    with MockServer() as server:
        unset = {"has_client_secret": False, "redirect_uris": [], "viewer_domains": [], "assume_verified": False}
        async with open_client(SimpleNamespace(settings=Settings(), embedded=False)) as calls:
            with pytest.raises(Refused, match="RUNJURY_ALLOWED_NETWORKS"):
                await calls.discovered("default", Provider(issuer=server.url, client_id="a", **unset))
        assert server.received == []


async def test_a_sign_in_that_was_started_too_long_ago_cannot_be_finished(registry):
    texts = dict.fromkeys(("organization", "issuer", "redirect_uri", "state", "nonce", "verifier"), "a")
    flow = openid._Flow(**texts, until=openid.now() - timedelta(seconds=1))
    returned = OpenIdFinish(flow=registry.context.keyring.seal(flow.model_dump_json()), code="a", state="a")
    with pytest.raises(Refused, match="took too long"):
        await openid.finish(registry, returned)
