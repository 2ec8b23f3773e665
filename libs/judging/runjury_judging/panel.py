"""Decides all of a turn's judged checks, each by its own model and on the turn's key."""

import asyncio
from collections.abc import Callable

from runjury_contracts.checks import JudgedCheck
from runjury_contracts.events import JudgementRequest
from runjury_contracts.outcomes import Decision, Outcome, PlannedCheck
from runjury_contracts.problems import Refused
from runjury_judging.judge import Judge
from runjury_kit.directory import Directory
from runjury_models.outbound import Outbound

NO_JUDGE = "No model can judge this check. Set judge_model, or give the organization a default judge."


class Panel:
    def __init__(self, outbound: Outbound, directory: Directory) -> None:
        self._judge = Judge(outbound)
        self._directory = directory

    async def decide(
        self,
        organization: str,
        request: JudgementRequest,
        still_wanted: Callable[[], None] = lambda: None,
        *,
        enforced: bool = False,
    ) -> list[Outcome]:
        """Raises Unavailable without the registry, and whatever `still_wanted` raises before a call."""
        subject = request.subject

        async def admit() -> None:
            await self._directory.admit(organization, subject.key)
            still_wanted()

        async def decide(planned: PlannedCheck) -> Decision:
            check, model = planned.check, planned.judge
            if model is None or not isinstance(check, JudgedCheck):
                return Decision.undecided(NO_JUDGE)
            try:
                connection = await self._directory.model_connection(organization, model.id, subject.run)
                answer = None if planned.reads_input else request.answer
                return await self._judge.decide(check, request.message, answer, model, connection, admit)
            except Refused as refusal:
                return Decision.undecided(f"The judge {model.identifier!r} could not be asked. {refusal}")

        tasks = [asyncio.create_task(decide(planned)) for planned in request.checks]
        try:
            decisions = await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
        return [subject.outcome(p, d, enforced=enforced) for p, d in zip(request.checks, decisions, strict=True)]
