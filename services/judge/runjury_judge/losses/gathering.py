"""The first stage of an analysis: each failure becomes a job."""

from datetime import datetime
from functools import partial
from urllib.parse import urlencode

from sqlalchemy import Connection

from runjury_base.pages import Page
from runjury_base.problems import Refused
from runjury_contracts.runs.analyses import FailedStep
from runjury_contracts.turns.erasures import Mark, marks_of
from runjury_judge.losses.domain.failures import Plan, Task, failures_of
from runjury_judge.losses.means import Means
from runjury_judge.losses.store import analyses
from runjury_judge.tables import losses, schema
from runjury_kit.jobs.queue import Lease, LeaseLost
from runjury_kit.peers import segment
from runjury_kit.tombstones import Tombstones

_STEPS_A_PAGE = 50


async def gather(means: Means, lease: Lease[Task], row: analyses.Stored) -> None:
    """Each page is stored with its cursor, so that a worker which takes over goes on from there."""
    db = means.context.db
    while not row.gathered:
        lease.ensure()
        try:
            page = await _fetch(means, row)
        except Refused as refusal:
            if row.run_id and refusal.problem.status == 404:
                await db.write(partial(analyses.erase, analysis=row.id))
            else:
                reason = f"The failures could not be read. {refusal}"
                await db.write(partial(analyses.end, analysis=row.id, status="failed", reason=reason))
            return
        row = await db.write(partial(_store, means, lease, page))


async def _fetch(means: Means, row: analyses.Stored) -> Page[FailedStep]:
    plan: Plan = row.plan
    query = {"limit": _STEPS_A_PAGE, **({"cursor": row.cursor} if row.cursor else {})}
    if row.run_id:
        owner, path = "orchestrator", f"/internal/runs/{segment(row.run_id)}/failures"
    else:
        owner, path = "aggregator", "/internal/failures"
        query |= plan.request.model_dump(mode="json", include={"agent", "since", "until"})
    target = f"{path}?{urlencode(query)}"
    return await means.context.peer(owner).ask(row.organization, target, Page[FailedStep], wait=60)


def _whose(organization: str, step: FailedStep) -> tuple[str, list[Mark], datetime]:
    return organization, marks_of(step.subject.thread, step.subject.user), step.subject.happened


def _store(means: Means, lease: Lease[Task], page: Page[FailedStep], connection: Connection) -> analyses.Stored:
    steps = Tombstones(schema).surviving(connection, page.items, partial(_whose, lease.organization))
    if (row := analyses.held(connection, lease)) is None:
        raise LeaseLost
    most = row.plan.request.max_failures
    failures = [failure for step in steps for failure in failures_of(step)]
    kept = failures[: most - row.failures]
    notes = []
    if len(kept) < len(failures):
        which = "first" if row.run_id else "newest"
        notes = [f"Only the {which} {most:,} failures were analysed. There are more: raise max_failures."]
    gathered = page.next is None or bool(notes)
    analyses.add_failures(connection, row, kept, means.wake)
    counts = {"failures": row.failures + len(kept), "cursor": page.next}
    analyses.advance(connection, row, means.wake, gathered=gathered, notes=notes, **counts)
    if gathered:
        losses.jobs.finish(connection, [lease])
    return analyses.get(connection, row.organization, row.id)
