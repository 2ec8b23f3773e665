"""One request for a page: who asks, what they sent, what they may see, and the ways to answer."""

import hmac
import re
import secrets
from collections.abc import AsyncIterator, Callable, Collection
from dataclasses import dataclass
from typing import Annotated, Any, Literal
from urllib.parse import quote, unquote

from fastapi import APIRouter, Depends
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from runjury_base.problems import Refused
from runjury_client.api import Api
from runjury_console.forms.body import read_fields
from runjury_console.forms.form import Form
from runjury_console.web.links import local, url
from runjury_console.web.templates import render
from runjury_contracts.access.callers import Capability
from runjury_contracts.access.openid import is_loopback
from runjury_contracts.access.people import Me
from runjury_kit.settings import Settings
from runjury_kit.transport import Reply, Transport
from runjury_kit.web.bodies import read_body


@dataclass(frozen=True)
class Site:
    """What is the same for every request."""

    gateway: Transport
    settings: Settings
    sample: bool = False
    """Whether the data is the demo's, which every page then says."""


SESSION = "runjury_session"
BROWSER = "runjury_browser"
NOTICE = "runjury_notice"
THEME = "runjury_theme"
THEMES = ("system", "light", "dark")
SIGN_IN_BYTES = 64 * 1024


class PageContext:
    """A route's `ctx`: the API as the person who is signed in, the form that they sent, and their cookies."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.site: Site = request.app.state.site
        token = request.cookies.get(SESSION, "")
        is_token = re.fullmatch(r"[\w-]+", token, re.ASCII)
        self.api = Api(self.site.gateway, token if is_token else "", omits_empty=True)
        self.me: Me | None = None
        self.sent = FormData()
        """The fields and files of a POST, as they came."""
        self.form = Form()
        """The document that they make."""
        self.notice_look, _, self.notice = unquote(request.cookies.get(NOTICE, "")).partition(":")
        self.theme = next((name for name in THEMES if name == request.cookies.get(THEME)), THEMES[0])
        self._browser = request.cookies.get(BROWSER) or secrets.token_urlsafe(24)

    @property
    def admin(self) -> bool:
        return self.me is not None and self.me.role == "admin"

    @property
    def csrf(self) -> str:
        """Proves that the console served a form. It outlasts a session, so a form survives signing in again."""
        person = self.me.person if self.me else None
        return hmac.new(self._browser.encode(), (person or "").encode(), "sha256").hexdigest()

    @property
    def scripted(self) -> bool:
        """Whether the console's script asks, and not the browser by itself."""
        return "runjury-script" in self.request.headers

    def here(self, **changes: object) -> str:
        """This page's address, with some parameters changed."""
        query = {name: self.request.query_params.getlist(name) for name in self.request.query_params}
        return quote(self.request.scope["path"]) + url(**query | changes).removeprefix("/")

    def openid_return_address(self, organization: str) -> str:
        """Where an organization's identity provider sends people back to."""
        asked = str(self.request.base_url)
        public = self.site.settings.public_url
        # `localhost` and `127.0.0.1` do not share cookies, so on loopback the browser returns to the one that it used.
        base = public if public and not (is_loopback(public) and is_loopback(asked)) else asked
        return base.rstrip("/") + url("sign-in", "openid", organization)

    def can(self, *capabilities: Capability) -> bool:
        return self.me is not None and all(self.me.capabilities[name].on for name in capabilities)

    def require(self, *needs: Capability) -> None:
        if not self.can(*needs):
            raise SwitchedOff(needs)

    def require_admin(self) -> None:
        """For a page that only leads to a change. The API decides who may make it."""
        if not self.admin:
            raise Refused(403, "Only an admin can do this, and you are a viewer. An admin can change your role.")

    def form_or(self, initial: Form) -> Form:
        """The form that was sent, if it is this one."""
        return self.form if self.request.method == "POST" and self.form.name == initial.name else initial

    def editing(self, stored: Form, only: Collection[str] | None = None) -> Form:
        """As `form_or`, but a save undoes nothing that somebody else has saved meanwhile.

        The API merges what has versions. For such a form, `only` names the fields that have none.
        """
        form = self.form_or(stored)
        form.catch_up({name: value for name, value in stored.data.items() if only is None or name in only})
        return form

    def filters(self, **defaults: str) -> Form:
        """A form whose fields are this page's query."""
        given = {name: value for name, value in self.request.query_params.items() if value and name != "cursor"}
        return Form(defaults | given, "filters", plain=True)

    def field(self, name: str) -> str | None:
        """Of a form that is only a button."""
        return str(self.sent.get(name, "")) or None

    def back(self, notice: str | None = None) -> Response:
        """To the page that such a button was on."""
        return self.redirect(local(self.field("back")), notice)

    def page(self, template: str, /, **context: object) -> Response:
        response = HTMLResponse(render(template, self, context))
        if BROWSER not in self.request.cookies:
            self.remember(response, BROWSER, self._browser)
        if self.notice:
            self.remember(response, NOTICE, None)
        return response

    def redirect(self, target: str, notice: str | None = None, look: Literal["good", "warn"] = "good") -> Response:
        """The next page shows `notice` once."""
        # A script would follow a 303 itself, and the page would be made twice.
        response = Response(status_code=204 if self.scripted else 303, headers={"location": target})
        if notice:
            self.remember(response, NOTICE, quote(f"{look}:{notice[:300]}", safe=""))
        return response

    def download(self, reply: Reply) -> Response:
        """Hands on a file that the API made."""
        kept = {name: reply.headers[name] for name in ("content-type", "content-disposition") if name in reply.headers}
        return Response(reply.body, headers={"content-disposition": "attachment"} | kept)

    def remember(self, response: Response, cookie: str, value: str | None, seconds: int | None = None) -> None:
        """None forgets the cookie."""
        lifetime = 0 if value is None else seconds
        response.set_cookie(cookie, value or "", lifetime, secure=self._is_encrypted, httponly=True)

    @property
    def _is_encrypted(self) -> bool:
        """Whether the browser came by TLS, which a proxy has ended. A false claim only costs its sender the cookie."""
        headers = self.request.headers
        signs = (self.site.settings.public_url, headers.get("origin"), headers.get("x-forwarded-proto"))
        return any(sign and sign.startswith("https") for sign in signs)

    async def receive(self) -> None:
        """Reads a POST, and refuses it unless it came from a form of the console."""
        if self.request.method == "POST":
            limits = self.site.settings.limits
            if self.me is None:
                limits = limits.model_copy(update={"max_body_bytes": SIGN_IN_BYTES})
            self.sent = await read_fields(self.request, await read_body(self.request, limits))
            self._refuse_forgery()
            self.form = Form.submitted(self.sent)

    def _refuse_forgery(self) -> None:
        # A neighbouring host or port can plant a cookie, and so know the token. It cannot hide where its form was.
        ours = self.request.headers.get("sec-fetch-site", "same-origin") in ("same-origin", "none")
        sent = self.sent.get("csrf")
        if not (ours and isinstance(sent, str) and hmac.compare_digest(sent.encode(), self.csrf.encode())):
            raise Refused(403, "This form is out of date, or came from another site. Reload the page and try again.")


