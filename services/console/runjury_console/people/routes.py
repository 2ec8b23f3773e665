from fastapi import Response

from runjury_console.forms.form import Form
from runjury_console.web.choices import with_expiry
from runjury_console.web.context import PageRouter, SignedIn
from runjury_contracts.access.openid import Provider, ProviderSpec, ProviderTest
from runjury_contracts.access.people import NewPersonalToken, Person, PersonalToken, Session

router = PageRouter()


@router.form("/settings/people")
async def people(ctx: SignedIn, cursor: str | None = None) -> Response:
    form = ctx.form_or(Form({"role": "viewer"}))
    api = ctx.api.at("people")
    if form.action:
        with form.refusals():
            added = await api.call("POST", Person, form.document())
            return ctx.redirect("/settings/people", f"{added.email} is added.")
    page = await api.page(Person, cursor=cursor) if ctx.admin else None
    provider = await ctx.api.at("identity-provider").find(Provider) if ctx.admin else None
    return ctx.page("settings/people.html", form=form, page=page, provider=provider)


@router.form("/settings/people/{person}")
async def person(ctx: SignedIn, person: str) -> Response:
    ctx.require_admin()
    api = ctx.api.at("people", person)
    found = await api.get(Person)
    forms = {"role": ctx.editing(Form({"role": found.role}, "role")), "password": ctx.form_or(Form({}, "password"))}
    for name, form in forms.items():
        if form.action:
            with form.refusals():
                await api.at(name).send("PUT", form.document())
                return ctx.redirect("/settings/people", f"The {name} of {found.email} is saved.")
    return ctx.page("settings/person.html", person=found, forms=forms)


@router.post("/settings/people/{person}/remove")
async def remove(ctx: SignedIn, person: str) -> Response:
    await ctx.api.at("people", person).send("DELETE")
    return ctx.redirect("/settings/people", "The person is removed.")


@router.form("/settings/sign-in")
async def provider(ctx: SignedIn) -> Response:
    api = ctx.api.at("identity-provider")
    found = await api.find(Provider) if ctx.admin else None
    address = ctx.openid_return_address(ctx.me.organization if ctx.me else "")
    form = ctx.editing(Form.of(found, ProviderSpec) if found else Form({"redirect_uris": [address]}))
    tested = None
    if form.action:
        with form.refusals():
            await api.send("PUT", form.document())
            if form.action != "test":
                return ctx.redirect(ctx.here(), "Single sign-on is saved.")
            tested = await api.at("test").call("POST", ProviderTest)
            found = await api.get(Provider)
            form = Form.of(found, ProviderSpec)
            form.catch_up(form.data)
    everybody = await ctx.api.at("people").every(Person) if found else []
    dependants = [one.email for one in everybody if not one.has_password]
    return ctx.page(
        "settings/sign_in.html", form=form, provider=found, address=address, tested=tested, dependants=dependants
    )


@router.post("/settings/sign-in/remove")
async def remove_provider(ctx: SignedIn) -> Response:
    await ctx.api.at("identity-provider").send("DELETE")
    return ctx.back("Single sign-on is removed.")


@router.form("/account")
async def account(ctx: SignedIn) -> Response:
    password = ctx.form_or(Form({}, "password"))
    token = ctx.form_or(Form({"days": 90}, "token"))
    if password.action:
        with password.refusals():
            await ctx.api.at("me", "password").send("PUT", password.document())
            return ctx.redirect("/account", "Your password is changed.")
    if token.action:
        with token.refusals():
            made = await ctx.api.at("tokens").call("POST", NewPersonalToken, with_expiry(token.document()))
            return ctx.page("settings/secret.html", name=made.name, secret=made.token, back="/account")
    return ctx.page(
        "settings/account.html",
        password=password,
        token=token,
        tokens=await ctx.api.at("tokens").every(PersonalToken),
        sessions=await ctx.api.at("sessions").every(Session),
    )


@router.post("/account/tokens/{token}/revoke")
async def revoke_token(ctx: SignedIn, token: str) -> Response:
    await ctx.api.at("tokens", token).send("DELETE")
    return ctx.back("The token is revoked.")


@router.post("/account/sessions/{session}/end")
async def end_session(ctx: SignedIn, session: str) -> Response:
    await ctx.api.at("sessions", session).send("DELETE")
    return ctx.back("The session is ended.")
