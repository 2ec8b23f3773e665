"""The evaluations that schedules follow, as they are published at this moment."""

from runjury_base.pages import Page
from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_kit.peers import segment
from runjury_kit.service import Context


async def find(context: Context, organization: str, name: str) -> EvaluationSummary | None:
    target = f"/internal/evaluations/{segment(name)}"
    try:
        return await context.peer("registry").ask(organization, target, EvaluationSummary)
    except Refused as refusal:
        if refusal.problem.status == 404:
            return None
        raise


async def reached(context: Context, caller: Caller, name: str) -> EvaluationSummary | None:
    found = await find(context, caller.organization, name)
    return found if found and caller.reaches(*found.agents) else None


async def all_reached(context: Context, caller: Caller) -> list[EvaluationSummary]:
    reader, found, query = Caller(organization=caller.organization, key="", scopes=["read"]), [], "limit=500"
    while True:
        page = await context.peer("registry").ask(reader, f"/v1/evaluations?{query}", Page[EvaluationSummary])
        found += [evaluation for evaluation in page.items if caller.reaches(*evaluation.agents)]
        if not page.next:
            return found
        query = f"limit=500&cursor={page.next}"
