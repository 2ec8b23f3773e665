"""What is left of a conversation when its content is erased or has expired: its shape, its counts and its grades."""

from collections.abc import Sequence

from runjury_checks.check import BaseCheck
from runjury_contracts.evaluations.evaluations import Simulation
from runjury_contracts.runs.runs import Gone
from runjury_orchestrator.conversations.domain.simulation import Utterance
from runjury_orchestrator.conversations.domain.steps import PlayedStep, StepResult
from runjury_orchestrator.runs.domain.scripts import InvalidCheck, Script, ScriptCheck, ScriptStep

NO_ANSWER = "The conversation was erased, so it has no answer to grade."


def blank_step(step: PlayedStep, gone: Gone) -> PlayedStep:
    kept = step.result.model_dump(
        include={"duration_ms", "outage", "skipped", "blocked_by", "blocked_at", "cut_off", "truncated", "usage"}
    )
    result = StepResult(**kept, answer=_mark(step.result.answer, gone), error=_mark(step.result.error, gone), gone=gone)
    outcomes = [
        one.model_copy(update={"reason": _mark(one.reason, gone), "parts": [], "rule": None}) for one in step.outcomes
    ]
    return step.model_copy(update={"result": result, "message": _mark(step.message, gone), "outcomes": outcomes})


def blank_utterance(utterance: Utterance, gone: Gone) -> Utterance:
    return Utterance(message=_mark(utterance.message, gone), fault=_mark(utterance.fault, gone), usage=utterance.usage)


def blank_script(script: Script, gone: Gone) -> Script:
    """It is built anew, so that a field which is added to scripts does not outlive erasure unnoticed."""
    mark = f"[{gone}]"

    def stand_ins(checks: Sequence[BaseCheck]) -> list[ScriptCheck]:
        return [InvalidCheck.of(check, mark) for check in checks]

    return Script(
        id=script.id,
        title=mark,
        fingerprint=script.fingerprint,
        steps=[ScriptStep(message=mark, checks=stand_ins(s.checks), scored=s.scored) for s in script.steps],
        simulate=script.simulate and Simulation(goal=mark),
        checks=stand_ins(script.checks),
        gone=gone,
    )


def _mark(text: str | None, gone: Gone) -> str | None:
    """That there was an answer, or an error, is part of a step's grade."""
    return None if text is None else f"[{gone}]"
