"""The `brief` column of scripts and graded steps, from which a large run adds up without its texts being read.

A summary holds no conversation, so erasure leaves it. It is a JSON list, which is the quickest to read in bulk.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal, get_args

from pydantic_core import from_json, to_json

from runjury_base.ids import digest
from runjury_base.usage import Usage
from runjury_checks.decisions import Status
from runjury_orchestrator.conversations.domain.steps import WHOLE, PlayedStep
from runjury_orchestrator.runs.domain.scores import Grade
from runjury_orchestrator.runs.domain.scripts import Script

ScriptSummary = tuple[str, str, str, int]
"""Its id, its fingerprint, a digest of its title, and the position of the step that is stored last."""

UsageFigures = tuple[int | None, int | None, float | None]
"""Input tokens, output tokens and cost."""
OutcomeSummary = tuple[str, str, Status, float | None, dict[str, int]]
"""An outcome's name, kind, status and score, and how many of its parts have each status."""
Result = Literal[Grade, "outage"]
"""A step's grade, with those apart that failed only through an outage."""
StepSummary = tuple[Result | None, list[OutcomeSummary], UsageFigures, UsageFigures]
"""Its result, its outcomes, and what the agent and the judges used. `_UNSCORED` follows if it is not scored."""
_UNSCORED = "unscored"
_RESULTS: dict[str, Result] = {f'["{result}"'[:6]: result for result in get_args(Result)}


def of_script(script: Script) -> str:
    final = WHOLE if script.is_graded_whole else len(script.steps) - 1
    return to_json((script.id, script.fingerprint, digest(script.title)[:12], final)).decode()


def of_step(step: PlayedStep) -> str:
    outcomes = [
        (one.name, one.kind, one.status, one.score, Counter(part.status for part in one.parts) if one.parts else {})
        for one in step.outcomes
    ]
    judges = [one.judge.usage for one in step.outcomes if one.judge]
    by_judges = _figures(Usage.total(judges)) if judges else (None, None, None)
    summary = "outage" if step.is_outage else step.grade, outcomes, _figures(step.result.usage), by_judges
    return to_json(summary if step.counts == "score" else (*summary, _UNSCORED)).decode()


def read(summaries: Iterable[str]) -> Any:
    return from_json(f"[{','.join(summaries)}]")


def results_in(step_summaries: Iterable[str]) -> list[Result | None]:
    """Each step's result, from how its summary begins, which is several times quicker than parsing it."""
    return [_RESULTS.get(summary[:6]) for summary in step_summaries]


def is_scored(step_summary: str) -> bool:
    return not step_summary.endswith(f'"{_UNSCORED}"]')


def _figures(usage: Usage) -> UsageFigures:
    return usage.input_tokens, usage.output_tokens, usage.cost
