"""The payload of an export job. It only names outcomes, so their text stays in one place and can be erased there."""

from datetime import datetime
from typing import Self

from runjury_base.documents import Record
from runjury_contracts.events.events import RecordedOutcomes


class ExportedTurn(Record):
    id: str
    span: str | None
    agent: str
    agent_version: int
    release: str | None
    outcomes: list[str]
    answer_withheld: bool = False

    @classmethod
    def of(cls, recorded: RecordedOutcomes) -> Self:
        subject = recorded.subject
        return cls(
            id=subject.turn,
            span=subject.span,
            agent=subject.agent,
            agent_version=subject.agent_version,
            release=subject.release,
            outcomes=[outcome.id for outcome in recorded.outcomes],
            answer_withheld=subject.answer_withheld,
        )


class Export(Record):
    time: datetime
    turns: list[ExportedTurn]
