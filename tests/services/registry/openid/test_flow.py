from datetime import timedelta
from types import SimpleNamespace

import pytest

from runjury_base.problems import Refused
from runjury_contracts.access.openid import OpenIdFinish, Provider
from runjury_contracts.access.people import NewSession
from runjury_kit.settings import Settings
from runjury_registry.openid import flow as openid
from runjury_registry.openid.client import Identity, open_client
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


@pytest.mark.parametrize(
    ("issuer", "email", "hd", "is_let_in"),
    [
        (openid.GOOGLE, "a@shop.example", "Shop.example", True),
        (openid.GOOGLE, "a@shop.example", None, False),
        (f"{openid.GOOGLE}/", "a@shop.example", "other.example", False),
        (openid.GOOGLE, "a@gmail.com", None, True),
        ("https://id.shop.example", "a@shop.example", None, True),
    ],
)
async def test_google_lets_in_a_listed_domain_only_with_an_account_that_it_manages(
    registry, issuer, email, hd, is_let_in
):
    unset = {"has_client_secret": False, "redirect_uris": [], "assume_verified": False}
    provider = Provider(issuer=issuer, client_id="a", viewer_domains=["shop.example", "gmail.com"], **unset)
    identity = Identity(sub="1", email=email, email_verified=True, hd=hd)

    outcome = await registry.change("default", openid._admit, registry, provider, identity, None)

    assert isinstance(outcome, NewSession) if is_let_in else "personal Google account" in outcome
