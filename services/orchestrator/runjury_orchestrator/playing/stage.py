"""All that a worker knows of the conversation that it plays."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import Connection

from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_contracts.turns.outcomes import Subject
from runjury_kit.database.columns import now
from runjury_kit.directory import Directory
from runjury_kit.jobs.queue import Lease
from runjury_kit.metering import Tab
from runjury_kit.telemetry import traceparent
from runjury_orchestrator.domain.conversations import Conversation, PlayedStep, StepResult
from runjury_orchestrator.domain.scripts import Script, undecided
from runjury_orchestrator.domain.simulating import Utterance
from runjury_orchestrator.store import answers, runs, snapshots, steps, utterances
from runjury_turns.request import AsWritten, Exchange


class Troupe(NamedTuple):
    """What is the same for all of a run's conversations."""

    cast: ResolvedAgent
    replayed: bool


@dataclass(frozen=True)
class Stage:
    """It is read from what is stored, so a worker that takes over after a crash has the same."""

    lease: Lease[Conversation]
    conversation: Conversation
    run: runs.RunRow
    troupe: Troupe
    script: Script
    answers: Mapping[int, answers.Stored]
    said: list[Utterance]
    played: list[PlayedStep] = field(default_factory=list)
    history: list[Exchange] = field(default_factory=list)
    """What the agent remembers. It never saw a refused message."""
    as_written: dict[int, AsWritten] = field(default_factory=dict)
    """By position, for the turns that this worker took. One that takes over goes on without their reasoning."""

    @property
    def cast(self) -> ResolvedAgent:
        return self.troupe.cast

    async def tab(self, directory: Directory) -> Tab:
        run = self.run
        tab = await directory.tab(run.organization, run.key, run.agent, run.draft, ["evaluations"])
        self.lease.ensure()
        return tab

    def add(self, played: Sequence[PlayedStep]) -> None:
        self.played.extend(played)
        self.history.extend(
            Exchange(
                step.message_in(self.script),
                step.result.answer or "",
                step.result.tool_calls,
                self.as_written.pop(step.position, AsWritten()),
            )
            for step in played
            if step.result.blocked_at != "input"
        )

    def envelope(self) -> dict[str, Any]:
        return {"source": "orchestrator", "organization": self.run.organization, "traceparent": traceparent()}

    def subject(self, position: int) -> Subject:
        run, conversation = self.run, self.conversation
        return Subject(
            turn=conversation.turn_id(position),
            time=now(),
            origin="run",
            draft=run.draft,
            agent=run.agent,
            agent_version=run.agent_version,
            release=run.release,
            key=run.key,
            thread=conversation.thread,
            user=run.on_behalf_of,
            place=conversation.place(position),
        )

    def skipped_from(self, first: int, error: str, reason: str, *, outage: bool = False) -> list[PlayedStep]:
        """The rest of the script's steps. They fail, and each says why."""
        rest = []
        result = StepResult(skipped=True, error=error, outage=outage)
        for position, step in enumerate(self.script.steps[first:], first):
            subject, place = self.subject(position), self.conversation.place(position)
            outcomes = undecided(subject, step.checks, reason, outage=outage)
            fields = {"checks": len(outcomes), "outcomes": outcomes, "counts": "score" if step.scored else "nothing"}
            rest.append(PlayedStep.model_validate({"subject": subject, "place": place, "result": result, **fields}))
        return rest

    @property
    def asks_an_endpoint(self) -> bool:
        return self.cast.agent.endpoint is not None and not self.troupe.replayed

    def ends_with(self, added: Sequence[PlayedStep]) -> bool:
        return not self.script.is_graded_whole and len(self.played) + len(added) == len(self.script.steps)


def load(
    connection: Connection, leases: Sequence[Lease[Conversation]], known: Mapping[str, Troupe]
) -> list[Stage | None]:
    """One for each lease, or None where its run is gone. `known` has the troupes of some runs."""
    by_run = defaultdict(list)
    for lease in leases:
        by_run[lease.organization, lease.lane].append(lease)
    stages: dict[str, Stage] = {}
    for (organization, run_id), own in by_run.items():
        if run := runs.find(connection, organization, run_id):
            troupe = known.get(run_id) or _troupe_of(connection, run_id)
            stages |= {stage.lease.id: stage for stage in _stages(connection, run, troupe, own)}
    return [stages.get(lease.id) for lease in leases]


def _troupe_of(connection: Connection, run_id: str) -> Troupe:
    return Troupe(snapshots.cast_of(connection, run_id), snapshots.terms_of(connection, run_id).replayed)


def _stages(
    connection: Connection, run: runs.RunRow, troupe: Troupe, leases: Sequence[Lease[Conversation]]
) -> Iterator[Stage]:
    conversations = [lease.payload() for lease in leases]
    positions = sorted({conversation.scenario for conversation in conversations})
    scripts = dict(zip(positions, snapshots.scripts_at(connection, run.run_id, positions), strict=True))
    begun = steps.begun(connection, run.run_id, positions)
    for lease, conversation in zip(leases, conversations, strict=True):
        script = scripts[conversation.scenario]
        stored = answers.of_conversation(connection, conversation) if troupe.replayed else {}
        said = list(utterances.of_conversation(connection, conversation)) if script.simulate else []
        stage = Stage(lease, conversation, run, troupe, script, stored, said)
        if (conversation.scenario, conversation.repeat) in begun:
            stage.add(steps.of_conversation(connection, conversation))
        yield stage
