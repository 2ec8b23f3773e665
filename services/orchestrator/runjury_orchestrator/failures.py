"""What the judge needs to know of a run to analyse its failures."""

from collections.abc import Callable
from functools import cache, partial
from typing import Annotated

from fastapi import Query
from sqlalchemy import Connection, literal, select, tuple_

from runjury_base.pages import Page
from runjury_contracts.runs.analyses import FailedStep, RunOrigins
from runjury_contracts.runs.private import PrivateCopy
from runjury_kit.web.routing import AnyCaller, TheContext, internal_router
from runjury_orchestrator.domain.conversations import PlayedStep
from runjury_orchestrator.domain.scripts import Script
from runjury_orchestrator.starting.payers import usual_payer
from runjury_orchestrator.store import copies, runs, snapshots
from runjury_orchestrator.tables import scenarios, steps

router = internal_router()

_STEPS_A_PAGE = 1000
_PLACE = (steps.c.scenario, steps.c.repeat, steps.c.step)


@router.get("/runs/{run}/origins")
async def origins_of_run(caller: AnyCaller, context: TheContext, run: str) -> RunOrigins:
    row, cast = await context.db.read(lambda c: (runs.seen_by(c, caller, run), snapshots.cast_of(c, run)))
    copy = await copies.borrow(context, caller, run)
    return RunOrigins(
        run=runs.view(row),
        evaluation_id=row.evaluation_id,
        key=await usual_payer(context, caller, row),
        judge=cast.judge,
        named_judges=cast.named_judges,
        private_models=copy.models if copy else None,
    )


@router.get("/runs/{run}/copy")
async def copy_of_run(caller: AnyCaller, context: TheContext, run: str) -> PrivateCopy:
    return await copies.for_playing(context, caller.organization, run)


@router.get("/runs/{run}/failures")
async def failures_of_run(
    caller: AnyCaller,
    context: TheContext,
    run: str,
    limit: Annotated[int, Query(ge=1)],
    cursor: Annotated[str | None, Query(pattern=r"^\d+\.\d+\.-?\d+$")] = None,
) -> Page[FailedStep]:
    """In the run's order. A page reads a bounded number of steps, so it can be empty and yet not the last."""

    def read(connection: Connection) -> Page[FailedStep]:
        is_no_replay = steps.c.repeat <= runs.get(connection, caller.organization, run).repeats
        query = select(*_PLACE, steps.c.content).filter_by(run_id=run).where(is_no_replay)
        query = query.order_by(*_PLACE).limit(_STEPS_A_PAGE)
        if cursor:
            query = query.where(tuple_(*_PLACE) > tuple_(*(literal(int(part)) for part in cursor.split("."))))
        failed: list[PlayedStep] = []
        following = None
        with connection.execute(query) as rows:
            for count, (*place, step) in enumerate(rows, 1):
                if not step.result.gone and any(outcome.status == "failed" for outcome in step.outcomes):
                    failed.append(step)
                if len(failed) == limit or count == _STEPS_A_PAGE:
                    following = ".".join(map(str, place))
                    break
        script_at = cache(partial(_script, connection, run))
        return Page(items=[_described(connection, step, script_at) for step in failed], next=following)

    return await context.db.read(read)


def _script(connection: Connection, run: str, position: int) -> Script:
    query = select(scenarios.c.content).filter_by(run_id=run, position=position)
    script: Script = connection.execute(query).scalar_one()
    return script


def _described(connection: Connection, step: PlayedStep, script_at: Callable[[int], Script]) -> FailedStep:
    place, script = step.place, script_at(step.place.scenario)
    query = select(steps.c.content, steps.c.evidence).filter_by(
        run_id=place.run, scenario=place.scenario, repeat=place.repeat, step=place.step
    )
    last, evidence = connection.execute(query).one()
    abouts = dict(enumerate(check.about for check in script.checks_of(None if step.subject.whole else place.step)))
    failed = [outcome for outcome in step.outcomes if outcome.status == "failed"]
    return FailedStep(
        subject=step.subject,
        turn=last.as_turn(last.subject.turn, last.message_in(script), evidence),
        outcomes=failed,
        # A run's checks read what the caller would have got.
        withheld=False,
        truncated=last.result.truncated,
        title=script.title,
        about={outcome.id: about for outcome in failed if (about := abouts.get(outcome.position))},
    )
