"""The organization's people, and how they sign in."""

from fastapi import Response

from runjury_console.forms.form import Form
from runjury_console.pages.signing_in import return_address
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn
from runjury_contracts.access.openid import Provider, ProviderSpec
from runjury_contracts.access.people import Person

router = Pages(prefix="/settings")


@router.form("/people")
async def people(visit: SignedIn, cursor: str | None = None) -> Response:
    form, api = visit.form_or(Form({"role": "viewer"})), visit.api.at("people")
    if form.action:
        with form.refusals():
            added = await api.call("POST", Person, form.document())
            return visit.redirect("/settings/people", f"{added.email} is added.")
    page = await api.page(Person, cursor=cursor) if visit.admin else None
    return visit.page("settings/people.html", form=form, page=page)


@router.form("/people/{person}")
async def person(visit: SignedIn, person: str) -> Response:
    api = visit.api.at("people", person)
    found = await api.get(Person)
    forms = {"role": visit.form_or(Form({"role": found.role}, "role")), "password": visit.form_or(Form({}, "password"))}
    for name, form in forms.items():
        if form.action:
            with form.refusals():
                await api.at(name).send("PUT", form.document())
                return visit.redirect("/settings/people", f"The {name} of {found.email} is saved.")
    return visit.page("settings/person.html", person=found, forms=forms)


@router.post("/people/{person}/remove")
async def remove(visit: SignedIn, person: str) -> Response:
    await visit.api.at("people", person).send("DELETE")
    return visit.redirect("/settings/people", "The person is removed.")


@router.form("/sign-in")
async def provider(visit: SignedIn) -> Response:
    api = visit.api.at("identity-provider")
    found = await api.find(Provider) if visit.admin else None
    address = return_address(visit, visit.me.organization if visit.me else "")
    form = visit.form_or(Form.of(found, ProviderSpec) if found else Form({"redirect_uris": [address]}))
    if form.action:
        with form.refusals():
            await api.send("PUT", form.document())
            return visit.redirect(visit.address, "Single sign-on is saved.")
    return visit.page("settings/sign_in.html", form=form, provider=found, address=address)


@router.post("/sign-in/remove")
async def remove_provider(visit: SignedIn) -> Response:
    await visit.api.at("identity-provider").send("DELETE")
    return visit.back("Single sign-on is removed.")
