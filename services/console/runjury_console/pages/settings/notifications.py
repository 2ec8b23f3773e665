"""Where alerts go, and whether they arrived."""

from typing import get_args

from fastapi import Response

from runjury_console.forms.form import Form
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn
from runjury_contracts.live.notifications import Delivery, NoticeKind, Notifications

router = Pages(prefix="/settings/notifications")
KINDS = get_args(NoticeKind)
_NOWHERE = "Saved, but a test has nowhere to go. Give a mail address or a Slack webhook."


@router.form("")
async def notifications(visit: SignedIn, cursor: str | None = None) -> Response:
    if not visit.admin:
        return visit.page("settings/notifications.html")
    api = visit.api.at("notifications")
    stored = await api.get(Notifications)
    switches = {kind: kind not in stored.disabled_kinds for kind in KINDS}
    form = visit.form_or(Form({"emails": stored.emails, "_on": switches}))
    if form.action:
        with form.refusals():
            spec = form.document()
            on = spec.pop("_on", {})
            await api.send("PUT", spec | {"disabled_kinds": [kind for kind in KINDS if not on.get(kind)]})
            if form.action != "test":
                return visit.redirect("/settings/notifications", "The notifications are saved.")
            tested = await api.at("test").attempt("POST")
            if tested.status == 409:
                return visit.redirect("/settings/notifications", _NOWHERE, "warn")
            tested.check()
            return visit.redirect("/settings/notifications", "Saved. The deliveries below show how the test went.")
    page = await api.at("deliveries").page(Delivery, cursor=cursor, limit=20)
    return visit.page("settings/notifications.html", form=form, stored=stored, page=page)
