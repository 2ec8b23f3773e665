"""Signing in with OpenID Connect: the authorization code flow, with PKCE.

The client keeps a pending sign-in, sealed. So any replica can finish it, and a stranger who starts one stores nothing.
"""

import base64
import hashlib
import secrets
from datetime import datetime, timedelta
from urllib.parse import urlencode

from pydantic import TypeAdapter, ValidationError

from runjury_base.documents import Record
from runjury_base.ids import digest
from runjury_base.problems import Refused, invalid_field
from runjury_contracts.access.openid import OpenIdFinish, OpenIdStart, OpenIdStarted, Provider, is_loopback
from runjury_contracts.access.people import Email, NewSession
from runjury_kit.database.columns import now
from runjury_kit.keyring import Keyring
from runjury_registry.openid import service
from runjury_registry.openid.client import Identity, open_client, verified_claims
from runjury_registry.people import store as people
from runjury_registry.tenant import Registry, Tenant

FLOW_TIME = timedelta(minutes=10)
GOOGLE = "https://accounts.google.com"
_GOOGLES_OWN_DOMAINS = ("gmail.com", "googlemail.com")
_EMAIL: TypeAdapter[str] = TypeAdapter(Email)


class _Flow(Record):
    organization: str
    issuer: str
    redirect_uri: str
    state: str
    nonce: str
    verifier: str
    until: datetime


async def start(registry: Registry, asked: OpenIdStart) -> OpenIdStarted:
    context = registry.context
    provider = await registry.read(asked.organization, service.get_provider)
    back = asked.redirect_uri
    is_ours = (own := context.settings.public_url) and back.startswith(f"{own.rstrip('/')}/")
    if not (is_loopback(back) or back in provider.redirect_uris or is_ours):
        raise invalid_field("redirect_uri", "is not among the return addresses of single sign-on; an admin can add it")
    client = await context.shared.get(open_client, context)
    found = await client.discovered(asked.organization, provider)
    state, nonce, verifier = (secrets.token_urlsafe(32) for _ in range(3))
    flow = _Flow(
        **dict(asked), issuer=provider.issuer, state=state, nonce=nonce, verifier=verifier, until=now() + FLOW_TIME
    )
    query = {
        "response_type": "code",
        "client_id": provider.client_id,
        "redirect_uri": back,
        "scope": "openid email",
        "state": state,
        "nonce": nonce,
        "code_challenge": base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"="),
        "code_challenge_method": "S256",
    }
    url = f"{found.authorization_endpoint}{'&' if '?' in found.authorization_endpoint else '?'}{urlencode(query)}"
    return OpenIdStarted(url=url, flow=context.keyring.seal(flow.model_dump_json()))


async def finish(registry: Registry, returned: OpenIdFinish) -> NewSession:
    flow = _pending(registry.context.keyring, returned)
    provider, identity = await _identify(registry, flow, returned)
    # A refusal is returned and not raised, so that its audit entry is committed.
    outcome = await registry.change(flow.organization, _admit, registry, provider, identity, returned.device)
    if isinstance(outcome, str):
        raise Refused(403, outcome)
    return outcome


def _pending(keyring: Keyring, returned: OpenIdFinish) -> _Flow:
    try:
        flow = _Flow.model_validate_json(keyring.unseal(returned.flow))
    except (Refused, ValueError):
        raise invalid_field("flow", "is not what starting a sign-in returned") from None
    if not secrets.compare_digest(flow.state.encode(), returned.state.encode()):
        raise Refused(403, "The state belongs to another sign-in. Start again.")
    if flow.until <= now():
        raise Refused(403, "The sign-in took too long. Start again.")
    return flow


async def _identify(registry: Registry, flow: _Flow, returned: OpenIdFinish) -> tuple[Provider, Identity]:
    provider, secret = await registry.read(flow.organization, service.with_secret)
    client = await registry.context.shared.get(open_client, registry.context)
    found = await client.discovered(flow.organization, provider)
    # RFC 9207: a code from one provider must never be sent to another.
    names_itself = returned.iss is not None or found.authorization_response_iss_parameter_supported
    if provider.issuer != flow.issuer or (names_itself and returned.iss != found.issuer):
        raise Refused(403, "The code does not name this organization's identity provider in `iss`. Start again.")
    grant = {"code": returned.code, "redirect_uri": flow.redirect_uri, "code_verifier": flow.verifier}
    tokens = await client.redeem(found, provider.client_id, secret, grant)
    keys = await client.keys(found)
    claims = verified_claims(tokens.id_token, keys, issuer=found.issuer, client_id=provider.client_id, nonce=flow.nonce)
    try:
        identity = Identity.model_validate(claims)
        if (identity.email is None or identity.email_verified is None) and found.userinfo_endpoint:
            told = await client.user(found.userinfo_endpoint, tokens.access_token)
            if told.sub == identity.sub and told.email and identity.email_verified is not False:
                identity = told.model_copy(update={"hd": identity.hd})
        return provider, identity.model_copy(update={"email": _EMAIL.validate_python(identity.email)})
    except ValidationError:
        raise Refused(403, "The identity provider gave no usable mail address.") from None


def _admit(
    tenant: Tenant, registry: Registry, provider: Provider, identity: Identity, device: str | None
) -> NewSession | str:
    """Start a session for the identity, or say why it gets none."""
    email = identity.email or ""
    row = people.find(tenant, email)
    issuer = digest(provider.issuer.rstrip("/"))
    subject = f"{issuer} {digest(identity.sub)}"
    if not (provider.assume_verified if identity.email_verified is None else identity.email_verified):
        refusal = f"The identity provider does not say that {email} is verified."
    elif _is_personal_account(provider, identity):
        refusal = f"{email} has signed in from a personal Google account. Use the one that your company manages."
    elif row is None and email.rpartition("@")[2] not in provider.viewer_domains:
        refusal = f"{email} is not among this organization's people. Ask one of its admins."
    elif row is None and people.was_removed(tenant, email, subject):
        refusal = f"{email} was removed from this organization. One of its admins can add you again."
    elif row and row.subject and row.subject.startswith(issuer) and row.subject != subject:
        # A provider can give an address to somebody new. It never does that with a subject.
        refusal = f"{email} has signed in from another account of this provider. An admin can add it afresh."
    else:
        person = people.view(row) if row else people.create(tenant, email, "viewer", None)
        if row is None:
            tenant.log("create_person", person, method="openid")
        person = people.change(tenant, person.id, subject=subject)
        return people.start_session(tenant, person, "openid", registry.context.settings.session_seconds, device)
    if row:
        tenant.log("sign_in_failed", people.view(row), method="openid")
    return refusal


def _is_personal_account(provider: Provider, identity: Identity) -> bool:
    """Anybody who could once read a company's mailbox can keep a Google account with its address, verified for good."""
    domain = (identity.email or "").rpartition("@")[2]
    if provider.issuer.rstrip("/") != GOOGLE or domain in _GOOGLES_OWN_DOMAINS:
        return False
    return domain in provider.viewer_domains and (identity.hd or "").lower() not in provider.viewer_domains
