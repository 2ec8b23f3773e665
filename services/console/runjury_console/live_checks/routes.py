from fastapi import Response

from runjury_console.agents.dependencies import AgentInPath
from runjury_console.live_checks.editor import ChecksEditor, tried, with_checks
from runjury_console.web.context import PageRouter, SignedIn

router = PageRouter("agents")


@router.form("/agents/{agent}/checks")
async def edit(ctx: SignedIn, selected: AgentInPath) -> Response:
    form = selected.editing(selected.as_form())
    if form.action:
        with form.refusals():
            return await selected.save(with_checks(form, selected.shown), form.action)
    editor = await ChecksEditor.of(ctx, form)
    return selected.page("checks", form=form, editor=editor, moves_to=await selected.model_after_saving())


@router.post("/trial")
async def trial(ctx: SignedIn) -> Response:
    """A part of a page, for the script to put under the sample as it is typed."""
    rows = {str(row.path[-1]): row.value for row in ctx.form("live_checks").rows()}
    return ctx.page("agents/trial.html", tried=await tried(ctx, rows.get(str(ctx.field("check")), {})))
