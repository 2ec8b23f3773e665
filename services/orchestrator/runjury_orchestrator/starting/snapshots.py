"""A new run's snapshot, ready to be stored."""

from asyncio import to_thread
from collections.abc import Iterable

from runjury_contracts.agents.addresses import rewritten, writing
from runjury_contracts.runs.runs import RunRequest
from runjury_kit.addresses import Addresses
from runjury_kit.service import Context
from runjury_orchestrator.domain.scripts import Script
from runjury_orchestrator.domain.snapshots import Snapshot, take_snapshot


async def snapshot_of(
    context: Context, organization: str, scripts: Iterable[Script], request: RunRequest, *, sealed: bool
) -> Snapshot:
    """The addresses of `http` checks are sealed last, so that fingerprints are the same on every server."""

    def take() -> Snapshot:
        snapshot = take_snapshot(scripts, request, context.settings.limits)
        if not sealed:
            return snapshot
        with rewritten(writing, Addresses(context.keyring, organization).seal):
            snapshot.documents = [
                Script.model_validate_json(text).model_dump_json() if '"kind":"http"' in text else text
                for text in snapshot.documents
            ]
        return snapshot

    return await to_thread(take)
