"""What is stored beside each script and graded step, so that a large run adds up without their texts being read.

A brief holds no conversation, so erasure leaves it. Both are JSON lists, which are the quickest to read in bulk.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal, get_args

from pydantic_core import from_json, to_json

from runjury_base.ids import digest
from runjury_contracts.turns.outcomes import Status
from runjury_contracts.turns.turns import Usage
from runjury_orchestrator.domain.conversations import WHOLE, PlayedStep
from runjury_orchestrator.domain.scoring import Grade
from runjury_orchestrator.domain.scripts import Script

ScriptBrief = tuple[str, str, str, int]
"""Its id, its fingerprint, a digest of its title, and the position of the step that is stored last."""

Figures = tuple[int | None, int | None, float | None]
"""A Usage's."""
Mark = tuple[str, str, Status, float | None, dict[str, int]]
"""An outcome's name, kind, status and score, and how many of its parts have each status."""
Result = Literal[Grade, "outage"]
"""A step's grade, with those apart that failed only through an outage."""
StepBrief = tuple[Result | None, list[Mark], Figures, Figures]
"""Its result, its outcomes, and what the agent and the judges used. `_UNSCORED` follows if it is not scored."""
_UNSCORED = "unscored"
_RESULTS: dict[str, Result] = {f'["{result}"'[:6]: result for result in get_args(Result)}


def of_script(script: Script, fingerprint: str) -> str:
    final = WHOLE if script.is_graded_whole else len(script.steps) - 1
    return to_json((script.id, fingerprint, digest(script.title)[:12], final)).decode()


def of_step(step: PlayedStep) -> str:
    marks = [
        (one.name, one.kind, one.status, one.score, Counter(part.status for part in one.parts) if one.parts else {})
        for one in step.outcomes
    ]
    judges = [one.judge.usage for one in step.outcomes if one.judge]
    by_judges = _figures(Usage.total(judges)) if judges else (None, None, None)
    brief = "outage" if step.is_outage else step.grade, marks, _figures(step.result.usage), by_judges
    return to_json(brief if step.counts == "score" else (*brief, _UNSCORED)).decode()


def read(briefs: Iterable[str]) -> Any:
    return from_json(f"[{','.join(briefs)}]")


def results_in(step_briefs: Iterable[str]) -> list[Result | None]:
    """From how each begins, which is several times quicker than reading it."""
    return [_RESULTS.get(brief[:6]) for brief in step_briefs]


def is_scored(step_brief: str) -> bool:
    return not step_brief.endswith(f'"{_UNSCORED}"]')


def _figures(usage: Usage) -> Figures:
    return usage.input_tokens, usage.output_tokens, usage.cost
