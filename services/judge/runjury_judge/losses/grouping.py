"""The last stage of an analysis: its findings become clusters."""

import asyncio
from typing import Any

from sqlalchemy import Connection

from runjury_base.problems import Refused
from runjury_judge.losses.domain.clusters import Group, by_pattern, by_tool, by_wording, ranked
from runjury_judge.losses.domain.failures import Plan, Task
from runjury_judge.losses.means import Means
from runjury_judge.losses.store import analyses, findings
from runjury_judging.embeddings import files
from runjury_judging.embeddings.embedder import Embedder, NoEmbeddings
from runjury_judging.embeddings.local import local_embedder_of
from runjury_judging.embeddings.remote import RemoteEmbedder
from runjury_kit.jobs.queue import Lease
from runjury_kit.loops import persist

_NOT_INSTALLED = (
    "Local embeddings are not installed. Run `pip install 'runjury[embeddings]'` where the judge runs, "
    "or name an embedding model."
)
_NOT_AT_HAND = (
    "The local embedding model has not been downloaded, and an analysis that nobody asked for downloads nothing. "
    "`runjury analyse` does, and groups again at no further cost for the judge."
)


async def group(means: Means, lease: Lease[Task], row: analyses.Stored) -> None:
    db = means.context.db
    parts = by_pattern(await db.read(lambda connection: findings.entries(connection, row.id)))
    changes: dict[str, Any] = {"grouped_by": "meaning"}
    groups = parts
    # The same words mean the same, so these need no model.
    if any(len(by_wording(part)) > 1 for part in parts):
        try:
            groups = await _by_meaning(means, lease, row, parts, changes)
        except (NoEmbeddings, Refused) as failure:
            groups = [group for part in parts for group in by_tool(part)]
            note = f"Failures are grouped by pattern and tool, and not by meaning. {failure}"
            changes |= {"grouped_by": "tool", "notes": [*row.notes, note]}
    clusters = ranked(groups)

    def complete(connection: Connection) -> None:
        if analyses.held(connection, lease):
            findings.assign(connection, row.id, clusters)
            analyses.end(connection, row.id, "completed", **changes)

    await persist(lambda: db.write(complete))


async def _by_meaning(
    means: Means, lease: Lease[Task], row: analyses.Stored, parts: list[Group], changes: dict[str, Any]
) -> list[Group]:
    """Adds to `changes` what it has spent, even if it fails."""
    embedder = await _embedder(means, lease, row)
    from runjury_judge.losses.meaning import Meaning

    meaning = Meaning(embedder, row.plan.request.similarity, lease.ensure)
    try:
        groups = [group for part in parts for group in await meaning.split(part)]
    finally:
        changes["embedding_usage"] = meaning.usage
    changes["embedding_model"] = embedder.name
    return groups


async def _embedder(means: Means, lease: Lease[Task], row: analyses.Stored) -> Embedder:
    plan: Plan = row.plan
    settings = means.context.settings
    if model := plan.embedder:
        connection = await means.directory.model_connection(row.organization, model.id, plan.private_run or row.id)
        admit = means.admission(lease, plan)
        return RemoteEmbedder(means.outbound, model, connection, admit, settings.embedding_piece_characters)
    try:
        at_hand = await asyncio.to_thread(files.is_at_hand, settings.embedding_model)
    except ImportError:
        raise NoEmbeddings(_NOT_INSTALLED) from None
    if not (at_hand or row.may_download):
        raise NoEmbeddings(_NOT_AT_HAND)
    return await local_embedder_of(means.context)
