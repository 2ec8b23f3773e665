"""What simulated users have said. Each is stored before the agent hears it, so a retaken turn has the same message."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from runjury_contracts.turns.turns import Usage
from runjury_kit.database.statements import insert_new
from runjury_kit.jobs.queue import Lease, LeaseLost
from runjury_orchestrator.domain.blanking import blank_utterance
from runjury_orchestrator.domain.conversations import Conversation
from runjury_orchestrator.domain.simulating import Utterance
from runjury_orchestrator.store import runs
from runjury_orchestrator.store.answers import row_at
from runjury_orchestrator.tables import jobs, of_one_conversation, utterances


def add(connection: Connection, lease: Lease[Conversation], step: int, utterance: Utterance) -> None:
    """Raises LeaseLost, unless the run has stopped: what was paid for then still shows in its report."""
    run = runs.lock(connection, [lease.lane]).get(lease.lane)
    if run is None or not (run.finished_at or jobs.held(connection, [lease])):
        raise LeaseLost
    if run.finished_at and run.content != "kept":
        utterance = blank_utterance(utterance, "expired" if run.content == "expired" else "erased")
    insert_new(connection, utterances, [row_at(run, lease.payload(), step) | {"content": utterance}])


def of_conversation(connection: Connection, conversation: Conversation) -> Sequence[Utterance]:
    query = select(utterances.c.content).where(of_one_conversation(utterances)).order_by(utterances.c.step)
    return connection.scalars(query, vars(conversation)).all()


def usage_of(connection: Connection, run_id: str) -> Usage:
    said = connection.scalars(select(utterances.c.content).where(utterances.c.run_id == run_id))
    return Usage.total(utterance.usage for utterance in said)
