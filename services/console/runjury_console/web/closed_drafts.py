"""A draft gets a new number with each save, so Back and other tabs ask for numbers that are gone."""

from runjury_base.problems import Refused, not_found
from runjury_console.web.context import PageContext
from runjury_contracts.evaluations.evaluations import DraftSummary


def successor(
    ctx: PageContext, closed: int, drafts: list[DraftSummary], newest: int | None, gone: str | None = None
) -> int:
    """The version to show in its place. An editor that was sent is drawn again, and nothing is saved."""
    person = ctx.me.person if ctx.me else None
    later = [draft.version for draft in drafts if draft.version > closed and draft.author == person]
    found = min(later, default=newest)
    if found is None or closed < 1:
        raise not_found("version", closed)
    gone = gone or f"There is no draft {closed} any more."
    instead = f"{'draft' if later else 'version'} {found}"
    if ctx.request.method == "GET":
        ctx.notice_look = "warn"
        ctx.notice = f"{gone} This is {instead}."
    elif "kept" in ctx.sent:
        ctx.form.action = None
        ctx.form.problem = f"{gone} Save again to put what is here over {instead}."
    else:
        raise Refused(409, f"{gone} Reload the page.")
    return found
