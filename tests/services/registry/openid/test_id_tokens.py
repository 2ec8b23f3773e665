import base64
import json
import random
import time
import warnings

import pytest
from joserfc import jwk, jwt

from runjury_base.problems import Refused
from runjury_registry.openid.client import verified_claims

KEY = jwk.ECKey.generate_key("P-256", {"kid": "one"})
PUBLISHED = KEY.as_dict(private=False)


def claims(**changes):
    usual = {"iss": "https://id.example", "aud": "us", "nonce": "n", "sub": "ada", "iat": 0, "exp": time.time() + 3600}
    return {name: value for name, value in (usual | changes).items() if value is not None}


def signed(**changes):
    return jwt.encode({"alg": "ES256", "kid": "one"}, claims(**changes), KEY)


def verify(token, keys=(PUBLISHED,)):
    return verified_claims(token, list(keys), issuer="https://id.example", client_id="us", nonce="n")


def test_keys_that_cannot_be_read_and_a_second_audience_that_names_us_are_no_obstacle():
    unreadable = [{}, {"kty": "future"}, {"kty": "RSA"}, {"kty": "EC", "crv": "P-256", "x": 1, "y": []}]
    assert verify(signed(aud=["us", "them"], azp="us"), [*unreadable, PUBLISHED])["sub"] == "ada"


@pytest.mark.parametrize(
    "changes",
    [
        *({name: None} for name in ("iss", "aud", "nonce", "sub", "iat", "exp")),
        {"aud": ["us", "them"]},
        {"aud": "us", "azp": "them"},
        {"iss": "https://id.example/"},
        {"nbf": 2**40},
        {"exp": "never"},
    ],
    ids=str,
)
def test_a_token_whose_claims_do_not_fit_is_refused(changes):
    with pytest.raises(Refused, match="not valid"):
        verify(signed(**changes))


def test_a_token_without_a_signature_or_with_a_mac_or_an_encryption_key_is_refused():
    parts = [base64.urlsafe_b64encode(json.dumps(p).encode()).decode().rstrip("=") for p in ({"alg": "none"}, claims())]
    shared = jwk.OctKey.generate_key(256, {"kid": "one"})
    for token, keys in [
        (".".join([*parts, ""]), [PUBLISHED]),
        (jwt.encode({"alg": "HS256", "kid": "one"}, claims(), shared), [shared.as_dict(private=True)]),
        (signed(), [PUBLISHED | {"use": "enc"}]),
    ]:
        with pytest.raises(Refused, match="not valid"):
            verify(token, keys)


def test_whatever_a_provider_sends_is_refused_and_never_a_crash():
    chance, (_, *rest) = random.Random(7), signed().split(".")
    odd = [None, 1, "", "one", "RS256", "ES256", "EdDSA", [], ["b64"], {}, {"a": 1}, True]
    for _ in range(500):
        header = {name: chance.choice(odd) for name in chance.sample(["alg", "kid", "crit", "b64", "jwk", "typ"], 3)}
        header = chance.choice([header, header | {"alg": "ES256"}, chance.choice(odd)])
        first = base64.urlsafe_b64encode(json.dumps(header).encode()).decode().rstrip("=")
        key = PUBLISHED | {chance.choice(["kty", "crv", "x", "kid", "alg", "key_ops"]): chance.choice(odd)}
        with warnings.catch_warnings(action="ignore"), pytest.raises(Refused, match="not valid"):
            verify(".".join([first, *rest]), [chance.choice([key, PUBLISHED])])
