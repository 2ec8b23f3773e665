"""The checks that a turn is due, and the outcomes that are recorded of them."""

from datetime import datetime
from operator import not_
from typing import Self

from pydantic import Field

from runjury_base.documents import Record
from runjury_base.ids import derived_id, digest
from runjury_checks.check import BaseCheck
from runjury_checks.decisions import Decision
from runjury_checks.kinds import Check
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.live.checks import Alert, LiveTerms, Mode, Where
from runjury_contracts.turns.turns import EventName, Origin, Turn

TRAFFIC_ORIGINS = ("live", "published")
_RULE_CHARACTERS = 160


class Outcome(Decision):
    id: str
    name: str
    kind: str
    required: bool
    position: int
    """The check's place among those of its step, or among the live checks of its version."""
    attempt: int = 1
    mode: Mode | None = None
    """This and the following fields are for live checks."""
    where: Where | None = None
    enforced: bool | None = None
    """Whether the check could stop this turn. It could not if the turn was published after the fact."""
    alert: Alert | None = None
    repeated: bool = False
    """It failed on an earlier request of the turn, and counts there in pass rates and alerts."""
    masked: bool = False
    """It failed, a label took the place of each match, and the turn went on."""
    rule: str | None = Field(None, exclude_if=not_)
    """For a judged check without a name, the start of the rule that tells it from others of its kind."""


def _rule_of(check: BaseCheck) -> str | None:
    if check.name or not check.uses_model or check.needs_model_answer or not (rule := check.about):
        return None
    return rule if len(rule) <= _RULE_CHARACTERS else f"{rule[:_RULE_CHARACTERS]}… ({digest(rule)[:8]})"


class PlannedCheck(Record):
    """A check that a turn is due, with its judge already chosen."""

    position: int
    check: Check
    judge: PinnedModel | None = None
    """Null for a rule, and for a judged check when no judge could be found."""
    live: LiveTerms | None = None
    """Null for a step's own check."""
    attempt: int = 1
    case: str | None = None
    """For an adaptive metric in a run: a digest of the case, under which its rubrics are kept and found again."""
    rubrics: list[str] | None = None
    """A baseline's, to use instead of stored or new ones."""

    @property
    def reads_input(self) -> bool:
        return (self.live.where if self.live else self.check.sides()[0]) == "input"

    @property
    def blocks(self) -> bool:
        return self.live is not None and self.live.mode == "block"

    @property
    def masks(self) -> bool:
        return self.live is not None and self.live.mode == "mask"


class StepPlace(Record):
    """Where in a run a turn was taken. Positions count from 0, repeats from 1."""

    run: str
    evaluation: str
    scenario: int
    repeat: int
    step: int
    draft_version: int | None = None
    """The evaluation's version, if that is a draft, which may have secret headers of its own."""


def is_traffic(origin: str, draft: bool) -> bool:
    """Whether a turn counts in pass rates and alerts. Those of runs, tries and drafts do not."""
    return origin in TRAFFIC_ORIGINS and not draft


def id_of_outcome(turn: str, run: str | None, position: int, attempt: int, *, live: bool) -> str:
    return derived_id("OUT", turn, "live" if live else run or "", position, attempt)


class Subject(Record):
    """The turn that outcomes belong to. It says enough to store or erase them before that turn has arrived."""

    turn: str
    revision: int = 0
    time: datetime
    origin: Origin
    draft: bool = False
    agent: str
    agent_version: int
    release: str | None = None
    span: str | None = None
    event: EventName | None = None
    key: str
    thread: str
    user: str | None = None
    place: StepPlace | None = None
    received: datetime | None = None
    """Given where a publisher's clock was ahead, so that the turn came before its own `time`."""
    whole: bool = False
    """The outcomes are a scenario's own. `turn` then names its conversation, and `place` the last step of that."""
    answer_withheld: bool = False
    """A live check kept an answer from the caller, and the outcomes may quote it."""

    @classmethod
    def of(cls, turn: Turn, place: StepPlace | None, received: datetime | None = None) -> Self:
        return cls(
            turn=turn.id,
            revision=turn.revision,
            time=turn.time,
            origin=turn.origin,
            draft=turn.draft,
            release=turn.release,
            span=turn.span,
            event=turn.event,
            agent=turn.agent,
            agent_version=turn.agent_version,
            key=turn.key,
            thread=turn.thread,
            user=turn.user,
            place=place,
            answer_withheld=turn.withholds,
            received=received if received and turn.origin == "published" and received < turn.time else None,
        )

    @property
    def happened(self) -> datetime:
        return self.received or self.time

    @property
    def run(self) -> str | None:
        return self.place.run if self.place else None

    @property
    def is_traffic(self) -> bool:
        return is_traffic(self.origin, self.draft)

    def outcome_id(self, planned: PlannedCheck) -> str:
        return id_of_outcome(self.turn, self.run, planned.position, planned.attempt, live=planned.live is not None)

    def outcome(self, planned: PlannedCheck, decision: Decision, *, enforced: bool = False) -> Outcome:
        check = planned.check
        live = planned.live
        return Outcome(
            **vars(decision),
            id=self.outcome_id(planned),
            name=check.label,
            kind=check.kind,
            required=check.required,
            position=planned.position,
            attempt=planned.attempt,
            mode=live.mode if live else None,
            where=live.where if live else None,
            enforced=enforced if live else None,
            alert=live.alert if live else None,
            masked=decision.status == "failed" and planned.masks,
            rule=_rule_of(check),
        )


class CheckedTurn(Turn):
    run: str | None = None
    outcomes: list[Outcome]
