import json
import time
from urllib.parse import parse_qs, urlsplit

import pytest
from joserfc import jwk, jws, jwt

from tests.support.api import Api, eventually, unique
from tests.support.people import new_organization, stranger
from tests.support.provider import CALLBACK, Provider

START, FINISH, SETTINGS = "/v1/sessions/openid/start", "/v1/sessions/openid/finish", "/v1/identity-provider"
pytestmark = pytest.mark.filterwarnings("ignore:get_jwt_config")
DISCOVERY = "/.well-known/openid-configuration"


@pytest.fixture(scope="module")
def provider():
    with Provider() as running:
        yield running


@pytest.fixture(scope="module")
def shared_team(deployment):
    return Team(deployment.api)


@pytest.fixture
def team(shared_team, provider):
    provider.edits.clear()
    return shared_team.using(provider)


class Team:
    def __init__(self, api):
        organization = new_organization(api)
        self.identifier, self.admin, self.browser = organization.identifier, organization.admin, stranger(api)
        self.start = {"organization": self.identifier, "redirect_uri": CALLBACK}

    def using(self, provider, **fields):
        self.provider, self.email = provider, f"{unique('ada')}@example.com"
        self.admin.call("PUT", SETTINGS, provider.spec | fields)
        self.person = self.admin.call("POST", "/v1/people", {"email": self.email})
        return self

    def returned(self, subject="ada", **claims):
        started = self.browser.call("POST", START, self.start)
        claims = {name: v for name, v in ({"email": self.email, "email_verified": True} | claims).items() if v != ""}
        return {"flow": started["flow"], **self.provider.authorize(started["url"], subject, **claims)}

    def signs_in(self, **claims):
        return self.browser.call("POST", FINISH, self.returned(**claims))

    def turned_away(self, returned):
        return self.browser.refusal(401, "POST", FINISH, returned)["detail"]


def signed_again(provider, key, *, published=None, **changes):
    """Has the provider sign its ID tokens with another key, after changing their claims."""

    def sign(reply):
        claims = json.loads(jws.extract_compact(reply["id_token"].encode()).payload) | changes
        claims = {name: value for name, value in claims.items() if value is not None}
        return reply | {"id_token": jwt.encode({"alg": "ES256", "kid": key.kid}, claims, key)}

    provider.edits["/oauth2/token"] = sign
    provider.edits["/jwks"] = lambda keys: {"keys": [*keys["keys"], (published or key).as_dict(private=False)]}


def new_key(kid="second"):
    return jwk.ECKey.generate_key("P-256", {"kid": kid})


def test_a_person_signs_in_through_the_provider_and_a_code_works_once(team, deployment):
    returned = team.returned(email=team.email.upper())
    session = team.browser.call("POST", FINISH, returned)

    me = Api(deployment.url, session["token"]).get("/v1/me")
    assert (me["person"], me["organization"], me["role"]) == (team.person["id"], team.identifier, "viewer")
    assert "invalid_grant" in team.turned_away(returned)
    [entry] = eventually(lambda: team.admin.items("/v1/audit", actor=team.person["id"]))
    assert (entry["action"], entry["target"]) == ("sign_in", {"method": "openid"})


def test_the_client_secret_is_never_shown_or_stored_in_clear_and_does_not_follow_the_issuer(team, provider, deployment):
    without = {"issuer": provider.url, "client_id": provider.spec["client_id"]}
    assert team.admin.call("PUT", SETTINGS, without)["has_client_secret"]
    assert team.signs_in()["person"]["email"] == team.email

    secret = provider.spec["client_secret"]
    assert secret not in json.dumps(team.admin.get(SETTINGS)) + deployment.logs()
    assert deployment.tables_holding(secret) == []
    assert list(team.admin.errors("PUT", SETTINGS, without | {"issuer": f"{provider.url}/b"})) == ["client_secret"]


def test_a_sign_in_finishes_only_with_its_own_state_flow_and_issuer(team):
    one, other = team.returned(), team.returned()
    assert "state" in team.turned_away(one | {"state": other["state"]})
    assert "`iss`" in team.turned_away(one | {"iss": "https://other.example"})
    # The other flow has another PKCE verifier.
    assert "invalid_grant" in team.turned_away(other | {"code": one["code"]})
    for forged in (one["flow"][:-8], "é"):
        assert list(team.browser.errors("POST", FINISH, one | {"flow": forged})) == ["flow"]
    assert team.browser.call("POST", FINISH, one | {"iss": team.provider.url})["person"]["email"] == team.email


def test_a_rotated_key_works_at_once_and_one_that_is_not_published_does_not(team, provider):
    team.signs_in()
    signed_again(provider, new_key())
    team.signs_in()
    signed_again(provider, new_key(), published=new_key())
    assert "bad_signature" in team.turned_away(team.returned())


