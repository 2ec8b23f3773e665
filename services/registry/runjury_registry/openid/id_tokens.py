"""Checking an ID token, by section 3.1.3.7 of OpenID Connect Core."""

from contextlib import suppress
from typing import Any

from joserfc import jwk, jws, jwt
from joserfc.errors import JoseError

from runjury_base.documents import JsonObject
from runjury_base.problems import Refused

# Never `none`, nor a MAC, whose key would be something that others know too.
ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)] + ["EdDSA", "Ed25519"]
CLOCK_SECONDS = 60
_MALFORMED = (JoseError, ValueError, TypeError, KeyError, RecursionError)


def verified_claims(token: str, keys: list[JsonObject], *, issuer: str, client_id: str, nonce: str) -> JsonObject:
    """The token's claims, once its signature and claims have been checked. Raises Refused, with a 403."""
    registry = jws.JWSRegistry(algorithms=ALGORITHMS, strict_check_header=False)
    expected = jwt.JWTClaimsRegistry(
        leeway=CLOCK_SECONDS,
        iss={"essential": True, "value": issuer},
        aud={"essential": True, "value": client_id},
        azp={"value": client_id},
        nonce={"essential": True, "value": nonce},
        sub={"essential": True},
        exp={"essential": True},
        iat={"essential": True},
    )
    try:
        claims = jwt.decode(token, _signing_keys(keys), registry=registry).claims
        expected.validate(claims)
    except _MALFORMED as error:
        raise _refused(str(error)[:200].rstrip(": ") if isinstance(error, JoseError) else "it is malformed") from None
    if claims["aud"] not in (client_id, [client_id]) and "azp" not in claims:
        raise _refused("it is for several audiences, and has no azp")
    return claims


def _signing_keys(published: list[Any]) -> jwk.KeySet:
    """One key that cannot be read does not spoil the others."""
    keys = []
    for key in published:
        if key.get("use", "sig") == "sig":
            with suppress(*_MALFORMED):
                keys.append(jwk.import_key(key))
    return jwk.KeySet(keys)


def _refused(reason: str) -> Refused:
    return Refused(403, f"The identity provider's ID token is not valid ({reason}).")
