"""Results and clusters as flat tables. Turns and calls count from 1, as in the reports."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from runjury_contracts.runs.analyses import Cluster, Member
from runjury_contracts.runs.runs import Report
from runjury_contracts.turns.outcomes import Outcome

Table = tuple[list[str], list[dict[str, Any]]]
"""The columns, and the rows."""

_OF_CLUSTERS = ("count", "taxonomy", "category", "pattern", "look_at", "advice")
_OF_MEMBERS = ("title", "repeat", "message", "tool", "arguments", "reason", "by", "main", "checks", "thread", "turn_id")


def of_report(report: Report) -> Table:
    """The checks of a whole conversation stand at its last turn."""
    rows = []
    for scenario in report.scenarios:
        for turn, step in enumerate(scenario.steps, 1):
            own = scenario.outcomes if turn == len(scenario.steps) else []
            row = {
                "title": scenario.title,
                "repeat": scenario.repeat,
                "turn": turn,
                "question": step.message,
                "answer": step.answer,
                "expected": step.expected,
                "tool_calls": [call.model_dump() for call in step.tool_calls],
                "error": step.error,
                "duration_ms": step.duration_ms,
                "passed": step.passed,
                "case_passed": scenario.passed,
            }
            metadata = {f"metadata.{name}": value for name, value in step.metadata.items()}
            rows.append(row | _verdicts([*step.outcomes, *own]) | metadata)
    columns = list({name: None for row in rows for name in row})
    return sorted(columns, key=lambda name: name.startswith("metadata.")), rows


def of_clusters(clusters: Sequence[Cluster], members: Mapping[int, Sequence[Member]]) -> Table:
    rows = [
        {"cluster": cluster.id, "name": cluster.name}
        | {name: getattr(cluster, name) for name in _OF_CLUSTERS}
        | {"turn": _from_one(member.step), "call": _from_one(member.call)}
        | {name: getattr(member, name) for name in _OF_MEMBERS}
        for cluster in clusters
        for member in members[cluster.id]
    ]
    return ["cluster", "name", *_OF_CLUSTERS, *_OF_MEMBERS[:2], "turn", "call", *_OF_MEMBERS[2:]], rows


def _verdicts(outcomes: Iterable[Outcome]) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for outcome in outcomes:
        name, namesakes = outcome.name, 1
        while f"{name}.status" in cells:
            namesakes += 1
            name = f"{outcome.name} ({namesakes})"
        cells |= {f"{name}.{field}": getattr(outcome, field) for field in ("status", "score", "reason")}
        if outcome.label is not None:
            cells[f"{name}.label"] = outcome.label
        if outcome.parts:
            cells[f"{name}.parts"] = [part.model_dump() for part in outcome.parts]
    return cells


def _from_one(position: int | None) -> int | None:
    return None if position is None else position + 1
