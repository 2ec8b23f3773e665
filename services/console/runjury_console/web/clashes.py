"""Publishing a draft, of an agent or of an evaluation, that may clash with what was published since it was begun."""

from fastapi import Response

from runjury_base.problems import FieldError, Refused
from runjury_client.api import Api
from runjury_console.web.context import PageContext
from runjury_console.web.wording import placed, sentence
from runjury_contracts.evaluations.evaluations import BOTH_CHANGED
from runjury_kit.transport import Reply

KEEP_MINE = "overrule"
"""In the query of a draft's page and of its publishing: the version that it clashed with."""


async def publish_draft(ctx: PageContext, owner: Api, draft: int) -> Reply:
    """Raises Refused. With "Keep mine" the draft overrules the version that it was seen to clash with, and no later."""
    overrule = ctx.request.query_params.get(KEEP_MINE)
    return await owner.at("drafts", draft, "publish").send("POST", overrule=overrule)


def is_clash(refusal: Refused) -> bool:
    return refusal.problem.status == 409 and bool(refusal.problem.errors)


def back_to_draft(ctx: PageContext, clash: Refused, page: str, newest: int) -> Response:
    """`page` is the draft's address, which has a query. It then offers "Keep mine", if that would settle the clash."""
    errors = clash.problem.errors
    notice = f"The draft clashes with version {newest}, so nothing was published."
    if unsettled := [error for error in errors if not error.message.startswith(BOTH_CHANGED)]:
        return ctx.redirect(page, f"{notice} Edit the draft. {placed(unsettled[0])}", "warn")
    parts = ", ".join(dict.fromkeys(map(_part, errors)))
    return ctx.redirect(f"{page}&{KEEP_MINE}={newest}", f"{notice} Both changed: {parts}.", "warn")


def _part(error: FieldError) -> str:
    where = " ".join(sentence(part).lower() for part in error.location if isinstance(part, str))
    what = error.message.removeprefix(BOTH_CHANGED).strip()
    return where if what in ("it", "them") else f"{where} ({what})"