async def _anonymous(request: Request) -> AsyncIterator[PageContext]:
    ctx = request.state.ctx = PageContext(request)
    await ctx.receive()
    yield ctx
    await ctx.sent.close()


async def _signed_in(request: Request) -> AsyncIterator[PageContext]:
    ctx = request.state.ctx = PageContext(request)
    if not ctx.api.token:
        raise Refused(401, "Nobody is signed in.")
    ctx.me = await ctx.api.at("me").get(Me)
    # A notice's link names its organization, since another may have an agent of the same name.
    if request.query_params.get("organization", "") not in ("", ctx.me.organization):
        raise Refused(401, "This page is of another organization.")
    await ctx.receive()
    yield ctx
    await ctx.sent.close()


Anonymous = Annotated[PageContext, Depends(_anonymous)]
SignedIn = Annotated[PageContext, Depends(_signed_in)]


class SwitchedOff(Exception):
    def __init__(self, needs: tuple[Capability, ...]) -> None:
        self.needs = needs


class PageRouter(APIRouter):
    """Pages for people who are signed in. While a capability in `needs` is off, they only say so."""

    def __init__(self, *needs: Capability, prefix: str = "") -> None:
        async def switched_on(ctx: SignedIn) -> None:
            ctx.require(*needs)

        super().__init__(prefix=prefix, dependencies=[Depends(switched_on)])

    def form(self, path: str) -> Callable[[Any], Any]:
        """A page that is sent back to itself, so that a refusal finds it as it was."""
        return self.api_route(path, methods=["GET", "POST"])
