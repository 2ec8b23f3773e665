"""The threads that a run has copied text from, so that erasing one of them reaches the copy."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from sqlalchemy import Connection, insert, select

from runjury_base.problems import Refused
from runjury_contracts.turns.erasures import Mark, marks_of
from runjury_kit.database.statements import chunks
from runjury_kit.schema import indexable
from runjury_kit.tombstones import Tombstones
from runjury_orchestrator.domain.sources import Source
from runjury_orchestrator.tables import runs, schema, sources, steps


def require_unerased(connection: Connection, organization: str, copied: Sequence[Source]) -> None:
    """An erasure that came while the run was being prepared would not find it."""

    def about(source: Source) -> tuple[str, list[Mark], datetime]:
        # A scenario outlives the turns that it was saved from.
        marks = [mark for mark in marks_of(source.thread, source.user_id) if mark[0] not in ("retention", "expired")]
        return organization, marks, source.happened_at

    if len(Tombstones(schema).surviving(connection, copied, about)) < len(copied):
        raise Refused(409, "A conversation that the run would use is being erased. Try again in a moment.")


def add(connection: Connection, owner: Mapping[str, str], copied: Sequence[Source]) -> None:
    rows = (
        {**owner, **source._asdict(), "number": at, "user_id": source.user_id and indexable(source.user_id)}
        for at, source in enumerate(copied)
    )
    for some in chunks(rows):
        connection.execute(insert(sources), some)


def of_answers(connection: Connection, run_id: str) -> list[Source]:
    """What a re-grading of the run copies from: the run's own threads, and those that it has copied from."""
    own = (
        select(steps.c.scenario, steps.c.repeat, steps.c.thread, steps.c.user_id, runs.c.queued_at)
        .join_from(steps, runs, steps.c.run_id == runs.c.run_id)
        .where(steps.c.run_id == run_id, steps.c.gone.is_(None), steps.c.repeat <= runs.c.repeats)
        .distinct()
    )
    earlier = select(*(sources.c[name] for name in Source._fields)).where(sources.c.run_id == run_id)
    return [Source(*row) for query in (own, earlier) for row in connection.execute(query)]
