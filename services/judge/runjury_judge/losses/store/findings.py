"""Writing what was found about each failure."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from sqlalchemy import Connection, bindparam, insert, select, update

from runjury_contracts.runs.analyses import UNCLASSIFIED
from runjury_contracts.turns.turns import Usage
from runjury_judge.losses.domain.clusters import Entry
from runjury_judge.losses.domain.failures import Failure, Task
from runjury_judge.losses.domain.members import Placed
from runjury_judge.losses.store import analyses
from runjury_judge.tables import losses
from runjury_kit.database.statements import chunks
from runjury_kit.jobs.queue import Lease
from runjury_kit.schema import subject_values

_findings = losses.findings


@dataclass(frozen=True)
class Examined:
    found: Sequence[Placed]
    question: str | None = None
    """A digest of what a judge was asked, if it answered."""
    usage: Usage = field(default_factory=Usage)
    answered: bool | None = None
    """Whether the judge gave a usable answer. None if it was not called."""


Done = tuple[Lease[Task], Failure, Examined]


def record(connection: Connection, done: Sequence[Done], wake: asyncio.Event) -> list[None]:
    """Finishes each job with its findings, so that no failure is examined, or counted, twice."""
    for analysis, some in groupby(sorted(done, key=_lane), _lane):
        if row := analyses.locked(connection, analysis):
            _record_for(connection, row, list(some), wake)
    return [None] * len(done)


def answer_to(connection: Connection, organization: str, question: str) -> list[Placed]:
    """What any analysis that still exists was told."""
    asked = select(_findings).filter_by(organization=organization, question=question)
    if (first := connection.execute(asked.limit(1)).first()) is None:
        return []
    rows = connection.execute(asked.filter_by(analysis_id=first.analysis_id)).all()
    return [Placed(row.pattern, row.summary, row.member) for row in sorted(rows, key=lambda row: row.position)]


def entries(connection: Connection, analysis: str) -> list[Entry]:
    query = select(*(_findings.c[name] for name in Entry._fields)).filter_by(analysis_id=analysis)
    return [Entry(*row) for row in connection.execute(query.order_by(_findings.c.failure, _findings.c.position))]


def assign(connection: Connection, analysis: str, clusters: Sequence[Sequence[Entry]]) -> None:
    change = update(_findings).filter_by(analysis_id=analysis, failure=bindparam("of"), position=bindparam("at"))
    places = (
        {"of": entry.failure, "at": entry.position, "cluster_order": -number, "member_order": -rank}
        for number, members in enumerate(clusters, 1)
        for rank, entry in enumerate(members)
    )
    for some in chunks(places):
        connection.execute(change, some)


def _record_for(connection: Connection, row: analyses.Stored, done: Sequence[Done], wake: asyncio.Event) -> None:
    finished = losses.jobs.finish(connection, [lease for lease, _, _ in done])
    kept = [(failure, examined) for lease, failure, examined in done if lease.id in finished]
    if not kept:
        return
    rows = [
        {
            **subject_values(failure.step.subject),
            **vars(placed),
            "organization": row.organization,
            "analysis_id": row.id,
            "failure": failure.id,
            "happened_at": failure.step.subject.happened,
            "position": position,
            "taxonomy": failure.taxonomy,
            "tool": placed.member.tool,
            "by_rule": placed.member.by == "rule",
            "withheld": failure.step.withheld,
            "question": examined.question,
        }
        for failure, examined in kept
        for position, placed in enumerate(examined.found)
    ]
    connection.execute(insert(_findings), rows)
    answers = [examined.answered for _, examined in kept]
    analyses.advance(
        connection,
        row,
        wake,
        examined=row.examined + len(kept),
        unclassified=row.unclassified + sum(examined.found[0].pattern == UNCLASSIFIED for _, examined in kept),
        misses=0 if any(answers) else row.misses + answers.count(False),
        judge_usage=Usage.total([row.judge_usage, *(examined.usage for _, examined in kept)]),
    )


def _lane(done: Done) -> str:
    return done[0].lane
