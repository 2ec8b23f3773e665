"""Taking feedback, and reading its trend."""

from datetime import datetime
from functools import partial
from typing import Any

from sqlalchemy import Row

from runjury_aggregator.feedback.comments import write_with_comments
from runjury_aggregator.feedback.linking import give
from runjury_aggregator.feedback.tables import feedback_counts
from runjury_aggregator.filters import newest_version
from runjury_aggregator.rates.store import buckets_in_period
from runjury_base.documents import Page
from runjury_contracts.access.callers import Caller
from runjury_contracts.live.rates import FeedbackPoint, FeedbackRate, Interval
from runjury_contracts.turns.feedback import Feedback, FeedbackRequest
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.service import Context


async def give_feedback(context: Context, caller: Caller, request: FeedbackRequest) -> Feedback:
    taken = Feedback(rating=request.rating, comment=request.comment or None, given_at=now())
    given = {
        **dict(taken),
        "organization": caller.organization,
        "target": request.turn or request.trace_id,
        "given_by": caller.actor,
        "agents": caller.agents,
        "sees_drafts": caller.sees_drafts,
        "thread": None,
        "user_id": None,
    }
    await write_with_comments(context, partial(give, given=given))
    return taken


async def feedback_trends(
    context: Context,
    caller: Caller,
    paging: Paging,
    agent: str,
    interval: Interval,
    since: datetime | None = None,
    until: datetime | None = None,
) -> Page[FeedbackPoint]:
    newest = await newest_version(context, caller, agent)
    query = buckets_in_period(feedback_counts, caller.organization, newest, interval, since, until)
    order = [feedback_counts.c.start, feedback_counts.c.agent_version, feedback_counts.c.release]
    return await context.db.read(lambda connection: paging.fetch(connection, query, order, _point))


def _point(row: Row[Any]) -> FeedbackPoint:
    rate = FeedbackRate.of(row.up, row.down)
    return FeedbackPoint(**dict(rate), start=row.start, agent_version=row.agent_version, release=row.release or None)
