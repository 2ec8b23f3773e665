"""A run's report in parts, each of which is quick however large the run is."""

from collections import Counter
from itertools import islice
from typing import Annotated

from fastapi import Query
from sqlalchemy import Connection

from runjury_base.pages import Page
from runjury_base.problems import invalid_field
from runjury_contracts.runs.report_parts import MOST_LISTED, PlacedScenario, PlayCounts, PlayResult, RunSummary
from runjury_contracts.runs.statistics import Statistics
from runjury_kit.web.routing import MayRead, Paged, TheContext, public_router
from runjury_orchestrator.domain.outlines import PASSED, Outline
from runjury_orchestrator.hindrances import with_hindrance
from runjury_orchestrator.store import outlines, reports, runs, snapshots, steps, utterances
from runjury_statistics.repeats import Played, summarize

router = public_router("Runs")


@router.get("/runs/{run}/summary")
async def get_summary(caller: MayRead, context: TheContext, run: str) -> RunSummary:
    """The report's totals, without its scenarios."""

    def load(connection: Connection) -> RunSummary:
        row = runs.seen_by(connection, caller, run)
        outline, unmatched = outlines.load(connection, row), snapshots.terms_of(connection, run).unmatched
        checks, parts, usage, judge_usage = outline.totals
        statistics, flaky_count = _statistics(connection, run, outline)
        return RunSummary(
            **dict(runs.view(row)),
            usage=usage,
            judge_usage=judge_usage,
            simulator_usage=utterances.usage_of(connection, run),
            checks=checks,
            parts=parts,
            plays=PlayCounts.model_validate(Counter(outline.results)),
            statistics=statistics,
            flaky_count=flaky_count,
            unmatched=unmatched[:MOST_LISTED],
            unmatched_count=len(unmatched),
        )

    return await with_hindrance(context, caller.organization, await context.db.read(load))


@router.get("/runs/{run}/scenarios")
async def list_run_scenarios(
    caller: MayRead,
    context: TheContext,
    paging: Paged,
    run: str,
    result: Annotated[list[PlayResult] | None, Query()] = None,
    position: int | None = None,
    repeat: int | None = None,
    turn: Annotated[str | None, Query(description="Only the play that took this turn.")] = None,
    replays: Annotated[bool, Query(description="The run's replays, instead of its own plays.")] = False,
) -> Page[PlacedScenario]:
    """In the report's order: each scenario once for each repeat."""
    cursor = paging.cursor or "0"
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
        raise invalid_field("cursor", "is not a position in the run")

    def load(connection: Connection) -> Page[PlacedScenario]:
        row = runs.seen_by(connection, caller, run)
        of_turn = steps.play_of(connection, run, turn) if turn else None
        if turn and not of_turn:
            return Page(items=[], next=None)
        only, start = of_turn[0] if of_turn else position, int(cursor)
        span = (start // row.repeats, None) if only is None else (only, only + 1)
        if replays or (of_turn and of_turn[1] > row.repeats):
            plays = outlines.load(connection, row).replayed(result)
        else:
            plays = (play for part in outlines.in_parts(connection, row, *span) for play in part.plays(result))
        wanted = (
            play
            for play in plays
            if play.number >= start
            and position in (None, play.position)
            and repeat in (None, play.repeat)
            and of_turn in (None, (play.position, play.repeat))
        )
        found = list(islice(wanted, paging.limit + 1))
        shown = found[: paging.limit]
        loaded = reports.load_some(connection, row, {play.position: play.fingerprint for play in shown})
        items = [
            PlacedScenario(**dict(loaded[play.position][play.repeat - 1]), position=play.position, result=play.result)
            for play in shown
        ]
        return Page(items=items, next=str(found[-1].number) if len(found) > len(shown) else None)

    return await context.db.read(load)


def _statistics(connection: Connection, run: str, outline: Outline) -> tuple[Statistics | None, int]:
    """With the first flaky scenarios, and the number of all."""
    ids = [script[0] for script in outline.scripts]
    plays = [
        Played(ids[at // outline.repeats], "", PASSED[result], result == "outage")
        for at, result in enumerate(outline.results)
    ]
    if (statistics := summarize(plays)) is None:
        return None, 0
    flaky = [
        one.model_copy(update={"title": snapshots.script_at(connection, run, ids.index(one.id)).title})
        for one in statistics.flaky[:MOST_LISTED]
    ]
    return statistics.model_copy(update={"flaky": flaky}), len(statistics.flaky)
