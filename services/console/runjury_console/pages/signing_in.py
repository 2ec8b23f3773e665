"""Signing in with a password or at an identity provider, and signing out."""

from datetime import UTC, datetime

from fastapi import APIRouter, Response

from runjury_base.problems import Refused
from runjury_console.forms.form import Form
from runjury_console.web.links import local, url
from runjury_console.web.visit import SESSION, Anybody, SignedIn, Visit
from runjury_contracts.access.callers import DEFAULT_ORGANIZATION
from runjury_contracts.access.openid import OpenIdStarted, is_loopback
from runjury_contracts.access.people import NewSession

router = APIRouter()
FLOW, FLOW_SECONDS = "runjury_flow", 600


@router.get("/sign-in")
async def sign_in_page(visit: Anybody, organization: str = DEFAULT_ORGANIZATION) -> Response:
    return visit.page("sign_in.html", form=Form({"organization": organization}, "sign-in"))


@router.post("/sign-in")
async def sign_in(visit: Anybody, next: str = "/") -> Response:
    form = visit.form
    with form.refusals():
        given = form.document()
        if form.action == "openid":
            return await _leave_for_provider(visit, str(given.get("organization", DEFAULT_ORGANIZATION)), next)
        return _admit(visit, await visit.api.at("sessions").call("POST", NewSession, given), next)
    return visit.page("sign_in.html", form=form)


@router.get("/sign-in/openid/{organization}")
async def return_from_provider(visit: Anybody, organization: str) -> Response:
    form, query = Form({"organization": organization}, "sign-in"), visit.request.query_params
    with form.refusals():
        begun_for, flow, next = (*visit.request.cookies.get(FLOW, "").split("|", 2), "", "")[:3]
        # One organization's provider must never be sent a code that another's gave.
        if not flow or begun_for != url(organization):
            raise Refused(400, "This sign-in was not begun in this browser, or took too long. Try again.")
        if "code" not in query:
            raise Refused(400, "The identity provider did not let you in.")
        returned = {name: query[name] for name in ("code", "state", "iss") if name in query}
        session = await visit.api.at("sessions", "openid", "finish").call(
            "POST", NewSession, {"flow": flow, **returned}
        )
        response = _admit(visit, session, next)
        visit.remember(response, FLOW, None)
        return response
    return visit.page("sign_in.html", form=form)


@router.post("/sign-out")
async def sign_out(visit: SignedIn) -> Response:
    await visit.api.at("sessions", "current").send("DELETE")
    response = visit.redirect(url("sign-in"), "You are signed out.")
    visit.remember(response, SESSION, None)
    return response


def return_address(visit: Visit, organization: str) -> str:
    """Where an organization's provider sends people back to."""
    asked, public = str(visit.request.base_url), visit.site.settings.public_url
    # `localhost` and `127.0.0.1` do not share cookies, so on loopback the browser returns to the one that it used.
    base = public if public and not (is_loopback(public) and is_loopback(asked)) else asked
    return base.rstrip("/") + url("sign-in", "openid", organization)


async def _leave_for_provider(visit: Visit, organization: str, next: str) -> Response:
    asked = {"organization": organization, "redirect_uri": return_address(visit, organization)}
    started = await visit.api.at("sessions", "openid", "start").call("POST", OpenIdStarted, asked)
    # The page's policy lets no form be redirected to another origin.
    response = visit.redirect(started.url) if visit.scripted else visit.page("leaving.html", target=started.url)
    visit.remember(response, FLOW, f"{url(organization)}|{started.flow}|{local(next[:500])}", FLOW_SECONDS)
    return response


def _admit(visit: Visit, session: NewSession, next: str) -> Response:
    response = visit.redirect(local(next))
    visit.remember(response, SESSION, session.token, int((session.expires_at - datetime.now(UTC)).total_seconds()))
    return response
