"""The password, sessions and tokens of the person who is signed in."""

from fastapi import Response

from runjury_console.forms.form import Form
from runjury_console.pages.periods import with_expiry
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn
from runjury_contracts.access.people import NewPersonalToken, PersonalToken, Session

router = Pages(prefix="/account")


@router.form("")
async def account(visit: SignedIn) -> Response:
    password, token = visit.form_or(Form({}, "password")), visit.form_or(Form({"days": 90}, "token"))
    if password.action:
        with password.refusals():
            await visit.api.at("me", "password").send("PUT", password.document())
            return visit.redirect("/account", "Your password is changed.")
    if token.action:
        with token.refusals():
            made = await visit.api.at("tokens").call("POST", NewPersonalToken, with_expiry(token.document()))
            return visit.page("settings/secret.html", name=made.name, secret=made.token, back="/account")
    return visit.page(
        "settings/account.html",
        password=password,
        token=token,
        tokens=await visit.api.at("tokens").every(PersonalToken),
        sessions=(await visit.api.at("sessions").page(Session)).items,
    )


@router.post("/tokens/{token}/revoke")
async def revoke(visit: SignedIn, token: str) -> Response:
    await visit.api.at("tokens", token).send("DELETE")
    return visit.back("The token is revoked.")


@router.post("/sessions/{session}/end")
async def end(visit: SignedIn, session: str) -> Response:
    await visit.api.at("sessions", session).send("DELETE")
    return visit.back("The session is ended.")
