from datetime import UTC, datetime
from urllib.parse import parse_qs

from fastapi import APIRouter, Response

from runjury_base.problems import Refused
from runjury_console.forms.form import Form
from runjury_console.sign_in.devices import device_of
from runjury_console.web.context import SESSION, Anonymous, PageContext, SignedIn
from runjury_console.web.links import local, url
from runjury_contracts.access.callers import DEFAULT_ORGANIZATION
from runjury_contracts.access.openid import OpenIdStarted
from runjury_contracts.access.people import NewSession

router = APIRouter()
FLOW = "runjury_flow"
FLOW_SECONDS = 600
ORGANIZATION = "runjury_organization"
ORGANIZATION_SECONDS = 365 * 86400


@router.get("/sign-in")
async def sign_in_page(ctx: Anonymous, organization: str = "", next: str = "/") -> Response:
    [linked, *_] = parse_qs(next.partition("?")[2]).get("organization", [""])
    chosen = organization or linked or ctx.request.cookies.get(ORGANIZATION) or DEFAULT_ORGANIZATION
    return ctx.page("sign_in.html", form=Form({"organization": chosen}, "sign-in"), linked=linked)


@router.post("/sign-in")
async def sign_in(ctx: Anonymous, next: str = "/") -> Response:
    form = ctx.form
    with form.refusals():
        given = form.document()
        if form.action == "openid":
            return await _leave_for_provider(ctx, str(given.get("organization", DEFAULT_ORGANIZATION)), next)
        return _admit(ctx, await ctx.api.at("sessions").call("POST", NewSession, given | _device(ctx)), next)
    return ctx.page("sign_in.html", form=form)


@router.get("/sign-in/openid/{organization}")
async def return_from_provider(ctx: Anonymous, organization: str) -> Response:
    form = Form({"organization": organization}, "sign-in")
    query = ctx.request.query_params
    with form.refusals():
        begun_for, flow, next = (*ctx.request.cookies.get(FLOW, "").split("|", 2), "", "")[:3]
        # One organization's provider must never be sent a code that another's gave.
        if not flow or begun_for != url(organization):
            raise Refused(400, "This sign-in was not begun in this browser, or took too long. Try again.")
        if "code" not in query:
            raise Refused(400, "The identity provider did not let you in.")
        returned = {name: query[name] for name in ("code", "state", "iss") if name in query} | _device(ctx)
        session = await ctx.api.at("sessions", "openid", "finish").call("POST", NewSession, {"flow": flow, **returned})
        response = _admit(ctx, session, next)
        ctx.remember(response, FLOW, None)
        return response
    return ctx.page("sign_in.html", form=form)


@router.post("/sign-out")
async def sign_out(ctx: SignedIn) -> Response:
    await ctx.api.at("sessions", "current").send("DELETE")
    response = ctx.redirect(url("sign-in"), "You are signed out.")
    ctx.remember(response, SESSION, None)
    return response


async def _leave_for_provider(ctx: PageContext, organization: str, next: str) -> Response:
    request = {"organization": organization, "redirect_uri": ctx.openid_return_address(organization)}
    started = await ctx.api.at("sessions", "openid", "start").call("POST", OpenIdStarted, request)
    # The page's policy lets no form be redirected to another origin.
    response = ctx.redirect(started.url) if ctx.scripted else ctx.page("leaving.html", target=started.url)
    ctx.remember(response, FLOW, f"{url(organization)}|{started.flow}|{local(next[:500])}", FLOW_SECONDS)
    return response


def _admit(ctx: PageContext, session: NewSession, next: str) -> Response:
    response = ctx.redirect(local(next))
    ctx.remember(response, SESSION, session.token, int((session.expires_at - datetime.now(UTC)).total_seconds()))
    ctx.remember(response, ORGANIZATION, session.person.organization, ORGANIZATION_SECONDS)
    return response


def _device(ctx: PageContext) -> dict[str, str]:
    return {"device": device_of(ctx.request.headers.get("user-agent", ""))}
