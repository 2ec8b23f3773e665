"""Decides a turn's blocking checks while it is taken, and keeps their outcomes."""

from asyncio import to_thread
from collections.abc import Iterable, Sequence
from functools import partial

from runjury_checks.kinds.json_schema import JsonSchema
from runjury_contracts.events.events import JudgementRequest
from runjury_contracts.turns.outcomes import Outcome, PlannedCheck, Subject
from runjury_contracts.turns.turns import Turn
from runjury_grading.outcomes import grade
from runjury_judging.panel import Panel
from runjury_turns.long_texts import offload_if_long, weight_of

_SEVERITY = {"passed": 0, "undecided": 1, "invalid": 1, "failed": 2}


class Checker:
    """The outcomes of one turn so far. A check reads the turn several times as it grows, and its worst counts."""

    def __init__(self, organization: str, subject: Subject) -> None:
        self.subject = subject
        self.organization = organization
        self._outcomes: dict[str, Outcome] = {}

    @property
    def outcomes(self) -> list[Outcome]:
        return list(self._outcomes.values())

    def apart(self) -> "Checker":
        """One whose outcomes do not count for the turn."""
        return Checker(self.organization, self.subject)

    def has_decided(self, planned: PlannedCheck) -> bool:
        return self.subject.outcome_id(planned) in self._outcomes

    def keep(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            known = self._outcomes.get(outcome.id)
            if known is None or (not known.repeated and _SEVERITY[outcome.status] >= _SEVERITY[known.status]):
                self._outcomes[outcome.id] = outcome

    async def grade(
        self, turn: Turn, checks: Sequence[PlannedCheck], *, enforced: bool = True
    ) -> tuple[list[Outcome], list[JudgementRequest]]:
        """The outcomes that need no judge, and the requests for those that do. Nothing is kept."""
        if not checks:
            return [], []
        work = partial(grade, self.subject, turn, checks, enforced=enforced)
        # A schema can take seconds however short the text, and calls and results can have any size.
        if turn.tool_calls or any(isinstance(planned.check, JsonSchema) for planned in checks):
            return await to_thread(work)
        texts = (turn.message, turn.answer, turn.instructions, *turn.attachments, *(one.text for one in turn.remarks))
        return await offload_if_long(weight_of(texts), work)

    async def decide(self, turn: Turn, checks: Sequence[PlannedCheck], panel: Panel | None) -> list[Outcome]:
        """Without a panel, only what needs no judge.

        Each outcome is kept as soon as it is known, since the caller may hang up while a judge thinks.
        """
        outcomes, requests = await self.grade(turn, checks)
        self.keep(outcomes)
        if panel:
            for request in requests:
                judged = await panel.decide(self.organization, request, enforced=True)
                self.keep(judged)
                outcomes += judged
        return outcomes
