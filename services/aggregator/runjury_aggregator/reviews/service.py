"""Starting a review, and marking its turns one after another."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from sqlalchemy import Connection, Row, insert, select, update

from runjury_aggregator.filters import agent_filter, first_version, newest_version
from runjury_aggregator.reviews import store
from runjury_aggregator.reviews.domain import asks_the_same, blinded
from runjury_aggregator.reviews.tables import draws, reviews
from runjury_aggregator.threads.service import transcript_before
from runjury_aggregator.turns.rows import turn_of
from runjury_aggregator.turns.tables import outcomes, turns
from runjury_base.documents import Page
from runjury_base.field_errors import suggest
from runjury_base.ids import new_id
from runjury_base.limits import Limits
from runjury_base.problems import Refused, invalid_field, not_found
from runjury_checks.transcripts import TranscriptTurn
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.live.checks import LiveCheck
from runjury_contracts.live.rates import WINDOWS
from runjury_contracts.live.reviews import DrawnTurn, Mark, Review, ReviewRequest
from runjury_contracts.turns.outcomes import Subject
from runjury_contracts.turns.turns import Turn
from runjury_directory.client import directory_of
from runjury_grading.texts import INSTRUCTING
from runjury_kit import audit
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.service import Context

_GONE = "That turn was erased, or is past the retention period."


async def start_review(context: Context, caller: Caller, agent: str, request: ReviewRequest) -> Review:
    newest = await newest_version(context, caller, agent)
    check = _judged_check(newest, request.check)
    until = now()
    since = until - WINDOWS[request.window]
    population = store.judged(caller.organization, newest.identifier, check.name, (since, until))
    by_version = await context.db.read(lambda connection: store.count_by_version(connection, population))
    versions = await _versions_with(context, caller, newest, check, sorted(by_version))
    drawn = await context.db.read(lambda connection: store.draw(connection, population, versions))
    if not drawn:
        worded = ", as it is now worded and sampled," if by_version else ""
        raise Refused(409, f"The check {check.name!r}{worded} passed or failed no turn in the last {request.window}.")
    owner = {"organization": caller.organization}
    review = new_id("REV")
    new = insert(reviews).values(
        **owner,
        id=review,
        agent=newest.identifier,
        name=check.name,
        definition=check,
        since=since,
        until=until,
        agent_versions=versions,
        passed=drawn[0].passed,
        failed=drawn[0].judged - drawn[0].passed,
        left_out=sum(count for version, count in by_version.items() if version not in versions),
        drawn=len(drawn),
    )
    queue = [
        {**owner, "review": review, "position": position, "outcome": one.id, "judge_passed": one.status == "passed"}
        for position, one in enumerate(drawn)
    ]

    def start(connection: Connection) -> Review:
        connection.execute(insert(draws), queue)
        started = store.review_of(connection, connection.execute(new.returning(reviews)).one())
        results = [audit.result("review", started)]
        audit.record(context, connection, caller, "start_review", target={"agent": started.agent}, results=results)
        return started

    return await context.db.write(start)


async def list_reviews(
    context: Context, caller: Caller, agent: str | None, check: str | None, paging: Paging
) -> Page[Review]:
    agent = await agent_filter(context, caller, agent)
    first = await first_version(context, caller, agent)
    filters = {"agent": agent, "name": check}
    query = _visible(caller).filter_by(**{name: value for name, value in filters.items() if value is not None})
    page = await context.db.read(
        lambda connection: paging.fetch(connection, query, [reviews.c.id], partial(store.review_of, connection))
    )
    return page.only(lambda review: min(review.agent_versions) >= first)


async def get_review(context: Context, caller: Caller, review: str) -> Review:
    return await context.db.read(lambda connection: store.review_of(connection, _found(connection, caller, review)))


async def get_drawn_turn(context: Context, caller: Caller, review: str, position: int) -> DrawnTurn:
    def read(connection: Connection) -> DrawnTurn:
        row = _found(connection, caller, review)
        drawn = _reached(connection, row, position)
        stored = select(turns, outcomes.c.outcome).join_from(turns, outcomes, outcomes.c.turn_id == turns.c.id)
        whole = connection.execute(stored.where(turns.c.id == drawn.turn_id, outcomes.c.id == drawn.outcome)).first()
        if whole is None:
            raise Refused(404, _GONE)
        turn = turn_of(whole)
        shown = blinded(turn, row.definition, whole.outcome.attempt)
        has_history = any(message.get("role") not in INSTRUCTING for message in shown.history or [])
        before = store.readable(review, draws.c.position < position).order_by(draws.c.position.desc())
        previous = connection.execute(before.limit(1)).first()
        return DrawnTurn(
            position=position,
            previous=previous.position if previous else None,
            earlier=[] if has_history else _earlier(connection, caller, turn, context.settings.limits),
            turn=shown,
            mark=drawn.mark,
        )

    return await context.db.read(read)


async def mark_turn(context: Context, caller: Caller, review: str, position: int, mark: Mark) -> Review:
    def write(connection: Connection) -> Review:
        row = _found(connection, caller, review)
        _reached(connection, row, position)
        connection.execute(update(draws).filter_by(review=review, position=position).values(mark=mark))
        marked = store.review_of(connection, row)
        target = {"agent": marked.agent, "review": review, "position": position}
        audit.record(context, connection, caller, "mark_turn", target=target, results=[audit.result("review", marked)])
        return marked

    return await context.db.write(write)


def _judged_check(agent: AgentVersion, name: str) -> LiveCheck:
    checks = {check.name: check for check in agent.live_checks}
    if name not in checks:
        raise invalid_field("check", f"is not a live check of the agent's newest version{suggest(name, checks)}")
    if not checks[name].uses_model:
        raise invalid_field("check", f"is of the kind {checks[name].kind}, which has no judge to correct")
    return checks[name]


async def _versions_with(
    context: Context, caller: Caller, agent: AgentVersion, check: LiveCheck, versions: Iterable[int]
) -> list[int]:
    directory = await directory_of(context)
    found = []
    for version in versions:
        # Turns outlive their agent, so they may be of a version that only an earlier agent of this name had.
        with suppress(Refused):
            held = (await directory.agent(caller.organization, agent.identifier, version)).agent.live_checks
            if any(asks_the_same(other, check) for other in held):
                found.append(version)
    return found


def _visible(caller: Caller) -> Any:
    query = select(reviews).filter_by(organization=caller.organization)
    return query if caller.agents is None else query.where(reviews.c.agent.in_(caller.agents))


def _found(connection: Connection, caller: Caller, review: str) -> Row[Any]:
    row: Row[Any] | None = connection.execute(_visible(caller).filter_by(id=review)).first()
    if row is None:
        raise not_found("review", review)
    return row


def _reached(connection: Connection, review: Row[Any], position: int) -> Row[Any]:
    """The draw, if the queue has come to it. Whoever could look ahead could pick the turns to mark."""
    if not 0 <= position < review.drawn:
        raise Refused(404, f"The review has drawn {review.drawn:,} turns, at positions from 0.")
    drawn = connection.execute(store.readable(review.id, draws.c.position == position)).first()
    if drawn is None:
        raise Refused(404, _GONE)
    if drawn.mark is None and position != store.next_position(connection, review.id):
        raise Refused(409, "Turns are marked in the order in which they were drawn. An earlier one has no mark yet.")
    return drawn


def _earlier(connection: Connection, caller: Caller, turn: Turn, limits: Limits) -> list[TranscriptTurn]:
    with suppress(Refused):
        if thread := transcript_before(connection, caller.organization, Subject.of(turn, None), limits, window=True):
            return thread.turns
    return []