@pytest.mark.parametrize("claim", ["iss", "aud", "nonce", "exp"])
def test_an_id_token_with_a_wrong_claim_is_refused(team, provider, claim):
    signed_again(provider, new_key(), **{claim: int(time.time()) - 3600 if claim == "exp" else "another"})
    assert ("expired" if claim == "exp" else f"'{claim}'") in team.turned_away(team.returned())


def test_an_address_that_the_id_token_lacks_is_taken_from_userinfo_of_the_same_subject(team, provider):
    signed_again(provider, new_key(), email=None, email_verified=None)
    assert team.signs_in()["person"]["email"] == team.email
    provider.edits["/userinfo"] = lambda user: user | {"sub": "somebody-else"}
    assert "no usable mail address" in team.turned_away(team.returned())


def test_an_address_must_be_verified_and_the_failure_is_audited(team, provider):
    assert "verified" in team.turned_away(team.returned(email_verified=""))
    [entry] = eventually(lambda: team.admin.items("/v1/audit", actor=team.person["id"]))
    assert entry["action"] == "sign_in_failed"

    team.using(provider, assume_verified=True).signs_in(email_verified="")
    assert "verified" in team.turned_away(team.returned(email_verified=False))


def test_an_address_stays_with_the_account_that_first_used_it(team):
    team.signs_in(subject="first")
    assert "another account" in team.turned_away(team.returned(subject="second"))


def test_only_a_listed_domain_lets_somebody_new_in_and_as_a_viewer(team, provider):
    team.using(provider, viewer_domains=["Example.org"])
    assert team.signs_in(email="new@example.org")["person"]["role"] == "viewer"
    for email in ("new@example.com", "new@sub.example.org", "example.org@example.net"):
        assert "is not among" in team.turned_away(team.returned(email=email))


def test_people_are_sent_back_only_to_loopback_or_a_listed_address(team, provider):
    console = team.start | {"redirect_uri": "https://console.example/back"}
    assert list(team.browser.errors("POST", START, console)) == ["redirect_uri"]
    team.using(provider, redirect_uris=[console["redirect_uri"]])
    query = parse_qs(urlsplit(team.browser.call("POST", START, console)["url"]).query)
    assert query["redirect_uri"] == [console["redirect_uri"]]
    assert list(team.admin.errors("PUT", SETTINGS, provider.spec | {"issuer": "http://id.example"})) == ["issuer"]


def test_an_organization_without_a_provider_looks_like_one_that_does_not_exist(team):
    team.admin.call("DELETE", SETTINGS)
    unknown = team.browser.refusal(404, "POST", START, team.start | {"organization": "nobody"})
    assert team.browser.refusal(404, "POST", START, team.start) == unknown


def test_the_providers_configuration_is_checked_and_says_how_the_client_authenticates(api, provider):
    provider.edits.clear()
    team = Team(api).using(provider, **provider.register("client_secret_post"))
    for edit, complaint in [
        (lambda found: found | {"issuer": "https://other.example"}, "another issuer"),
        (lambda found: found | {"authorization_endpoint": "javascript:alert(1)"}, "authorization_endpoint"),
        (lambda found: ("private words", 302, {"Location": f"{provider.url}/jwks"}), "not followed"),
        (lambda found: "private words", "not JSON"),
    ]:
        provider.edits[DISCOVERY] = edit
        detail = team.browser.refusal(502, "POST", START, team.start)["detail"]
        assert complaint in detail
        assert "private" not in detail

    provider.edits[DISCOVERY] = lambda found: (
        found
        | {
            "token_endpoint_auth_methods_supported": ["client_secret_post"],
            "authorization_response_iss_parameter_supported": True,
        }
    )
    returned = team.returned()
    assert "`iss`" in team.turned_away(returned)
    assert team.browser.call("POST", FINISH, returned | {"iss": provider.url})["person"]["email"] == team.email


def test_a_removed_viewer_of_a_listed_domain_stays_out_until_an_admin_adds_them(team, provider):
    team.using(provider, viewer_domains=["example.com"])
    account = {"subject": unique("gone"), "email": f"{unique('gone')}@example.com"}
    team.admin.call("DELETE", f"/v1/people/{team.signs_in(**account)['person']['id']}")

    for changed in ({}, {"subject": unique("new")}, {"email": "renamed@example.com"}):
        assert "was removed" in team.turned_away(team.returned(**account | changed))
    team.admin.call("POST", "/v1/people", {"email": account["email"]})
    assert team.signs_in(**account)["person"]["email"] == account["email"]
